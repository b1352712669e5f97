//! Loads a folder of components written in YAML.

use std::path::Path;
use std::sync::Arc;

use memchr::memmem;

use super::{Loader, OpenFile};
use crate::base::FileId;
use crate::files::FileKind;
use crate::program::locate::PLUGIN_FILE;
use crate::program::lower::{Lowering, literal};
use crate::program::packages::LoadedPlugin;
use crate::program::{LoadProblem, Packages, Plugin, Template, graph, manifest};
use crate::syntax::Entry;
use crate::syntax::source::Source;

impl Loader<'_> {
    /// Loads the components in `folder`, once. `None` if it holds no plugin written in YAML.
    pub(super) fn load_plugin(&mut self, folder: &Path) -> Option<LoadedPlugin> {
        if let Some(loaded) = self.already_loaded(folder) {
            return Some(loaded);
        }
        let manifest_path = folder.join(PLUGIN_FILE);
        if !self.is_yaml_plugin(&manifest_path) {
            return None;
        }

        let manifest = self.open(&manifest_path);
        let mut plugin_files = vec![manifest.clone()];
        if !manifest.is_skipped {
            plugin_files.extend(self.open_component_files(folder));
        }
        let is_partial = plugin_files.iter().any(OpenFile::is_unread);

        let name = plugin_files.iter().find_map(|file| file.source.root()?.get_string("name"));
        if name.is_none() && manifest.is_sound() && !is_partial {
            self.refuse(manifest.start(), "the plugin", "given a `name`");
        }
        let name = name.cloned().unwrap_or_default();

        // It is listed before its packages are read, since they may lead back to it.
        let index = self.project.plugins.len();
        self.project.plugins.push(Plugin {
            name: name.clone(),
            folder: folder.to_owned(),
            components: Vec::new(),
            is_partial,
        });
        let packages = self.load_packages(&manifest, manifest.source.root(), folder);

        for file in &plugin_files {
            let Some(root) = file.source.root() else { continue };
            for entry in Lowering::new(&mut self.project.problems, name.clone()).plugin_file(root) {
                self.load_component(entry, file.id, index, &packages);
            }
        }
        Some(LoadedPlugin { name, index })
    }

    fn already_loaded(&self, folder: &Path) -> Option<LoadedPlugin> {
        let real = self.files.real_path(folder);
        let is_same = |plugin: &Plugin| {
            plugin.folder == folder || (real.is_some() && self.files.real_path(&plugin.folder) == real)
        };

        let index = self.project.plugins.iter().position(is_same)?;
        Some(LoadedPlugin { name: self.project.plugins[index].name.clone(), index })
    }

    /// Looks without opening, so that a plugin in another language stays out of the project's sources.
    fn is_yaml_plugin(&self, manifest_path: &Path) -> bool {
        if !self.files.is_present(manifest_path) {
            return false;
        }

        let source = Source::new(manifest_path, self.files.read(manifest_path), FileId::default(), self.cache);
        match source.root().and_then(manifest::runtime) {
            Some(runtime) => manifest::means_yaml(runtime),
            None => !source.is_sound(),
        }
    }

    /// The files beside a plugin's manifest that may declare more components.
    fn open_component_files(&mut self, folder: &Path) -> Vec<OpenFile> {
        let mut opened = Vec::new();
        for (name, _) in self.files.list(folder).iter() {
            if !name.ends_with(".yaml") || name.starts_with("Pulumi") {
                continue;
            }

            let path = folder.join(name);
            match self.files.read(&path) {
                Ok(bytes) if memmem::find(&bytes, b"components").is_some() => opened.push(self.open(&path)),
                Err(cause) if self.files.kind(&path) != Some(FileKind::Folder) => {
                    opened.push(self.open_skipped(&path, cause));
                }
                _ => {}
            }
        }
        opened
    }

    fn load_component(&mut self, entry: &Entry, file: FileId, plugin_index: usize, packages: &Arc<Packages>) {
        let plugin = &mut self.project.plugins[plugin_index];
        let problems = &mut self.project.problems;

        let name = literal(&entry.key);
        let mut taken = plugin.components.iter().filter_map(|other| other.component.as_ref());
        if let Some(first) = taken.find(|other| other.text == name.text) {
            problems.push(LoadProblem::DuplicateName { later: name, first: Some((first.span, "component")) });
            return;
        }

        let mut lowering = Lowering::new(problems, plugin.name.clone());
        lowering.component(entry);
        let mut template = Template {
            file,
            component: Some(name),
            description: entry.value.get_string("description").cloned(),
            folder: plugin.folder.clone(),
            packages: packages.clone(),
            declarations: lowering.finish(),
            ..Template::default()
        };
        graph::link(&mut template, &[], problems);
        plugin.components.push(Arc::new(template));
    }
}

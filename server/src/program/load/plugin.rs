//! Loads a folder of components written in YAML.

use std::path::Path;
use std::sync::Arc;

use foldhash::HashMap;

use super::{Loader, OpenFile};
use crate::base::{FileId, Span, Text};
use crate::program::locate::PLUGIN_FILE;
use crate::program::lower::{Lowering, literal};
use crate::program::packages::LoadedPlugin;
use crate::program::{Body, Declaration, Literal, LoadProblem, Packages, Plugin, Template, graph, manifest};
use crate::syntax::Entry;
use crate::syntax::source::Source;

impl Loader<'_> {
    /// Loads the components in `folder`, once. `None` if it holds no plugin written in YAML.
    pub(super) fn load_plugin(&mut self, folder: &Path) -> Option<LoadedPlugin> {
        let real_folder = self.files.real_path(folder).unwrap_or_else(|| folder.to_owned());
        if let Some(&index) = self.plugin_places.get(&real_folder) {
            return Some(LoadedPlugin { name: self.project.plugins[index].name.clone(), index });
        }
        let manifest_path = folder.join(PLUGIN_FILE);
        if !self.is_yaml_plugin(&manifest_path) {
            return None;
        }

        let manifest = self.open(&manifest_path);
        self.check_plugin_manifest(&manifest);
        let plugin_files = self.open_plugin_files(&manifest, folder);
        let is_partial = plugin_files.declaring.iter().any(OpenFile::is_unread);

        let name = plugin_files.fields("name").next();
        if name.is_none() && manifest.is_sound() && !is_partial {
            self.refuse(manifest.start(), "the plugin", "given a `name`");
        }
        let name = name.and_then(|name| name.value.string()).cloned().unwrap_or_default();

        // It is listed before its packages are read, since they may lead back to it.
        let index = self.project.plugins.len();
        self.plugin_places.insert(real_folder, index);
        self.project.plugins.push(Plugin {
            name: name.clone(),
            folder: folder.to_owned(),
            components: Vec::new(),
            repeated_fields: plugin_files.repeated_fields(),
            is_partial,
        });
        let mut packages = self.load_packages(&manifest, manifest.source.root(), folder);
        Arc::make_mut(&mut packages).add_own(&name, folder, if is_partial { None } else { Some(index) });

        let mut taken = HashMap::default();
        for file in &plugin_files.declaring {
            let Some(root) = file.source.root() else { continue };
            self.check_plugin_header(root);
            for entry in Lowering::new(&mut self.project.problems, name.clone()).plugin_file(root) {
                self.check_plain_string(&entry.value, "description");
                if self.claim_name(literal(&entry.key), &mut taken) {
                    self.load_component(entry, file.id, index, &packages);
                }
            }
        }
        Some(LoadedPlugin { name, index })
    }

    /// Looks without opening, so that a plugin in another language stays out of the project's sources.
    fn is_yaml_plugin(&self, manifest_path: &Path) -> bool {
        if !self.files.is_present(manifest_path) {
            return false;
        }

        let source = Source::new(manifest_path, self.files.read(manifest_path), FileId::default(), self.cache);
        match source.root().and_then(manifest::runtime) {
            Some(runtime) => manifest::means_yaml(runtime),
            None => !source.is_sound() || source.root().is_some_and(|root| root.get("components").is_some()),
        }
    }

    /// Whether a component is the first with its name. A later one is reported.
    fn claim_name(&mut self, name: Literal, taken: &mut HashMap<Text, Span>) -> bool {
        if let Some(&first) = taken.get(&name.text) {
            self.project.problems.push(LoadProblem::DuplicateName { later: name, first: Some((first, "component")) });
            return false;
        }
        taken.insert(name.text, name.span);
        true
    }

    fn load_component(&mut self, entry: &Entry, file: FileId, plugin_index: usize, packages: &Arc<Packages>) {
        let plugin = &mut self.project.plugins[plugin_index];
        let problems = &mut self.project.problems;

        let mut lowering = Lowering::new(problems, plugin.name.clone());
        lowering.component(entry);
        let mut template = Template {
            file,
            component: Some(literal(&entry.key)),
            description: entry.value.get_string("description").cloned(),
            folder: plugin.folder.clone(),
            packages: packages.clone(),
            declarations: lowering.finish(),
            ..Template::default()
        };
        graph::link(&mut template, &[], problems);
        problems.extend(reserved_output(&template));
        plugin.components.push(Arc::new(template));
    }
}

/// A component's outputs become properties in a schema, where `pulumi` is reserved.
fn reserved_output(component: &Template) -> Option<LoadProblem> {
    let is_reserved = |output: &&Declaration| matches!(output.body, Body::Output(_)) && &*output.name == "pulumi";
    let output = component.declarations.iter().find(is_reserved)?;
    Some(LoadProblem::DuplicateName { later: Literal { text: output.name.clone(), span: output.key }, first: None })
}

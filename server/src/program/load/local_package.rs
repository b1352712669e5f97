//! A package that a manifest names by its path.

use std::io;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::Loader;
use crate::base::{Text, names};
use crate::files::{self, FileKind, Files};
use crate::program::locate::PLUGIN_FILE;
use crate::program::lower::literal;
use crate::program::packages::{LoadedPlugin, PathBases, split_version};
use crate::program::{Area, Literal, LoadProblem, SkipReason};
use crate::schema::request::package_of;
use crate::syntax::Node;

pub struct LocalEntry {
    name: Literal,
    source: Literal,
    section: Section,
}

#[derive(PartialEq)]
enum Section {
    Packages,
    Plugins,
}

/// What keeps the engine from finding or starting a plugin.
pub struct Obstacle {
    /// Its key and its own name.
    names: [Text; 2],
    problem: LoadProblem,
}

impl LocalEntry {
    /// The entries of a manifest, by where each leads if it is a path.
    pub fn by_path(settings: &Node, bases: &PathBases, files: &dyn Files) -> HashMap<PathBuf, Vec<Self>> {
        let mut entries: HashMap<PathBuf, Vec<Self>> = HashMap::default();
        let mut add = |name: &Node, node: &Node, section| {
            let mut source = literal(node);
            if section == Section::Packages {
                source.text = split_version(&source.text).0.into();
            }
            let path = bases.locate(&source.text, files);
            entries.entry(path).or_default().push(Self { name: literal(name), source, section });
        };

        for entry in settings.get("packages").map(Node::entries).unwrap_or_default() {
            add(&entry.key, entry.value.get("source").unwrap_or(&entry.value), Section::Packages);
        }
        let providers = settings.get("plugins").and_then(|plugins| plugins.get("providers"));
        for provider in providers.map(Node::items).unwrap_or_default() {
            if let (Some(name), Some(path)) = (provider.get("name"), provider.get("path")) {
                add(name, path, Section::Plugins);
            }
        }
        entries
    }
}

impl Loader<'_> {
    pub(super) fn load_local_package(
        &mut self,
        path: &Path,
        entries: &[LocalEntry],
        bases: &PathBases,
    ) -> Option<LoadedPlugin> {
        let entry = entries.first()?;
        let span = entry.source.span;
        match self.files.kind(path) {
            Some(FileKind::File) => {
                self.refuse(span, "a local package's path", "that of a folder, not of a file");
                let is_manifest = files::file_name(path) == PLUGIN_FILE;
                return if is_manifest { self.load_whole_plugin(files::parent(path)) } else { None };
            }
            None if self.files.is_broken_link(path) => self.skip(span, path, SkipReason::BrokenLink),
            None if self.files.try_list(path).is_err_and(|cause| cause.kind() == io::ErrorKind::NotFound) => {
                self.note_missing(path, entry);
            }
            _ => drop(self.list(span, path)),
        }

        let plugin = self.load_whole_plugin(path)?;
        if let Some(problem) = self.obstacle(&plugin, path, entries) {
            self.obstacles.push(Obstacle { names: [entry.name.text.clone(), plugin.name.clone()], problem });
        }
        if self.is_for_program() && entry.section == Section::Packages && bases.of_project(&entry.source.text) != path {
            let folder = path.to_owned();
            self.project.problems.push(LoadProblem::PathFromPlugin { name: entry.name.clone(), span, folder });
        }
        Some(plugin)
    }

    /// `None` unless all of its components are known, since the use of any other would seem a mistake.
    fn load_whole_plugin(&mut self, folder: &Path) -> Option<LoadedPlugin> {
        self.load_plugin(folder).filter(|plugin| !self.project.plugins[plugin.index].is_partial)
    }

    fn obstacle(&self, plugin: &LoadedPlugin, folder: &Path, entries: &[LocalEntry]) -> Option<LoadProblem> {
        let LocalEntry { name, source, section } = entries.first()?;
        if *section == Section::Packages && reads_as_registry_name(&source.text) {
            let expected = "begun with `./`, or Pulumi takes it for a name in the registry";
            return Some(LoadProblem::shape(source.span, Area::Project, "this path", expected));
        }
        if self.holds_project(folder) {
            let expected =
                "one with no `Pulumi.yaml`, since the runtime takes every `.yaml` file there for a part of it";
            return Some(LoadProblem::shape(source.span, Area::Project, "a plugin's folder", expected));
        }
        if plugin.name.is_empty() || entries.iter().any(|entry| entry.name.text == plugin.name) {
            return None;
        }
        let subject = format!("the plugin here is called `{}`, so `{}`", plugin.name, name.text);
        Some(LoadProblem::shape(name.span, Area::Project, subject, "changed to that, or the engine will not find it"))
    }

    /// The engine starts only the plugins that are used.
    pub(super) fn report_obstacles(&mut self) {
        if self.obstacles.is_empty() {
            return;
        }
        let uses = self.project.templates().flat_map(|template| template.token_uses());
        let used: HashSet<&str> = uses.map(|node| package_of(&node.token.text)).collect();
        self.obstacles.retain(|obstacle| obstacle.names.iter().any(|name| used.contains(&**name)));
        self.project.problems.extend(self.obstacles.drain(..).map(|obstacle| obstacle.problem));
    }

    /// A path is no mistake if a build or another checkout may supply it. Those under `plugins` mostly lead to a build.
    fn note_missing(&mut self, path: &Path, entry: &LocalEntry) {
        let (span, root, parent) = (entry.source.span, &self.project.root, files::parent(path));
        let listing = self.files.list(parent);
        let folders = listing.iter().filter(|(_, kind)| *kind == FileKind::Folder).map(|(name, _)| name.as_str());
        let near = names::nearest(files::file_name(path), folders)
            .filter(|near| self.files.is_file(&parent.join(near).join(PLUGIN_FILE)));

        let belongs_here = entry.section == Section::Packages
            && self.is_for_program()
            && !entry.source.text.contains(['\\', ':'])
            && path.starts_with(root)
            && self.files.kind(parent).is_some();
        if (belongs_here || near.is_some()) && !self.files.is_git_ignored(root, path) {
            let near = near.map(str::to_owned);
            self.project.problems.push(LoadProblem::MissingPackage { span, path: path.to_owned(), near });
        } else {
            self.skip(span, path, SkipReason::Missing);
        }
    }

    /// A plugin that is checked on its own does not know the project that its paths start from.
    fn is_for_program(&self) -> bool {
        files::file_name(&self.project.manifest) != PLUGIN_FILE
    }
}

/// Whether it has the form `[SOURCE/]PUBLISHER/NAME`.
fn reads_as_registry_name(source: &str) -> bool {
    let is_name = |part: &str| {
        part.len() > 1
            && part.starts_with(|letter: char| letter.is_ascii_alphanumeric())
            && part.ends_with(|letter: char| letter.is_ascii_alphanumeric())
            && part.chars().all(|letter| letter.is_ascii_alphanumeric() || "-_.".contains(letter))
    };
    source.split('/').count() <= 3 && source.split('/').all(is_name)
}

//! The packages that a project declares: `packages:`, `plugins:` and the files that `pulumi install` writes.

mod declarations;
mod defaults;
mod entries;

use std::path::{Path, PathBuf};

pub use declarations::declaration_problem;
pub use defaults::RequestDefaults;
pub use entries::{PathBases, split_version};
use foldhash::HashMap;

use crate::base::{Text, names};
use crate::files::Files;
use crate::schema::request::{Origin, PackageRequest};
use crate::syntax::Node;

#[derive(Clone, Default)]
pub struct Packages {
    by_name: HashMap<String, PackageUse>,
    guesses: Vec<GuessedName>,
    /// The manifest's `backend.url`.
    backend: Option<String>,
    /// The files of the declarations that the runtime refuses.
    pub(super) refused: Vec<PathBuf>,
}

#[derive(Clone, Default)]
pub struct PackageUse {
    pub request: PackageRequest,
    /// Packages that add tokens to this one's namespace.
    pub extensions: Vec<PackageRequest>,
    /// For components written in YAML, their place in [`super::Project::plugins`].
    pub plugin: Option<usize>,
    /// Whether the project says where the plugin comes from.
    pub has_source: bool,
}

/// A name that the tokens of a git or local package might use.
#[derive(Clone)]
struct GuessedName {
    name: String,
    origin: Origin,
}

/// Loads the YAML components in a folder, if it has any.
pub type LoadPlugin<'a> = dyn FnMut(&Path) -> Option<LoadedPlugin> + 'a;

pub struct LoadedPlugin {
    pub name: Text,
    /// Its place in [`super::Project::plugins`].
    pub index: usize,
}

impl Packages {
    pub(super) fn read(
        manifest: Option<&Node>,
        bases: &PathBases,
        program_folder: &Path,
        files: &dyn Files,
        load_plugin: &mut LoadPlugin,
    ) -> Self {
        let mut packages = Self::default();
        if let Some(manifest) = manifest {
            packages.backend = backend_url(manifest);
            packages.add_packages_section(manifest, bases, files, load_plugin);
            packages.add_plugins_section(manifest, bases, files, load_plugin);
        }
        for declaration in declarations::find(program_folder, files) {
            if declaration_problem(&declaration.root).is_some() {
                packages.refused.push(declaration.path);
            }
            packages.add_declaration(&declaration.root);
        }
        packages
    }

    /// Lets the components of the plugin in `folder` use each other.
    pub(super) fn add_own(&mut self, name: &str, folder: &Path, plugin: Option<usize>) {
        let package = self.find_or_add(name);
        if !package.has_source {
            package.set_local(folder.to_owned(), plugin);
        }
    }

    /// What is known of the package `name`. One that the project does not declare comes from the registry.
    pub fn find(&self, name: &str) -> PackageUse {
        if let Some(declared) = self.by_name.get(name) {
            return declared.clone();
        }

        let guess = self.guesses.iter().find(|guess| names::same_but_for_casing(&guess.name, name));
        let origin = guess.map_or(Origin::Registry, |guess| guess.origin.clone());
        PackageUse {
            request: PackageRequest { origin, ..PackageRequest::named(name) },
            has_source: guess.is_some(),
            ..PackageUse::default()
        }
    }

    pub fn names(&self) -> impl Iterator<Item = &str> {
        self.by_name.keys().map(String::as_str)
    }

    fn find_or_add(&mut self, name: &str) -> &mut PackageUse {
        let found = self.find(name);
        self.by_name.entry(name.to_owned()).or_insert(found)
    }
}

impl PackageUse {
    fn set_local(&mut self, path: PathBuf, plugin: Option<usize>) {
        self.has_source = true;
        self.plugin = plugin;
        self.request.command_arguments = vec![path.display().to_string()];
        self.request.origin = Origin::Local(path);
    }
}

fn backend_url(manifest: &Node) -> Option<String> {
    let url = manifest.get("backend")?.get_string("url")?;
    if url.is_empty() { None } else { Some(url.to_string()) }
}

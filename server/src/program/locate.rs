//! Which files make a project, and which project a file belongs to.

use std::path::{Path, PathBuf};

use foldhash::HashMap;

use crate::base::{FileId, Text};
use crate::files::{self, Confined, FileKind, Files};
use crate::syntax::Node;
use crate::syntax::source::Source;

/// In the order that the CLI tries them.
pub const PROJECT_FILES: [&str; 3] = ["Pulumi.json", "Pulumi.yaml", "Pulumi.yml"];
pub const PLUGIN_FILE: &str = "PulumiPlugin.yaml";
pub const MAIN_FILES: [&str; 2] = ["Main.json", "Main.yaml"];
pub const PROGRAM_FILES: [&str; 3] = [MAIN_FILES[0], MAIN_FILES[1], "Pulumi.yaml"];

/// The manifests of the projects whose findings depend on the file at `path`.
pub fn manifests_for(path: &Path, files: &dyn Files) -> Vec<PathBuf> {
    Locator::default().manifests_for(path, files)
}

/// For asking about many files of one version, with no manifest read again for each.
#[derive(Default)]
pub struct Locator {
    by_manifest: HashMap<PathBuf, Seekers>,
    /// Of the projects right below each folder.
    by_parent: HashMap<PathBuf, Seekers>,
}

impl Locator {
    /// As [`manifests_for`].
    pub fn manifests_for(&mut self, path: &Path, files: &dyn Files) -> Vec<PathBuf> {
        let name = files::file_name(path);
        if is_manifest(name) {
            return vec![path.to_owned()];
        }

        let folder = files::parent(path);
        let plugin = folder.join(PLUGIN_FILE);
        if name.ends_with(".yaml") && stack_name(name).is_none() && files.is_present(&plugin) {
            return vec![plugin];
        }

        let Some(role) = FileRole::of(name, folder) else { return Vec::new() };
        if let Some(beside) = project_file_in(folder, files) {
            return vec![beside];
        }

        for above in folder.ancestors().filter_map(|above| project_file_in(above, files)) {
            let seekers = self.by_manifest.entry(above.clone()).or_insert_with(|| Seekers::among(vec![above], files));
            let owners = seekers.of(role, folder);
            if !owners.is_empty() {
                return owners;
            }
        }

        // `stackConfigDir` and `main` may also lead to a folder beside the project's.
        let parent = files::parent(folder);
        let siblings = || Seekers::among(manifests_right_below(parent, files), files);
        self.by_parent.entry(parent.to_owned()).or_insert_with(siblings).of(role, folder)
    }
}

/// A link is not followed, as it is not in a search.
fn manifests_right_below(folder: &Path, files: &dyn Files) -> Vec<PathBuf> {
    let listing = files.list(folder);
    let inner = listing.iter().filter(|(_, kind)| *kind == FileKind::Folder);
    inner.filter_map(|(name, _)| project_file_in(&folder.join(name), files)).collect()
}

pub fn is_manifest(name: &str) -> bool {
    name == PLUGIN_FILE || PROJECT_FILES.contains(&name)
}

pub fn project_file_in(folder: &Path, files: &dyn Files) -> Option<PathBuf> {
    let candidates = PROJECT_FILES.map(|name| folder.join(name));
    let readable = candidates.iter().find(|path| files.is_file(path));
    // A broken link stands for its project, so that it is reported.
    readable.or_else(|| candidates.iter().find(|path| files.is_broken_link(path))).cloned()
}

/// The stack that a file of this name configures.
pub fn stack_name(file_name: &str) -> Option<&str> {
    let (name, extension) = file_name.strip_prefix("Pulumi.")?.rsplit_once('.')?;
    if !matches!(extension, "yaml" | "yml" | "json") || name.is_empty() || name.ends_with(".deploy") {
        return None;
    }
    Some(name)
}

pub fn stack_folder(manifest: Option<&Node>, folder: &Path) -> PathBuf {
    // `config` as a string is the old spelling.
    let written = manifest.and_then(|root| root.get_string("stackConfigDir").or(root.get_string("config")));
    resolve(folder, written)
}

pub fn program_folder(manifest: Option<&Node>, folder: &Path, files: &dyn Files) -> PathBuf {
    let main = resolve(folder, manifest.and_then(|root| root.get_string("main")));
    if files.is_file(&main) { files::parent(&main).to_owned() } else { main }
}

/// The path that a manifest in `folder` names, or that folder itself if it names none.
fn resolve(folder: &Path, written: Option<&Text>) -> PathBuf {
    files::normalize(&folder.join(written.map_or("", |path| path)))
}

/// What a file other than a manifest can be to a project.
#[derive(Clone, Copy)]
enum FileRole {
    Stack,
    PackageDeclaration,
    Program,
}

impl FileRole {
    fn of(name: &str, folder: &Path) -> Option<Self> {
        let is_in_sdks = folder.ancestors().take(3).any(|above| files::file_name(above) == "sdks");
        if stack_name(name).is_some() {
            Some(Self::Stack)
        } else if name.ends_with(".yaml") && is_in_sdks {
            Some(Self::PackageDeclaration)
        } else if PROGRAM_FILES.contains(&name) {
            Some(Self::Program)
        } else {
            None
        }
    }
}

/// Manifests, by the folders in which their projects look for files.
#[derive(Default)]
struct Seekers {
    of_stacks: HashMap<PathBuf, Vec<PathBuf>>,
    of_programs: HashMap<PathBuf, Vec<PathBuf>>,
}

impl Seekers {
    fn among(manifests: Vec<PathBuf>, files: &dyn Files) -> Self {
        let mut seekers = Self::default();
        for manifest in manifests {
            let folder = files::parent(&manifest);
            let read = Confined::around(folder, files).read(&manifest);
            let source = Source::new(&manifest, read, FileId::default(), None);
            seekers.of_stacks.entry(stack_folder(source.root(), folder)).or_default().push(manifest.clone());
            seekers.of_programs.entry(program_folder(source.root(), folder, files)).or_default().push(manifest);
        }
        seekers
    }

    /// Those that look for such a file in `folder`.
    fn of(&self, role: FileRole, folder: &Path) -> Vec<PathBuf> {
        match role {
            FileRole::Stack => self.of_stacks.get(folder).cloned().unwrap_or_default(),
            FileRole::Program => self.of_programs.get(folder).cloned().unwrap_or_default(),
            FileRole::PackageDeclaration => {
                folder.ancestors().filter_map(|above| self.of_programs.get(above)).flatten().cloned().collect()
            }
        }
    }
}

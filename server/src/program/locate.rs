//! Which files make a project, and which project a file belongs to.

use std::path::{Path, PathBuf};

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

    let is_owner = |manifest: &PathBuf| role.is_sought_in(folder, manifest, files);
    let mut manifests_above = folder.ancestors().filter_map(|above| project_file_in(above, files));
    if let Some(above) = manifests_above.find(is_owner) {
        return vec![above];
    }

    // `stackConfigDir` and `main` may also lead to a folder beside the project's.
    let parent = files::parent(folder);
    let siblings = files.list(parent);
    // A link is not followed, as it is not in a search.
    let siblings = siblings.iter().filter(|(_, kind)| *kind == FileKind::Folder);
    let manifests_beside = siblings.filter_map(|(sibling, _)| project_file_in(&parent.join(sibling), files));
    manifests_beside.filter(is_owner).collect()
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

    /// Whether the project of `manifest` looks for such files in `folder`.
    fn is_sought_in(self, folder: &Path, manifest: &Path, files: &dyn Files) -> bool {
        let project_folder = files::parent(manifest);
        let read = Confined::around(project_folder, files).read(manifest);
        let source = Source::new(manifest, read, FileId::default(), None);
        match self {
            Self::Stack => folder == stack_folder(source.root(), project_folder),
            Self::PackageDeclaration => folder.starts_with(program_folder(source.root(), project_folder, files)),
            Self::Program => folder == program_folder(source.root(), project_folder, files),
        }
    }
}

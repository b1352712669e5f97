//! Which files make a project, and which project a file belongs to.

use std::path::{Path, PathBuf};

use crate::base::FileId;
use crate::files::{self, Files};
use crate::syntax::Node;
use crate::syntax::source::Source;

/// In the order that the CLI tries them.
pub const PROJECT_FILES: [&str; 3] = ["Pulumi.json", "Pulumi.yaml", "Pulumi.yml"];
pub const PLUGIN_FILE: &str = "PulumiPlugin.yaml";
pub const PROGRAM_FILES: [&str; 3] = ["Main.json", "Main.yaml", "Pulumi.yaml"];

pub fn is_manifest(name: &str) -> bool {
    name == PLUGIN_FILE || PROJECT_FILES.contains(&name)
}

pub fn project_file_in(folder: &Path, files: &dyn Files) -> Option<PathBuf> {
    PROJECT_FILES.iter().map(|name| folder.join(name)).find(|path| files.is_file(path))
}

/// The stack that a file of this name configures.
pub fn stack_name(file_name: &str) -> Option<&str> {
    let (name, extension) = file_name.strip_prefix("Pulumi.")?.rsplit_once('.')?;
    (matches!(extension, "yaml" | "yml" | "json") && !name.is_empty() && !name.ends_with(".deploy")).then_some(name)
}

pub fn stack_folder(manifest: Option<&Node>, folder: &Path) -> PathBuf {
    let written = manifest.and_then(|root| root.get_string("stackConfigDir").or(root.get_string("config")));
    files::normalize(&folder.join(written.map_or("", |path| path)))
}

pub fn program_folder(manifest: Option<&Node>, folder: &Path, files: &dyn Files) -> PathBuf {
    let main = manifest.and_then(|root| root.get_string("main"));
    let main = files::normalize(&folder.join(main.map_or("", |path| path)));
    if files.is_file(&main) { files::parent(&main).to_owned() } else { main }
}

/// The manifests of the projects whose findings depend on the file at `path`.
pub fn manifests_for(path: &Path, files: &dyn Files) -> Vec<PathBuf> {
    let (name, folder) = (files::file_name(path), files::parent(path));
    if is_manifest(name) {
        return vec![path.to_owned()];
    }
    let is_stack = stack_name(name).is_some();
    let plugin = folder.join(PLUGIN_FILE);
    if name.ends_with(".yaml") && !is_stack && files.is_file(&plugin) {
        return vec![plugin];
    }
    let in_sdks = name.ends_with(".yaml") && folder.ancestors().take(3).any(|above| files::file_name(above) == "sdks");
    if !is_stack && !in_sdks && !PROGRAM_FILES.contains(&name) {
        return Vec::new();
    }
    if let Some(beside) = project_file_in(folder, files) {
        return vec![beside];
    }
    let owns = |manifest: &PathBuf| {
        let source = Source::new(manifest, files.read(manifest), FileId::default(), None);
        let home = files::parent(manifest);
        match is_stack {
            true => stack_folder(source.root(), home) == folder,
            false if in_sdks => folder.starts_with(program_folder(source.root(), home, files)),
            false => program_folder(source.root(), home, files) == folder,
        }
    };
    if let Some(above) = folder.ancestors().filter_map(|above| project_file_in(above, files)).find(owns) {
        return vec![above];
    }
    // `stackConfigDir` and `main` may also lead to a folder beside the project's.
    let above = files::parent(folder);
    let siblings = files.list(above);
    siblings.iter().filter_map(|(sibling, _)| project_file_in(&above.join(sibling), files)).filter(owns).collect()
}

//! The repositories that hold another as a submodule.

use std::path::{Path, PathBuf};

use super::{Files, normalize};

/// Whether `path` lies in the repository at `root`, or in a superproject of it. Both are real paths.
pub fn lies_within(root: &Path, path: &Path, files: &dyn Files) -> bool {
    path.starts_with(root) || superprojects(root, files).iter().any(|outer| path.starts_with(outer))
}

/// The tops of the superprojects of the repository at the real path `root`, the nearest first.
pub fn superprojects(root: &Path, files: &dyn Files) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut inner = root.to_owned();
    while let Some(outer) = inner.parent().and_then(|above| files.repository_root(above)) {
        if !is_stored_above(&inner, files) && !is_listed(&inner, &outer, files) {
            break;
        }
        found.push(outer.clone());
        inner = outer;
    }
    found
}

/// Whether `.git` points into an enclosing `.git/modules`. That of the outermost holds nested submodules too.
fn is_stored_above(root: &Path, files: &dyn Files) -> bool {
    let Some(git_folder) = git_folder_elsewhere(root, files).map(|folder| normalize(&folder)) else { return false };
    let git_folder = files.real_path(&git_folder).unwrap_or(git_folder);
    root.ancestors().skip(1).any(|above| git_folder.starts_with(above.join(".git/modules")))
}

fn is_listed(root: &Path, outer: &Path, files: &dyn Files) -> bool {
    let modules = text_of(&outer.join(".gitmodules"), files);
    let mut settings = modules.lines().filter_map(|line| line.split_once('='));
    settings.any(|(key, value)| key.trim() == "path" && outer.join(value.trim().trim_matches('"')) == root)
}

/// In a worktree or submodule, `.git` is a file that says where the folder is.
pub(super) fn git_folder_elsewhere(root: &Path, files: &dyn Files) -> Option<PathBuf> {
    Some(root.join(text_of(&root.join(".git"), files).strip_prefix("gitdir:")?.trim()))
}

/// Empty if the file cannot be read.
pub(super) fn text_of(path: &Path, files: &dyn Files) -> String {
    files.read(path).map(|bytes| String::from_utf8_lossy(&bytes).into_owned()).unwrap_or_default()
}

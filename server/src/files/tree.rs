//! Searches one repository through [`Files`], so that unsaved text and a revision can be searched too.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use ignore::gitignore::Gitignore;

use super::gitignore::{hides, patterns_in};
use super::{FileKind, Files};

/// The folders at or below `top` that hold a wanted file, in order. It follows no link, and leaves out what a
/// `.gitignore` names and any repository within.
pub fn folders_holding(top: &Path, files: &dyn Files, is_wanted: fn(&str) -> bool) -> Vec<PathBuf> {
    let mut found = Vec::new();
    let mut pending: Vec<(PathBuf, Vec<Arc<Gitignore>>)> = vec![(top.to_owned(), Vec::new())];
    while let Some((folder, mut ignored)) = pending.pop() {
        let listing = files.list(&folder);
        let holds = |wanted: &str| listing.iter().any(|(name, _)| name == wanted);
        if folder != top && holds(".git") {
            continue;
        }
        if holds(".gitignore") {
            ignored.extend(patterns_in(files, &folder).map(Arc::new));
        }

        for (name, kind) in listing.iter() {
            let path = folder.join(name);
            let is_folder = *kind == FileKind::Folder;
            if is_folder && !hides(&ignored, &path, is_folder) {
                pending.push((path, ignored.clone()));
            } else if !is_folder && is_wanted(name) && !hides(&ignored, &path, is_folder) {
                found.push(folder.clone());
            }
        }
    }
    found.sort();
    found.dedup();
    found
}

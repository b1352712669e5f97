//! Walks the disk as git would. The `ignore` crate's walker opens any ignore file, even a pipe, and reads it whole.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use ignore::gitignore::Gitignore;

use super::gitignore::{hides, patterns_in, read_patterns};
use super::submodule::{git_folder_elsewhere, text_of};
use super::{Disk, Files};

/// Visits all that is below `top` and that git does not ignore, and gives the folders that could not be searched.
/// Links are visited, not followed.
pub fn walk(top: &Path, mut visit: impl FnMut(&FolderEntry)) -> Vec<SearchError> {
    let mut errors = Vec::new();
    let mut pending = vec![(top.to_owned(), Ignored::above(top))];
    while let Some((folder, outer)) = pending.pop() {
        let entries = match entries_of(&folder) {
            Ok(entries) => entries,
            Err(cause) => {
                errors.push(SearchError { folder, cause });
                continue;
            }
        };

        let ignored = outer.entering(&folder);
        for entry in entries.into_iter().filter(|entry| !hides(&ignored.0, &entry.path, entry.is_folder)) {
            visit(&entry);
            if entry.is_folder {
                pending.push((entry.path, ignored.clone()));
            }
        }
    }
    errors
}

#[derive(Debug, thiserror::Error)]
#[error("cannot search a folder: {}: {cause}", folder.display())]
pub struct SearchError {
    folder: PathBuf,
    cause: io::Error,
}

pub struct FolderEntry {
    pub path: PathBuf,
    pub is_link: bool,
    is_folder: bool,
}

/// Unlike a listing, this keeps names that are not Unicode.
fn entries_of(folder: &Path) -> io::Result<Vec<FolderEntry>> {
    let mut entries = Vec::new();
    for entry in fs::read_dir(folder)? {
        let entry = entry?;
        let kind = entry.file_type()?;
        entries.push(FolderEntry { path: entry.path(), is_link: kind.is_symlink(), is_folder: kind.is_dir() });
    }
    Ok(entries)
}

/// The patterns that apply in a folder, the weakest first. A user's global ones would make a laptop and CI disagree.
#[derive(Clone, Default)]
struct Ignored(Vec<Arc<Gitignore>>);

impl Ignored {
    fn above(folder: &Path) -> Self {
        let outer_folders: Vec<&Path> = folder.ancestors().skip(1).collect();
        outer_folders.into_iter().rev().fold(Self::default(), Self::entering)
    }

    fn entering(mut self, folder: &Path) -> Self {
        // A repository is not bound by what lies around it.
        if Disk.kind(&folder.join(".git")).is_some() {
            self.0.clear();
            if let Some(excluded) = read_patterns(&Disk, &git_folder(folder).join("info/exclude"), folder) {
                self.0.push(Arc::new(excluded));
            }
        }
        if let Some(patterns) = patterns_in(&Disk, folder) {
            self.0.push(Arc::new(patterns));
        }
        self
    }
}

/// The one that all worktrees of the repository at `root` share.
fn git_folder(root: &Path) -> PathBuf {
    let Some(own) = git_folder_elsewhere(root, &Disk) else { return root.join(".git") };
    own.join(text_of(&own.join("commondir"), &Disk).trim())
}

//! The one way in to users' files, so that unsaved text or a git revision can stand in for the disk.

mod atomic;
mod confined;
mod disk;
pub mod git;
mod gitignore;
mod overlay;
mod paths;
mod submodule;
mod tree;
pub mod versioned;
mod walk;

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use atomic::{TEMPORARY_PREFIX, ensure_within, write_atomically, write_users_file};
pub use confined::{Confined, Outside, read_in_repository};
pub use disk::{Disk, read_limited, read_up_to, too_large};
pub use overlay::Overlay;
pub use paths::{file_name, normalize, parent, relative};
pub use submodule::lies_within;
pub use tree::folders_holding;
pub use walk::{SearchError, walk};

pub trait Files: Sync {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>>;
    /// Empty if the folder cannot be listed.
    fn list(&self, folder: &Path) -> Listing;
    /// What is at `path`, following links.
    fn kind(&self, path: &Path) -> Option<FileKind>;
    /// `path` with its links followed.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;

    /// As [`Self::list`], for a caller that must not take an unreadable folder for an empty one.
    fn try_list(&self, folder: &Path) -> io::Result<Listing> {
        Ok(self.list(folder))
    }

    /// Whether anything is at `path`, even a link that leads nowhere.
    fn is_present(&self, path: &Path) -> bool {
        self.kind(path).is_some()
    }

    fn is_broken_link(&self, path: &Path) -> bool {
        self.kind(path).is_none() && self.is_present(path)
    }

    fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::File)
    }

    /// The top of the git repository that holds `folder`.
    fn repository_root(&self, folder: &Path) -> Option<PathBuf> {
        folder.ancestors().find(|folder| self.kind(&folder.join(".git")).is_some()).map(Path::to_owned)
    }

    /// Whether a `.gitignore` between `root` and `path` names it.
    fn is_git_ignored(&self, root: &Path, path: &Path) -> bool {
        gitignore::is_ignored(self, root, path)
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
}

/// The names in a folder, sorted. A link counts as a file, so that no walk can loop.
pub type Listing = Arc<[(String, FileKind)]>;

/// Of two entries with one name, the first is kept.
fn listing(mut entries: Vec<(String, FileKind)>) -> Listing {
    entries.sort_by(|(left, _), (right, _)| left.cmp(right));
    entries.dedup_by(|(left, _), (right, _)| left == right);
    entries.into()
}

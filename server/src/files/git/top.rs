//! The top of a repository, and the ways into it: a path may lead there through the links of today.

use std::path::{Path, PathBuf};
use std::sync::Mutex;

use foldhash::HashMap;

use super::GitError;
use crate::base::locked;
use crate::files::paths::rebased;
use crate::files::{Disk, Files, normalize};

pub struct Top {
    /// As it was named, which may lie behind a link. Entries are listed under it.
    pub path: PathBuf,
    real: PathBuf,
    /// Every project asks about the same few paths above the repository.
    outside: Mutex<HashMap<PathBuf, Way>>,
}

/// Where a path leads.
#[derive(Clone)]
pub enum Way {
    /// Spelt below the top. Links within the repository are not followed, since the revision has its own.
    Inside(PathBuf),
    /// A real path.
    Outside(PathBuf),
}

/// The top of the repository that really holds `path`, which need not exist. It is spelt as in `path` if it can be.
pub fn root_of(path: &Path) -> Result<PathBuf, GitError> {
    let real_root = Disk.repository_root(&real(path)).ok_or_else(|| GitError::NoRepository(path.to_owned()))?;
    let is_same = |root: &PathBuf| *root == real_root || real(root) == real_root;
    Ok(Disk.repository_root(path).filter(is_same).unwrap_or(real_root))
}

impl Top {
    pub fn new(path: &Path) -> Self {
        Self { path: path.to_owned(), real: real(path), outside: Mutex::default() }
    }

    pub fn way(&self, path: &Path) -> Way {
        if path.starts_with(&self.path) {
            return Way::Inside(path.to_owned());
        }
        let find = || self.entered(path).map_or_else(|| Way::Outside(real(path)), Way::Inside);
        locked(&self.outside).entry(path.to_owned()).or_insert_with(find).clone()
    }

    /// `path` with all of today's links followed. If that is in the repository, it is spelt below the top.
    pub fn place_of(&self, path: &Path) -> PathBuf {
        let real = real(path);
        real.strip_prefix(&self.real).map_or_else(|_| real.clone(), |inside| normalize(&self.path.join(inside)))
    }

    fn entered(&self, path: &Path) -> Option<PathBuf> {
        let ancestors: Vec<&Path> = path.ancestors().collect();
        ancestors.into_iter().rev().find_map(|above| {
            let inside = Disk.real_path(above)?.strip_prefix(&self.real).ok()?.to_owned();
            Some(normalize(&self.path.join(inside).join(path.strip_prefix(above).ok()?)))
        })
    }
}

/// `path` with the links followed in as much of it as exists.
fn real(path: &Path) -> PathBuf {
    rebased(path, |above| Disk.real_path(above)).unwrap_or_else(|| path.to_owned())
}

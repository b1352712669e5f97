//! The disk as it was when first asked, so that a keystroke walks no folder.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use crate::base::locked;
use crate::driver::diff::Histories;
use crate::files::{Disk, FileKind, Files, Listing};
use crate::workspace;

#[derive(Default)]
pub struct CachedDisk {
    contents: Answers<Result<Arc<[u8]>, Arc<io::Error>>>,
    listings: Answers<Result<Listing, Arc<io::Error>>>,
    presence: Answers<bool>,
    kinds: Answers<Option<FileKind>>,
    real_paths: Answers<Option<PathBuf>>,
    manifests: Answers<Arc<[PathBuf]>>,
    /// The last commit, once changes have been shown. It knows which projects have moved on disk since.
    pub histories: Mutex<Option<Histories>>,
}

type Answers<T> = Mutex<HashMap<PathBuf, T>>;

impl CachedDisk {
    pub fn manifests_below(&self, folder: &Path) -> Arc<[PathBuf]> {
        recall(&self.manifests, folder, || workspace::manifests_below(folder, &mut Vec::new()).into())
    }

    /// Whether the disk would still give every answer that it gave through [`Files`].
    pub fn is_current(&self) -> bool {
        all(&self.contents, |path, known| Disk.read(path).ok().as_ref() == known.as_ref().ok())
            && all(&self.listings, |path, known| Disk.try_list(path).ok().as_ref() == known.as_ref().ok())
            && all(&self.presence, |path, known| Disk.is_present(path) == *known)
            && all(&self.kinds, |path, known| Disk.kind(path) == *known)
            && all(&self.real_paths, |path, known| Disk.real_path(path) == *known)
    }
}

impl Files for CachedDisk {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        let contents = recall(&self.contents, path, || Disk.read(path).map_err(Arc::new));
        contents.map_err(|error| io::Error::new(error.kind(), error))
    }

    fn list(&self, folder: &Path) -> Listing {
        self.try_list(folder).unwrap_or_default()
    }

    fn try_list(&self, folder: &Path) -> io::Result<Listing> {
        let listing = recall(&self.listings, folder, || Disk.try_list(folder).map_err(Arc::new));
        listing.map_err(|error| io::Error::new(error.kind(), error))
    }

    fn is_present(&self, path: &Path) -> bool {
        recall(&self.presence, path, || Disk.is_present(path))
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        recall(&self.kinds, path, || Disk.kind(path))
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        recall(&self.real_paths, path, || Disk.real_path(path))
    }
}

fn all<T>(answers: &Answers<T>, holds: impl Fn(&Path, &T) -> bool) -> bool {
    locked(answers).iter().all(|(path, answer)| holds(path, answer))
}

/// The lock is not held while the disk is asked.
fn recall<T: Clone>(answers: &Answers<T>, path: &Path, ask: impl FnOnce() -> T) -> T {
    if let Some(known) = locked(answers).get(path) {
        return known.clone();
    }

    let answer = ask();
    locked(answers).insert(path.to_owned(), answer.clone());
    answer
}

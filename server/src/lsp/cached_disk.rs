//! The disk as it was when first asked, so that a keystroke walks no folder.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use crate::base::locked;
use crate::files::{Disk, FileKind, Files, Listing};

type Answers<T> = Mutex<HashMap<PathBuf, T>>;

#[derive(Default)]
pub struct CachedDisk {
    contents: Answers<Result<Arc<[u8]>, Arc<io::Error>>>,
    listings: Answers<Listing>,
    kinds: Answers<Option<FileKind>>,
    real_paths: Answers<Option<PathBuf>>,
    manifests: Answers<Arc<[PathBuf]>>,
}

impl CachedDisk {
    pub fn manifests_below(&self, folder: &Path) -> Arc<[PathBuf]> {
        recall(&self.manifests, folder, || crate::workspace::manifests_below(folder, &mut Vec::new()).into())
    }
}

fn recall<T: Clone>(answers: &Answers<T>, path: &Path, ask: impl FnOnce() -> T) -> T {
    let known = locked(answers).get(path).cloned();
    known.unwrap_or_else(|| {
        let answer = ask();
        locked(answers).insert(path.to_owned(), answer.clone());
        answer
    })
}

impl Files for CachedDisk {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        recall(&self.contents, path, || Disk.read(path).map_err(Arc::new))
            .map_err(|error| io::Error::new(error.kind(), error))
    }

    fn list(&self, folder: &Path) -> Listing {
        recall(&self.listings, folder, || Disk.list(folder))
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        recall(&self.kinds, path, || Disk.kind(path))
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        recall(&self.real_paths, path, || Disk.real_path(path))
    }
}

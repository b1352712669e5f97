//! Text that is not on disk, laid over what is.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::{FileKind, Files, Listing, file_name, listing, too_large};
use crate::base::limits;

pub struct Overlay<'a> {
    pub base: &'a dyn Files,
    pub texts: HashMap<PathBuf, Arc<[u8]>>,
}

impl Files for Overlay<'_> {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        let Some(text) = self.texts.get(path) else { return self.base.read(path) };
        if text.len() > limits::FILE_BYTES {
            return Err(too_large());
        }
        Ok(text.clone())
    }

    fn list(&self, folder: &Path) -> Listing {
        let mut entries = self.base.list(folder).to_vec();
        for path in self.texts.keys() {
            if path.parent() == Some(folder) {
                entries.push((file_name(path).to_owned(), FileKind::File));
            }
        }
        listing(entries)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        if self.texts.contains_key(path) {
            return Some(FileKind::File);
        }
        self.base.kind(path)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.base.real_path(path)
    }
}

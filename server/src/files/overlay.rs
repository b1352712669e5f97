//! Text that is not on disk, laid over what is.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use super::paths::rebased;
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
        self.try_list(folder).unwrap_or_default()
    }

    fn try_list(&self, folder: &Path) -> io::Result<Listing> {
        let unsaved = self.texts.keys().filter(|path| path.parent() == Some(folder));
        let unsaved: Vec<_> = unsaved.map(|path| (file_name(path).to_owned(), FileKind::File)).collect();

        match self.base.try_list(folder) {
            Ok(saved) => Ok(listing([&saved[..], &unsaved].concat())),
            Err(_) if !unsaved.is_empty() => Ok(listing(unsaved)),
            Err(error) => Err(error),
        }
    }

    fn is_present(&self, path: &Path) -> bool {
        self.texts.contains_key(path) || self.base.is_present(path)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        if self.texts.contains_key(path) {
            return Some(FileKind::File);
        }
        self.base.kind(path)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        if !self.texts.keys().any(|unsaved| unsaved.starts_with(path)) {
            return self.base.real_path(path);
        }

        // Neither the file nor its folders need be on disk.
        rebased(path, |above| self.base.real_path(above))
    }
}

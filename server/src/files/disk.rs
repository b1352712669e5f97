//! Files as they are on disk.

use std::fs::{self, DirEntry, File, FileType};
use std::io::{self, Read};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::{FileKind, Files, Listing, listing};
use crate::base::limits;

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        // Opening a pipe or a device could wait for ever.
        if !fs::metadata(path)?.is_file() {
            return Err(not_regular());
        }
        read_limited(File::open(path)?)
    }

    fn list(&self, folder: &Path) -> Listing {
        self.try_list(folder).unwrap_or_default()
    }

    fn try_list(&self, folder: &Path) -> io::Result<Listing> {
        let entries = fs::read_dir(folder)?.map(|entry| name_and_kind(&entry?));
        Ok(listing(entries.collect::<io::Result<_>>()?))
    }

    fn is_present(&self, path: &Path) -> bool {
        fs::symlink_metadata(path).is_ok()
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        let metadata = fs::metadata(path).ok()?;
        Some(kind_of(metadata.file_type()))
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }
}

fn name_and_kind(entry: &DirEntry) -> io::Result<(String, FileKind)> {
    // A name that is not Unicode stays in sight, and fails when it is opened.
    let name = entry.file_name().to_string_lossy().into_owned();
    Ok((name, kind_of(entry.file_type()?)))
}

fn kind_of(file_type: FileType) -> FileKind {
    if file_type.is_dir() { FileKind::Folder } else { FileKind::File }
}

/// Reads to the end, unless there is more than a file may hold.
pub fn read_limited(reader: impl Read) -> io::Result<Arc<[u8]>> {
    read_up_to(reader, limits::FILE_BYTES)?.map(Arc::from).ok_or_else(too_large)
}

/// Reads to the end. `None` if there are more bytes than `limit`.
pub fn read_up_to(reader: impl Read, limit: usize) -> io::Result<Option<Vec<u8>>> {
    let mut bytes = Vec::new();
    reader.take(limit as u64 + 1).read_to_end(&mut bytes)?;
    Ok(Some(bytes).filter(|bytes| bytes.len() <= limit))
}

pub fn too_large() -> io::Error {
    let limit = limits::describe(limits::FILE_BYTES);
    io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than the limit of {limit}"))
}

pub(super) fn not_regular() -> io::Error {
    io::Error::other("it is not a regular file")
}

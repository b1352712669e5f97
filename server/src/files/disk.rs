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
        let Ok(entries) = fs::read_dir(folder) else { return Listing::default() };
        listing(entries.flatten().filter_map(name_and_kind).collect())
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        let metadata = fs::metadata(path).ok()?;
        Some(kind_of(metadata.file_type()))
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }
}

fn name_and_kind(entry: DirEntry) -> Option<(String, FileKind)> {
    let name = entry.file_name().into_string().ok()?;
    Some((name, kind_of(entry.file_type().ok()?)))
}

fn kind_of(file_type: FileType) -> FileKind {
    if file_type.is_dir() { FileKind::Folder } else { FileKind::File }
}

/// Reads to the end, unless there is more than a file may hold.
pub fn read_limited(reader: impl Read) -> io::Result<Arc<[u8]>> {
    let mut bytes = Vec::new();
    reader.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limits::FILE_BYTES {
        return Err(too_large());
    }
    Ok(bytes.into())
}

pub fn too_large() -> io::Error {
    let limit = limits::describe(limits::FILE_BYTES);
    io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than the limit of {limit}"))
}

pub(super) fn not_regular() -> io::Error {
    io::Error::other("it is not a regular file")
}

//! A stored file as it would stand in the working tree: with that one's line endings, and out of Git LFS.

use std::fs::File;
use std::io::{self, Read};
use std::path::Path;
use std::sync::Arc;

use sha1::Sha1;
use sha2::{Digest, Sha256};

use super::repository::{Endings, Repository};
use crate::files::{Disk, Files};

const LFS_HEADER: &str = "version https://git-lfs.github.com/spec/";

/// The content of `object`. Its counterpart of today is, or would be, at `today`.
pub fn content(repository: &Repository, object: &str, today: &Path) -> io::Result<Arc<[u8]>> {
    // Most files have not changed, and then git need not be asked.
    if let Ok(now) = Disk.read(today)
        && is_named(object, now.len() as u64, &*now)
    {
        return Ok(now);
    }

    let stored = repository.blob(object)?;
    if let Some(hash) = lfs_hash(&stored) {
        if is_in_lfs_as(today, hash) {
            return Disk.read(today);
        }
        let kept = repository.root.join(".git/lfs/objects").join(&hash[..2]).join(&hash[2..4]).join(hash);
        return if is_in_lfs_as(&kept, hash) { Disk.read(&kept) } else { Ok(stored.into()) };
    }
    Ok(with_endings_of_today(repository, stored, today))
}

/// Whether the file at `today` is what `object` holds. Unlike [`content`], this takes files of any size.
pub fn is_unchanged(repository: &Repository, object: &str, today: &Path) -> bool {
    if open(today).is_some_and(|file| file.metadata().is_ok_and(|facts| is_named(object, facts.len(), &file))) {
        return true;
    }
    let Ok(stored) = repository.blob(object) else { return false };
    if let Some(hash) = lfs_hash(&stored) {
        return is_in_lfs_as(today, hash);
    }
    Disk.read(today).is_ok_and(|now| now == with_endings_of_today(repository, stored, today))
}

fn with_endings_of_today(repository: &Repository, stored: Vec<u8>, today: &Path) -> Arc<[u8]> {
    let has_crlf = |bytes: &[u8]| memchr::memmem::find(bytes, b"\r\n").is_some();
    let now = Disk.read(today).ok();
    if has_crlf(&stored) || stored.contains(&0) || now.as_ref().is_some_and(|now| !has_crlf(now)) {
        return stored.into();
    }

    match (repository.endings(today).unwrap_or(Endings::Kept), now) {
        (Endings::Kept, _) | (Endings::Normalized, None) => stored.into(),
        // Its endings may be mixed.
        (_, Some(now)) if replace(&now, b"\r\n", b"\n") == stored => now,
        _ => replace(&stored, b"\n", b"\r\n").into(),
    }
}

fn replace(bytes: &[u8], old: &[u8], new: &[u8]) -> Vec<u8> {
    let mut replaced = Vec::with_capacity(bytes.len());
    let mut copied = 0;
    for start in memchr::memmem::find_iter(bytes, old) {
        replaced.extend_from_slice(&bytes[copied..start]);
        replaced.extend_from_slice(new);
        copied = start + old.len();
    }
    replaced.extend_from_slice(&bytes[copied..]);
    replaced
}

/// The SHA-256 that a pointer of Git LFS names.
fn lfs_hash(stored: &[u8]) -> Option<&str> {
    let pointer = str::from_utf8(stored.strip_prefix(LFS_HEADER.as_bytes())?).ok()?;
    let hash = pointer.lines().find_map(|line| line.strip_prefix("oid sha256:"))?;
    (hash.len() == 64 && hash.bytes().all(|byte| byte.is_ascii_hexdigit())).then_some(hash)
}

fn is_in_lfs_as(path: &Path, hash: &str) -> bool {
    open(path).and_then(|file| hash_of::<Sha256>("", file)).is_some_and(|found| found == hash)
}

/// Whether git would give these bytes the name `object`.
fn is_named(object: &str, length: u64, bytes: impl Read) -> bool {
    let header = format!("blob {length}\0");
    let found = if object.len() == 64 { hash_of::<Sha256>(&header, bytes) } else { hash_of::<Sha1>(&header, bytes) };
    found.is_some_and(|found| found == object)
}

fn open(path: &Path) -> Option<File> {
    // Opening a pipe or a device could wait for ever.
    if path.is_file() { File::open(path).ok() } else { None }
}

fn hash_of<D: Digest>(header: &str, mut bytes: impl Read) -> Option<String> {
    let mut hasher = D::new_with_prefix(header);
    let mut buffer = [0; 8192];
    loop {
        match bytes.read(&mut buffer).ok()? {
            0 => return Some(hex::encode(hasher.finalize())),
            length => hasher.update(&buffer[..length]),
        }
    }
}

//! A stored file as it would stand in the working tree: with that one's line endings, and out of Git LFS.

use std::fs::{self, File};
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
    if is_stored_as(today, object) {
        return Disk.read(today);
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
    if is_stored_as(today, object) {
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
    hash_of::<Sha256>("", path).is_some_and(|found| found == hash)
}

/// Whether git would give the file's bytes the name `object`.
fn is_stored_as(path: &Path, object: &str) -> bool {
    let Ok(metadata) = fs::metadata(path) else { return false };
    let header = format!("blob {}\0", metadata.len());
    let found = if object.len() == 64 { hash_of::<Sha256>(&header, path) } else { hash_of::<Sha1>(&header, path) };
    found.is_some_and(|found| found == object)
}

fn hash_of<D: Digest>(header: &str, path: &Path) -> Option<String> {
    // Opening a pipe or a device could wait for ever.
    if !path.is_file() {
        return None;
    }
    let mut file = File::open(path).ok()?;
    let mut hasher = D::new_with_prefix(header);
    let mut buffer = [0; 8192];
    loop {
        match file.read(&mut buffer).ok()? {
            0 => return Some(hex::encode(hasher.finalize())),
            length => hasher.update(&buffer[..length]),
        }
    }
}

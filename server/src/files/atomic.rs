//! Writing a file in one step.

use std::fs::{self, File, Metadata};
use std::io::{self, ErrorKind, Write};
use std::path::{Path, PathBuf};

use tempfile::NamedTempFile;
use tracing::debug;

use super::disk::not_regular;
use super::{Disk, Files, lies_within, normalize, parent, relative};

/// Starts the name of a file that is being written, or that a crash left behind.
pub const TEMPORARY_PREFIX: &str = ".pulint-tmp-";

/// Replaces one of pulint's own files in one step, so that no reader and no crash sees half of it.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    logged(path, bytes, replace_own(path, bytes))
}

/// As [`write_atomically`], for a file that a user keeps. Its links, mode and owner stay, or it is not written.
pub fn write_users_file(path: &Path, bytes: &[u8]) -> io::Result<()> {
    logged(path, bytes, replace_users(path, bytes))
}

/// Refuses a path that leads out of the repository at `root` and its superprojects.
/// If `root` is a mere folder, only a link may not.
pub fn ensure_within(root: &Path, path: &Path) -> io::Result<()> {
    let real_root = root.canonicalize()?;
    let target = follow_links(path)?;
    if lies_within(&real_root, &target, &Disk) {
        return Ok(());
    }

    let is_repository = Disk.repository_root(root).is_some();
    let is_linked = target != normalize(&real_root.join(relative(path, root)));
    if is_repository || is_linked { Err(Refusal::Outside.into()) } else { Ok(()) }
}

#[derive(Debug, thiserror::Error)]
enum Refusal {
    #[error("it lies outside the repository, or a link leads it there")]
    Outside,
    #[error("it is read-only")]
    ReadOnly,
    #[cfg(unix)]
    #[error("it has other hard links, which replacing it would cut")]
    HardLinked,
    #[cfg(unix)]
    #[error("its owner and group cannot be kept: {0}")]
    Owner(io::Error),
}

impl From<Refusal> for io::Error {
    fn from(refusal: Refusal) -> Self {
        Self::new(ErrorKind::PermissionDenied, refusal)
    }
}

fn logged(path: &Path, bytes: &[u8], written: io::Result<()>) -> io::Result<()> {
    match &written {
        Ok(()) => debug!(?path, bytes = bytes.len(), "wrote a file"),
        Err(error) => debug!(?path, %error, "could not write a file"),
    }
    written
}

fn replace_own(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = follow_links(path)?;
    let temporary = temporary_in(parent(&target))?;
    if let Some(existing) = existing_file(&target)? {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    put_in_place(temporary, &target, bytes)
}

fn replace_users(path: &Path, bytes: &[u8]) -> io::Result<()> {
    if let Some(root) = Disk.repository_root(parent(path)) {
        ensure_within(&root, path)?;
    }

    let target = follow_links(path)?;
    let temporary = temporary_in(parent(&target))?;
    if let Some(existing) = existing_file(&target)? {
        if existing.permissions().readonly() {
            return Err(Refusal::ReadOnly.into());
        }
        // Renaming asks only the folder's leave.
        File::options().write(true).open(&target)?;

        #[cfg(unix)]
        take_over(temporary.as_file(), &existing)?;
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    put_in_place(temporary, &target, bytes)
}

/// The real path of a file, which need not exist yet. A link that leads nowhere is an error.
fn follow_links(path: &Path) -> io::Result<PathBuf> {
    let path = std::path::absolute(path)?;
    match path.file_name() {
        Some(name) if path.symlink_metadata().is_err() => Ok(parent(&path).canonicalize()?.join(name)),
        _ => path.canonicalize(),
    }
}

fn existing_file(path: &Path) -> io::Result<Option<Metadata>> {
    match fs::metadata(path) {
        Ok(existing) if !existing.is_file() => Err(not_regular()),
        found => Ok(found.ok()),
    }
}

/// Gives a new file the owner and group of the one that it is to replace.
#[cfg(unix)]
fn take_over(new: &File, existing: &Metadata) -> io::Result<()> {
    use std::os::unix::fs::{MetadataExt, fchown};

    // Writing in place would keep them, but could leave half a file, and one of them may be outside the repository.
    if existing.nlink() > 1 {
        return Err(Refusal::HardLinked.into());
    }

    let made = new.metadata()?;
    if made.uid() != existing.uid() || made.gid() != existing.gid() {
        fchown(new, Some(existing.uid()), Some(existing.gid())).map_err(Refusal::Owner)?;
    }
    Ok(())
}

fn put_in_place(mut temporary: NamedTempFile, target: &Path, bytes: &[u8]) -> io::Result<()> {
    temporary.as_file_mut().write_all(bytes)?;
    temporary.persist(target)?;
    Ok(())
}

fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    // A new file gets what the umask allows, as it would from any other program.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder.prefix(TEMPORARY_PREFIX).tempfile_in(folder)
}

//! Writing a file in one step.

use std::fs;
use std::io::{self, Write};
use std::path::Path;

use tempfile::NamedTempFile;
use tracing::debug;

use super::disk::not_regular;
use super::parent;

/// Starts the name of a file that is being written, or that a crash left behind.
pub const TEMPORARY_PREFIX: &str = ".pulint-tmp-";

/// Replaces a file in one step, so that no reader and no crash sees half of it. Links and modes are kept.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let written = replace(path, bytes);
    match &written {
        Ok(()) => debug!(?path, bytes = bytes.len(), "wrote a file"),
        Err(error) => debug!(?path, %error, "could not write a file"),
    }
    written
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let existing = fs::metadata(&target).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Err(not_regular());
    }

    let mut temporary = temporary_in(parent(&target))?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.as_file_mut().write_all(bytes)?;

    temporary.persist(&target)?;
    Ok(())
}

fn temporary_in(folder: &Path) -> io::Result<NamedTempFile> {
    let mut builder = tempfile::Builder::new();
    // A new file gets what the umask allows, as it would from any other program.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    builder.prefix(TEMPORARY_PREFIX).tempfile_in(folder)
}

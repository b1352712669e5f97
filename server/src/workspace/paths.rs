//! Paths as a user writes them.

use std::io;
use std::path::{Path, PathBuf};

use crate::files;

/// The form in which paths are compared: absolute, and without `.` or `..`.
pub fn absolute(written: &Path) -> Result<PathBuf, PathError> {
    match std::path::absolute(written) {
        Ok(path) => Ok(files::normalize(&path)),
        Err(cause) => Err(PathError { path: written.to_owned(), cause }),
    }
}

#[derive(Debug, thiserror::Error)]
#[error("{}: {cause}", path.display())]
pub struct PathError {
    pub path: PathBuf,
    pub cause: io::Error,
}

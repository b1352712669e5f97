//! A fixed file, and its way to the disk.

use std::io;
use std::path::Path;
use std::sync::Arc;

use tracing::info;

use crate::files::{self, Disk, Files};
use crate::syntax::source::Source;

/// A file as it was read, and its new text.
pub struct Change {
    pub before: Arc<Source>,
    pub text: String,
    /// How many fixes made it.
    pub count: usize,
}

#[derive(Debug, thiserror::Error)]
pub enum WriteFixError {
    #[error("it changed while it was being checked")]
    ChangedMeanwhile,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Change {
    /// The new text, in the file's own encoding.
    pub fn bytes(&self) -> Vec<u8> {
        self.before.encoding.encode(&self.text)
    }

    /// Replaces the file on disk, if it is still as it was read. `root` is that of the project which read it.
    pub fn write(&self, root: &Path) -> Result<(), WriteFixError> {
        let source = &self.before;
        let is_unchanged = Disk.read(&source.path).is_ok_and(|now| *now == *source.encoding.encode(&source.text));
        if !is_unchanged {
            return Err(WriteFixError::ChangedMeanwhile);
        }

        files::ensure_within(root, &source.path)?;
        files::write_users_file(&source.path, &self.bytes())?;
        info!(path = ?source.path, "wrote fixes");
        Ok(())
    }
}

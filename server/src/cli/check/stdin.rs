//! Standard input, in place of one file.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::cli::args::CheckArguments;
use crate::driver::batch::Batch;
use crate::{files, workspace};

pub struct PipedFile {
    pub path: PathBuf,
    pub bytes: Arc<[u8]>,
}

impl PipedFile {
    /// `None` if the arguments do not ask for standard input.
    pub fn read(arguments: &CheckArguments) -> Result<Option<Self>> {
        let has_dash = arguments.paths.iter().any(|path| path == Path::new("-"));
        if !has_dash && arguments.stdin_filename.is_none() {
            return Ok(None);
        }
        let other_paths = arguments.paths.len() - usize::from(has_dash);
        ensure!(other_paths == 0, "give either standard input or paths, not both");

        let path = workspace::absolute(arguments.stdin_filename.as_deref().unwrap_or(Path::new("Pulumi.yaml")))?;
        let bytes = files::read_limited(io::stdin()).context("standard input cannot be read")?;
        tracing::debug!(?path, bytes = bytes.len(), "read standard input");
        Ok(Some(Self { path, bytes }))
    }

    /// Takes over the fixes that it got, and says how many.
    pub fn apply_fixes(&mut self, batch: &Batch) -> usize {
        let mut changes = batch.changes.values().map(|planned| &planned.change);
        let Some(change) = changes.find(|change| change.before.path == self.path) else { return 0 };
        self.bytes = change.bytes().into();
        change.count
    }
}

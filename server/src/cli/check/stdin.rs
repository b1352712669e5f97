//! Standard input, in place of one file.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, ensure};

use crate::cli::args::CheckArguments;
use crate::driver::batch::Batch;
use crate::syntax::source::decode_text;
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

    /// Its text, with whatever fixes it got.
    pub fn fixed_text(&self, batch: &Batch) -> String {
        match batch.changes.get(&self.path) {
            Some(change) => change.text.clone(),
            None => decode_text(&self.bytes),
        }
    }
}

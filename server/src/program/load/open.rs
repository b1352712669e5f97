//! Adds files to a project's sources, within the limits on a project.

use std::io;
use std::path::Path;
use std::sync::Arc;

use super::Loader;
use crate::base::{FileId, Span, limits};
use crate::files::Outside;
use crate::syntax::source::{Source, Trouble};

/// A file among the project's sources.
#[derive(Clone)]
pub struct OpenFile {
    pub id: FileId,
    pub source: Arc<Source>,
    /// Its source is then empty, and a note says why.
    pub is_skipped: bool,
}

/// How much has been read for one project.
#[derive(Default)]
pub struct Volume {
    bytes: usize,
    pub parts: usize,
}

#[derive(Debug, thiserror::Error)]
enum Excess {
    #[error("the project's files are past the limit of {} in all", limits::describe(limits::PROJECT_BYTES))]
    Bytes,
    #[error("the project's files are past the limit of {} entries and items in all", limits::PROJECT_PARTS)]
    Parts,
}

impl Loader<'_> {
    pub(super) fn open(&mut self, path: &Path) -> OpenFile {
        if let Some(id) = self.project.sources.find(path) {
            return self.opened(id);
        }

        let read = match self.volume.excess() {
            Some(excess) => Err(io::Error::other(excess)),
            None => self.files.read(path),
        };
        match read {
            // Pulumi would read it, so this is no fault of the project's.
            Err(cause) if Outside::is_cause_of(&cause) => self.open_skipped(path, cause),
            read => {
                let (id, source) = self.project.sources.add(path, read, self.cache);
                self.volume.bytes += source.text.len();
                self.volume.parts += source.document.parts;
                OpenFile { id, source, is_skipped: false }
            }
        }
    }

    /// Gives a file a place among the sources, but no text.
    pub(super) fn open_skipped(&mut self, path: &Path, cause: io::Error) -> OpenFile {
        let id = self.project.sources.add_unparsed(path, String::new());
        self.skip_unreadable(Span::new(id, 0..0), path, cause);
        self.skipped.insert(id);
        self.opened(id)
    }

    fn opened(&self, id: FileId) -> OpenFile {
        OpenFile { id, source: self.project.sources.get(id).clone(), is_skipped: self.skipped.contains(&id) }
    }
}

impl OpenFile {
    /// Where to report what the file as a whole lacks.
    pub fn start(&self) -> Span {
        Span::new(self.id, 0..0)
    }

    pub fn is_unread(&self) -> bool {
        self.is_skipped || matches!(self.source.trouble, Some(Trouble::Unreadable(_)))
    }

    /// Whether all of it was read and understood.
    pub fn is_sound(&self) -> bool {
        !self.is_skipped && self.source.is_sound()
    }

    /// Where to report what comes of a top-level key, whether or not it is written.
    pub fn key_or_start(&self, key: &str) -> Span {
        let entry = self.source.root().and_then(|root| root.entry(key));
        entry.map_or(self.start(), |entry| entry.key.span)
    }
}

impl Volume {
    fn excess(&self) -> Option<Excess> {
        if self.bytes > limits::PROJECT_BYTES {
            Some(Excess::Bytes)
        } else if self.parts > limits::PROJECT_PARTS {
            Some(Excess::Parts)
        } else {
            None
        }
    }
}

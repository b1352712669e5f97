//! Everything that a project is read from, at one moment.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use tower_lsp::lsp_types::Url;

use super::cached_disk::CachedDisk;
use super::client_support::ClientSupport;
use super::documents::OpenDocument;
use crate::files::{Files, Overlay};
use crate::syntax::ChunkCache;
use crate::workspace::neighbours::Memory;
use crate::workspace::{Neighbours, Workspace};

/// What the projects share. A part is replaced whole when it is out of date, so a clone is cheap and never changes.
#[derive(Clone)]
pub struct World {
    pub workspace: Arc<Workspace>,
    pub disk: Arc<CachedDisk>,
    /// What is known of the projects that others refer to.
    pub memory: Arc<Memory>,
    pub chunks: Arc<ChunkCache>,
    pub documents: Arc<HashMap<PathBuf, Arc<OpenDocument>>>,
    pub client_support: Arc<ClientSupport>,
}

impl World {
    pub fn new(workspace: Arc<Workspace>) -> Self {
        Self {
            workspace,
            disk: Arc::default(),
            memory: Arc::default(),
            chunks: Arc::default(),
            documents: Arc::default(),
            client_support: Arc::default(),
        }
    }

    /// The disk, with the editor's text in place of each file that is open.
    pub fn files(&self) -> Overlay<'_> {
        let texts = self.documents.iter().map(|(path, document)| (path.clone(), document.bytes.clone())).collect();
        Overlay { base: &*self.disk, texts }
    }

    /// `files` are those of [`Self::files`].
    pub fn neighbours<'a>(&'a self, files: &'a dyn Files) -> Neighbours<'a> {
        Neighbours::remembering(&self.workspace, files, self.memory.clone())
    }

    /// The URI that the client sent for a file, else a new one.
    pub fn uri(&self, path: &Path) -> Option<Url> {
        match self.documents.get(path) {
            Some(document) => Some(document.uri.clone()),
            None => Url::from_file_path(path).ok(),
        }
    }

    pub fn is_out_of_step(&self, path: &Path) -> bool {
        self.documents.get(path).is_some_and(|document| document.out_of_step.is_some())
    }

    /// The manifest of each project that has a file open, once for each such file.
    pub fn open_projects(&self) -> impl Iterator<Item = &PathBuf> {
        self.documents.values().flat_map(|document| &document.manifests)
    }
}

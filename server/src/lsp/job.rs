//! One project at one moment. Its analysis is done once, by whoever needs it first.

use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;
use tower_lsp::lsp_types::Url;

use super::cached_disk::CachedDisk;
use super::documents::OpenDocument;
use crate::diagnostics::Policy;
use crate::driver::check::{self, Checked};
use crate::files::{self, Files, Overlay};
use crate::ide::{Shown, View};
use crate::program;
use crate::syntax::ChunkCache;
use crate::workspace::{Surroundings, Workspace};

/// What the projects share. A part is replaced whole when it is out of date.
#[derive(Clone)]
pub struct World {
    pub workspace: Arc<Workspace>,
    pub disk: Arc<CachedDisk>,
    pub chunks: Arc<ChunkCache>,
    pub documents: Arc<HashMap<PathBuf, OpenDocument>>,
}

pub struct Job {
    pub manifest: PathBuf,
    pub world: World,
    snapshot: OnceLock<Result<Option<Snapshot>, String>>,
}

pub struct Snapshot {
    pub surroundings: Arc<Surroundings>,
    pub checked: Checked,
    shown: Shown,
}

impl World {
    pub fn files(&self) -> Overlay<'_> {
        Overlay {
            base: &*self.disk,
            texts: self.documents.iter().map(|(path, document)| (path.clone(), document.bytes.clone())).collect(),
        }
    }

    /// The URI that the client sent for a file, else a new one.
    pub fn uri(&self, path: &Path) -> Option<Url> {
        self.documents.get(path).map(|document| document.uri.clone()).or_else(|| Url::from_file_path(path).ok())
    }
}

impl Job {
    pub fn new(manifest: PathBuf, world: World) -> Arc<Self> {
        Arc::new(Self { manifest, world, snapshot: OnceLock::new() })
    }

    /// `None` for a project that is excluded or not YAML. The error is about the settings or the lock.
    pub fn snapshot(&self) -> Result<Option<&Snapshot>, &str> {
        let analyze = || {
            let files = self.world.files();
            let surroundings = self
                .world
                .workspace
                .surroundings(files::parent(&self.manifest), &files)
                .map_err(|error| error.to_string())?;
            let checked =
                (!surroundings.settings.excludes(&self.manifest)).then(|| self.check(&surroundings, &files)).flatten();
            Ok(checked.map(|checked| Snapshot { surroundings, checked, shown: Shown::default() }))
        };
        self.snapshot.get_or_init(analyze).as_ref().map(Option::as_ref).map_err(String::as_str)
    }

    pub fn check(&self, surroundings: &Surroundings, files: &dyn Files) -> Option<Checked> {
        let project = program::load(&self.manifest, files, Some(&self.world.chunks))?;
        let mut checked =
            check::check(project, &surroundings.resolver, files, &surroundings.policy(&Policy::default()));
        let baseline = surroundings.baseline.as_ref().and_then(|baseline| baseline.as_ref().ok());
        surroundings.sift(&mut checked.verdict.diagnostics, baseline);
        Some(checked)
    }

    /// Whether a file is known not to matter to it.
    pub fn ignores(&self, path: &Path) -> bool {
        matches!(self.snapshot.get(), Some(Ok(Some(snapshot))) if snapshot.checked.project.sources.find(path).is_none())
    }
}

impl Snapshot {
    /// The stack that was chosen, else `dev`, else the first.
    pub fn stack(&self, chosen: Option<&str>) -> Option<usize> {
        let named = |name: &str| {
            self.checked.stacks.iter().copied().find(|&stack| *self.checked.project.stacks[stack].name == *name)
        };
        chosen.and_then(named).or_else(|| named("dev")).or(self.checked.stacks.first().copied())
    }

    pub fn view<'a>(&'a self, files: &'a dyn Files, chunks: &'a ChunkCache, chosen: Option<&str>) -> View<'a> {
        View {
            checked: &self.checked,
            schemas: &self.surroundings.resolver,
            files,
            chunks,
            stack: self.stack(chosen),
            shown: &self.shown,
        }
    }
}

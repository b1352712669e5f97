//! What the server knows. It changes only under its lock, and never across an `await`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use foldhash::HashMap;
use tower_lsp::lsp_types::{ClientCapabilities, TextDocumentContentChangeEvent};

use super::documents::OpenDocument;
use super::job::{Job, World};
use crate::files;
use crate::ide::hover::Docs;
use crate::program::locate;
use crate::store::{Scope, Store, StoreOptions};
use crate::workspace::Workspace;
use crate::workspace::settings::SETTINGS_FILE;

pub struct State {
    options: StoreOptions,
    pub world: World,
    /// The current job of each project that has a file open, by manifest.
    pub jobs: BTreeMap<PathBuf, Arc<Job>>,
    /// Freeing an analysis takes a third as long as making it, so it waits until the new findings are out.
    pub retired: Vec<Arc<Job>>,
    pub chosen_stacks: HashMap<PathBuf, String>,
    pub folders: Vec<PathBuf>,
    pub client: ClientCapabilities,
    /// `None` once the user has paused by opening or saving.
    pub last_edit: Option<Instant>,
    pub fetching: foldhash::HashSet<crate::schema::request::PackageRequest>,
    /// The docs of the latest completion's items, and that completion's number.
    pub completion_docs: (u64, Vec<Option<Docs>>),
}

fn workspace(store: Arc<Store>) -> Arc<Workspace> {
    Arc::new(Workspace::new(store, Scope { defers: true, ..Scope::default() }))
}

impl State {
    pub fn new(options: StoreOptions) -> Self {
        let world = World {
            workspace: workspace(Store::new(options.clone(), None)),
            disk: Arc::default(),
            chunks: Arc::default(),
            documents: Arc::default(),
        };
        let (jobs, retired, chosen_stacks, folders, client, fetching, completion_docs) = Default::default();
        Self {
            options,
            world,
            jobs,
            retired,
            chosen_stacks,
            folders,
            client,
            last_edit: None,
            fetching,
            completion_docs,
        }
    }

    pub fn open(&mut self, path: PathBuf, document: OpenDocument) {
        Arc::make_mut(&mut self.world.documents).insert(path.clone(), document);
        self.note_settings(&path);
        self.reread_disk();
    }

    pub fn close(&mut self, path: &Path) {
        Arc::make_mut(&mut self.world.documents).remove(path);
        self.note_settings(path);
        self.reread_disk();
    }

    pub fn edit(&mut self, path: &Path, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        let Some(document) = Arc::make_mut(&mut self.world.documents).get_mut(path) else { return };
        document.edit(version, changes);
        let own = document.manifests.clone();
        let is_settings = self.note_settings(path);
        self.last_edit = Some(Instant::now());
        self.renew(|job| is_settings || own.contains(&job.manifest) || (!own.is_empty() && !job.ignores(path)));
    }

    /// Settings are read from the editor's text, so they are out of date whenever that changes.
    fn note_settings(&mut self, path: &Path) -> bool {
        let is_settings = files::file_name(path) == SETTINGS_FILE;
        if is_settings {
            self.world.workspace = workspace(self.world.workspace.store.clone());
        }
        is_settings
    }

    /// Forgets what was read from the disk, finds each open file's projects again, and checks them all.
    pub fn reread_disk(&mut self) {
        (self.world.disk, self.last_edit) = (Arc::default(), None);
        if self.world.workspace.store.is_stale() {
            self.world.workspace = workspace(Store::new(self.options.clone(), None));
        }
        let files = self.world.files();
        let owners: Vec<_> =
            self.world.documents.keys().map(|path| (path.clone(), locate::manifests_for(path, &files))).collect();
        let documents = Arc::make_mut(&mut self.world.documents);
        for (path, manifests) in owners {
            documents.entry(path).and_modify(|document| document.manifests = manifests);
        }
        let manifests = self.world.documents.values().flat_map(|document| &document.manifests);
        self.jobs =
            manifests.map(|manifest| (manifest.clone(), Job::new(manifest.clone(), self.world.clone()))).collect();
    }

    pub fn renew(&mut self, is_affected: impl Fn(&Job) -> bool) {
        for job in self.jobs.values_mut().filter(|job| is_affected(job)) {
            self.retired.push(std::mem::replace(job, Job::new(job.manifest.clone(), self.world.clone())));
        }
    }

    /// The job that answers requests about an open file, and the stack that was chosen for it.
    pub fn job_for(&self, path: &Path) -> Option<(Arc<Job>, Option<String>)> {
        let manifest = match self.world.documents.get(path) {
            Some(document) => document.manifests.first()?.clone(),
            None => locate::manifests_for(path, &self.world.files()).into_iter().next()?,
        };
        let job = self.jobs.get(&manifest).cloned().unwrap_or_else(|| Job::new(manifest.clone(), self.world.clone()));
        Some((job, self.chosen_stacks.get(&manifest).cloned()))
    }
}

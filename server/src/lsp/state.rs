//! What the server knows. It changes only under its lock, and never across an `await`.

use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use foldhash::HashMap;
use tower_lsp::lsp_types::{TextDocumentContentChangeEvent, Url};

use super::chosen_stacks::ChosenStacks;
use super::documents::{Documents, OpenDocument};
use super::features::CompletionDocs;
use super::job::Job;
use super::jobs::Jobs;
use super::settings::EditorSettings;
use super::survey::Surveyed;
use super::typing::Typing;
use super::world::World;
use crate::files::{self, Files};
use crate::program::locate;
use crate::store::{Scope, Store, StoreOptions};
use crate::workspace::Workspace;
use crate::workspace::neighbours::Memory;
use crate::workspace::settings::SETTINGS_FILE;

pub struct State {
    options: StoreOptions,
    pub world: World,
    pub jobs: Jobs,
    pub chosen_stacks: ChosenStacks,
    pub settings: EditorSettings,
    /// The folders that the editor has open.
    pub folders: Vec<PathBuf>,
    /// `None` once the user has paused by opening or saving.
    pub last_edit: Option<Instant>,
    /// `None` once the work has paused or moved on.
    pub typing: Option<Typing>,
    pub surveyed: Surveyed,
    pub completion_docs: CompletionDocs,
}

impl State {
    pub fn new(options: StoreOptions) -> Self {
        let store = Store::new(options.clone(), None);
        Self {
            chosen_stacks: ChosenStacks::new(&store.cache),
            settings: EditorSettings::default(),
            world: World::new(new_workspace(store)),
            options,
            jobs: Jobs::default(),
            folders: Vec::new(),
            last_edit: None,
            typing: None,
            surveyed: Surveyed::default(),
            completion_docs: CompletionDocs::default(),
        }
    }

    pub fn open(&mut self, path: &Path, document: OpenDocument) {
        let text = document.bytes.clone();
        self.documents_mut().insert(path.to_owned(), Arc::new(document));
        self.after_opening_or_closing(path, &text);
    }

    pub fn close(&mut self, path: &Path) {
        if let Some(document) = self.documents_mut().remove(path) {
            self.after_opening_or_closing(path, &document.bytes);
        }
    }

    /// The editor's `text` has taken the place of the saved one, or the reverse. Mostly the two are the same.
    fn after_opening_or_closing(&mut self, path: &Path, text: &[u8]) {
        self.typing = None;
        let workspace = self.world.workspace.clone();
        if is_settings(path) {
            self.forget_settings();
        }
        self.forget_disk();

        let saved = self.world.disk.read(path).ok();
        let is_unsaved = saved.as_deref() != Some(text);
        let owners = locate::manifests_for(path, &self.world.files());
        // Any project may have looked in vain for a plugin, or for a file that its program names.
        let may_be_missed = saved.is_none() && (owners.is_empty() || files::file_name(path) == locate::PLUGIN_FILE);
        let concerns_all = may_be_missed || !Arc::ptr_eq(&workspace, &self.world.workspace);
        self.renew_jobs(|job| {
            let uses_owner = owners.iter().any(|owner| job.manifest == *owner || job.may_hold(owner));
            concerns_all || uses_owner || job.may_hold(path) || (is_unsaved && job.has_stack_reference())
        });
    }

    pub fn edit(&mut self, path: &Path, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        self.typing = Typing::after(self.typing.take(), path, version, &changes);
        let Some(document) = self.documents_mut().get_mut(path).map(Arc::make_mut) else { return };
        document.edit(version, changes);
        let owners = document.manifests.clone();
        self.last_edit = Some(Instant::now());
        for manifest in &owners {
            self.surveyed.forget(manifest);
        }

        if is_settings(path) {
            self.forget_settings();
            self.renew_all_jobs();
        } else if !owners.is_empty() {
            let memory = self.world.memory.after_edits(&[path.to_owned()], &self.world.files());
            self.world.memory = Arc::new(memory);
            // Other projects may read the file too: as a component's, or through a stack reference.
            self.renew_jobs(|job| owners.contains(&job.manifest) || job.may_hold(path) || job.has_stack_reference());
        }
    }

    /// Notes that a message which may have changed these documents was lost.
    pub fn lose_track(&mut self, lost: &Documents, cause: &str) {
        match lost {
            Documents::All => {
                for document in self.documents_mut().values_mut() {
                    Arc::make_mut(document).out_of_step = Some(cause.to_owned());
                }
            }
            Documents::These(uris) => {
                for (path, uri) in uris {
                    self.document_or_saved(path, uri).out_of_step = Some(cause.to_owned());
                }
            }
        }
        self.reread_disk();
    }

    /// The lost message may be the one that opened it.
    fn document_or_saved(&mut self, path: &Path, uri: &Url) -> &mut OpenDocument {
        let disk = self.world.disk.clone();
        let document = self.documents_mut().entry(path.to_owned()).or_insert_with(|| {
            let saved = disk.read(path).unwrap_or_default();
            Arc::new(OpenDocument::new(uri.clone(), 0, &String::from_utf8_lossy(&saved)))
        });
        Arc::make_mut(document)
    }

    /// Takes the text that the editor has saved, if our copy is in doubt.
    pub fn mend(&mut self, path: &Path, saved: &str) {
        let Some(document) = self.world.documents.get(path) else { return };
        if document.is_in_doubt() {
            self.open(path, OpenDocument::new(document.uri.clone(), document.version, saved));
        }
    }

    /// Checks all the open projects again, as they now are on disk.
    pub fn reread_disk(&mut self) {
        self.forget_disk();
        self.renew_jobs(|_| true);
    }

    fn forget_disk(&mut self) {
        self.last_edit = None;
        self.world.disk = Arc::default();
        self.forget_neighbours();
        if self.world.workspace.store.is_stale() {
            tracing::debug!("schemas, settings or a lock changed on disk");
            self.forget_schemas();
        }
        self.find_owners();
    }

    /// Looks for every schema anew, so that those which could not be had are tried again.
    pub fn retry_schemas(&mut self) {
        self.forget_schemas();
        self.reread_disk();
    }

    /// Notes that the user has turned to an open file, and says whether that may change the stack that is shown.
    pub fn turn_to(&mut self, path: &Path) -> bool {
        self.world.documents.get(path).is_some_and(|document| self.chosen_stacks.follow(path, &document.manifests))
    }

    /// For a change that may concern any project, open or not.
    pub fn renew_all_jobs(&mut self) {
        self.surveyed.doubt_all();
        self.forget_neighbours();
        self.renew_jobs(|_| true);
    }

    /// Whether work in the background would be in the user's way.
    pub fn is_busy(&self) -> bool {
        self.typing.is_some() || self.jobs.are_pending()
    }

    /// The world as it is, but with memories of its own, which go when it does.
    pub fn world_apart(&self) -> World {
        World {
            workspace: new_workspace(self.world.workspace.store.clone()),
            memory: Arc::new(Memory::within(self.folders.clone())),
            ..self.world.clone()
        }
    }

    /// The job that answers requests about a file.
    pub fn job_for(&self, path: &Path) -> Option<Arc<Job>> {
        let manifest = match self.world.documents.get(path) {
            Some(document) => document.manifests.first()?.clone(),
            None => locate::manifests_for(path, &self.world.files()).into_iter().next()?,
        };
        Some(self.jobs.get(&manifest).cloned().unwrap_or_else(|| Arc::new(Job::new(&manifest, &self.world))))
    }

    /// Whether the file is of an open project whose whole findings have yet to be made.
    pub fn awaits_check(&self, path: &Path) -> bool {
        self.job_for(path).is_some_and(|job| self.jobs.get(&job.manifest).is_some() && job.is_pending())
    }

    fn renew_jobs(&mut self, is_affected: impl Fn(&Job) -> bool) {
        self.jobs.renew(&self.world, &mut self.chosen_stacks, is_affected);
    }

    /// Tells each open document which projects it belongs to.
    fn find_owners(&mut self) {
        let before = self.world.clone();
        let files = before.files();
        for (path, document) in self.documents_mut() {
            let manifests = locate::manifests_for(path, &files);
            if document.manifests != manifests {
                Arc::make_mut(document).manifests = manifests;
            }
        }
    }

    /// Settings are read from the editor's text, so they are out of date whenever that changes.
    fn forget_settings(&mut self) {
        self.surveyed.doubt_all();
        self.world.workspace = new_workspace(self.world.workspace.store.clone());
    }

    fn forget_schemas(&mut self) {
        self.surveyed.doubt_all();
        self.world.workspace = new_workspace(Store::new(self.options.clone(), None));
    }

    fn forget_neighbours(&mut self) {
        self.world.memory = Arc::new(Memory::within(self.folders.clone()));
    }

    /// Jobs keep the documents as they were.
    fn documents_mut(&mut self) -> &mut HashMap<PathBuf, Arc<OpenDocument>> {
        Arc::make_mut(&mut self.world.documents)
    }
}

/// Its schemas are downloaded in the background, and never while a project is checked.
fn new_workspace(store: Arc<Store>) -> Arc<Workspace> {
    Arc::new(Workspace::new(store, Scope { defers: true, ..Scope::default() }))
}

fn is_settings(path: &Path) -> bool {
    files::file_name(path) == SETTINGS_FILE
}

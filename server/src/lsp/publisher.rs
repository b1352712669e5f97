//! The background task that checks the open projects after each change, and tells the client what is new.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use foldhash::HashSet;
use tokio::task::spawn_blocking;
use tower_lsp::lsp_types::{self as lsp, MessageType};

use super::calm::Shown;
use super::downloads::Downloads;
use super::job::Job;
use super::round::{ByFile, Round};
use super::session::{Session, on_worker};
use super::status::{MissingPackage, Status};
use super::typing::PAUSE;
use super::world::World;

pub struct Publisher {
    session: Arc<Session>,
    downloads: Arc<Downloads>,
    /// What the client was last sent for each file.
    published: BTreeMap<PathBuf, Publication>,
    /// Each warning is shown once.
    shown_warnings: HashSet<String>,
    /// What the client was last told.
    status: Option<Status>,
}

#[derive(Default)]
struct Publication {
    /// `None` for a file that is not open.
    version: Option<i32>,
    /// That version's.
    text: Option<Arc<[u8]>>,
    diagnostics: Vec<lsp::Diagnostic>,
}

impl Publisher {
    pub fn start(session: Arc<Session>, downloads: Arc<Downloads>) {
        let mut publisher =
            Self { session, downloads, published: BTreeMap::new(), shown_warnings: HashSet::default(), status: None };
        tokio::spawn(async move {
            loop {
                publisher.wait_for_change_or_pause().await;
                publisher.check_and_publish().await;
            }
        });
    }

    async fn wait_for_change_or_pause(&self) {
        let pause = self.session.state().typing.as_ref().and_then(|typing| typing.pauses_at);
        let Some(pause) = pause else { return self.session.wait_for_change().await };

        let _ = tokio::time::timeout_at(pause.into(), self.session.wait_for_change()).await;
        self.session.state().typing.take_if(|typing| typing.pauses_at.is_some_and(|pause| pause <= Instant::now()));
    }

    async fn check_and_publish(&mut self) {
        let large: Vec<Arc<Job>> = self.session.state().retired.extract_if(.., |job| job.is_large()).collect();
        if !large.is_empty() {
            let _ = spawn_blocking(move || drop(large)).await;
        }

        let jobs: Vec<Arc<Job>> = self.session.state().jobs.values().cloned().collect();
        let world = self.session.state().world.clone();
        let typing = self.session.state().typing.clone();
        let (own_jobs, own_world, own_typing) = (jobs.clone(), world.clone(), typing.clone());
        let round = on_worker(move || Round::check(&own_jobs, &own_world, own_typing.as_ref())).await;

        if let Some(latest) = &mut self.session.state().typing
            && typing.as_ref().is_some_and(|checked| checked.version == latest.version)
        {
            latest.pauses_at.get_or_insert_with(|| Instant::now() + PAUSE);
        }
        let Ok(mut round) = round else { return };

        if let Some(typing) = &typing {
            self.hold_back(&mut round, &typing.path, &world);
        }
        self.session.state().surveyed.add_to(&mut round.by_file, &world);
        self.publish(round.by_file, &world, &jobs).await;
        self.tell_status(round.missing_packages, &world).await;
        for warning in round.warnings.into_iter().chain(world.workspace.store.troubles()) {
            self.warn(warning).await;
        }
        self.downloads.want(round.missing_schemas);

        let retired = std::mem::take(&mut self.session.state().retired);
        spawn_blocking(move || drop(retired));
    }

    /// Of what may only say that a line of `written` is unfinished, lets through just what is shown already.
    fn hold_back(&self, round: &mut Round, written: &Path, world: &World) {
        let (known, new) = self.shown(written, world).partition(std::mem::take(&mut round.unfinished));
        if let Some(found) = round.by_file.get_mut(written) {
            found.extend(known);
            found.sort_by_key(|each| each.range.start);
        }

        if !new.is_empty() {
            for (path, found) in round.by_file.iter_mut().filter(|(path, _)| !world.is_out_of_step(path)) {
                self.shown(path, world).keep_in(found);
            }
        }
    }

    fn shown(&self, path: &Path, world: &World) -> Shown {
        let published = self.published.get(path);
        let diagnostics = published.map_or(&[][..], |published| &published.diagnostics);
        match (published.and_then(|published| published.text.as_ref()), world.documents.get(path)) {
            (Some(then), Some(now)) if !diagnostics.is_empty() => Shown::new(diagnostics, then, &now.bytes),
            _ => Shown::new(diagnostics, &[], &[]),
        }
    }

    async fn publish(&mut self, mut by_file: ByFile, world: &World, jobs: &[Arc<Job>]) {
        // A file that is no longer checked loses its findings.
        for path in self.published.keys() {
            by_file.entry(path.clone()).or_default();
        }

        for (path, diagnostics) in by_file {
            let document = world.documents.get(&path);
            let version = document.map(|document| document.version);
            let publication =
                Publication { version, text: document.map(|document| document.bytes.clone()), diagnostics };
            if !self.is_news(&path, &publication) {
                continue;
            }
            // An edit may come in at any `await`, and then another round follows.
            if !self.are_current(jobs) {
                return;
            }

            let Some(uri) = world.uri(&path) else { continue };
            let version = if world.client_support.diagnostics.versions { version } else { None };
            self.session.client.publish_diagnostics(uri, publication.diagnostics.clone(), version).await;
            self.published.insert(path, publication);
        }
    }

    async fn tell_status(&mut self, missing: BTreeSet<MissingPackage>, world: &World) {
        let offline = world.workspace.store.is_offline();
        let status = Status { downloading: self.downloads.under_way(), missing, offline };
        if world.client_support.status && self.status.as_ref() != Some(&status) {
            self.status = Some(status.clone());
            self.session.client.send_notification::<Status>(status).await;
        }
    }

    fn are_current(&self, jobs: &[Arc<Job>]) -> bool {
        self.session.state().jobs.values().map(Arc::as_ptr).eq(jobs.iter().map(Arc::as_ptr))
    }

    fn is_news(&self, path: &Path, publication: &Publication) -> bool {
        let nothing = Publication::default();
        let last = self.published.get(path).unwrap_or(&nothing);
        publication.version != last.version || publication.diagnostics != last.diagnostics
    }

    /// Not while the user types, since half-written settings are at fault all the time.
    async fn warn(&mut self, warning: String) {
        let is_typing = self.session.state().last_edit.is_some();
        if is_typing || self.shown_warnings.contains(&warning) {
            return;
        }

        self.session.client.show_message(MessageType::WARNING, format!("pulint: {warning}")).await;
        self.shown_warnings.insert(warning);
    }
}

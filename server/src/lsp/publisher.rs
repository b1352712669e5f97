//! The background task that checks the open projects after each change, and tells the client what is new.

use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashSet;
use tokio::sync::Mutex;
use tokio::task::spawn_blocking;
use tokio::time::{sleep, sleep_until};
use tower_lsp::lsp_types::MessageType;

use super::downloads::Downloads;
use super::job::Job;
use super::publications::{Publications, Update};
use super::round::Round;
use super::session::{Session, on_worker};
use super::status::Status;
use super::typing::PAUSE;
use super::world::World;

/// After this long with no edit, what a draft has left out is checked.
const SHORT_PAUSE: Duration = Duration::from_millis(250);

pub struct Publisher {
    session: Arc<Session>,
    downloads: Arc<Downloads>,
    publications: Publications,
    latest: Round,
    /// Held while drafts are completed. That cannot be stopped, so it must not pile up.
    completing: Arc<Mutex<()>>,
    /// Each warning is shown once.
    shown_warnings: HashSet<String>,
    /// What the client was last told.
    status: Option<Status>,
}

impl Publisher {
    pub fn start(session: Arc<Session>, downloads: Arc<Downloads>) {
        let mut publisher = Self {
            session,
            downloads,
            publications: Publications::default(),
            latest: Round::default(),
            completing: Arc::default(),
            shown_warnings: HashSet::default(),
            status: None,
        };
        tokio::spawn(async move {
            loop {
                publisher.wait_for_news().await;
                publisher.free_large_jobs().await;
                publisher.check_and_publish().await;
                publisher.session.end_round();
            }
        });
    }

    async fn wait_for_news(&self) {
        let has_draft = self.latest.has_draft;
        let pause = self.session.state().typing.as_ref().and_then(|typing| typing.pauses_at);
        tokio::select! {
            biased;
            () = self.session.wait_for_change() => {}
            () = self.complete_drafts(), if has_draft => {}
            // Not before the drafts are complete, so that what has waited comes in its final words.
            () = until(pause), if !has_draft => {}
        }
        self.session.state().typing.take_if(|typing| typing.pauses_at.is_some_and(|pause| pause <= Instant::now()));
    }

    async fn complete_drafts(&self) {
        if self.session.state().last_edit.is_some() {
            sleep(SHORT_PAUSE).await;
        }

        let turn = self.completing.clone().lock_owned().await;
        let jobs = self.session.state().jobs.all();
        let complete = move || {
            for job in jobs.iter().take_while(|job| !job.is_superseded()) {
                job.whole_findings();
            }
            drop(turn);
        };
        let _ = on_worker(complete).await;
    }

    async fn free_large_jobs(&self) {
        let large: Vec<Arc<Job>> =
            self.session.state().jobs.retired.extract_if(.., |job| job.holds_much_memory()).collect();
        if !large.is_empty() {
            let _ = spawn_blocking(move || drop(large)).await;
        }
    }

    async fn check_and_publish(&mut self) {
        let (jobs, unopened, world, typing, is_edit) = {
            let state = self.session.state();
            let unopened = state.surveyed.findings(|manifest| state.jobs.get(manifest).is_none());
            (state.jobs.all(), unopened, state.world.clone(), state.typing.clone(), state.last_edit.is_some())
        };
        let (own_jobs, own_world) = (jobs.clone(), world.clone());
        // Only an edit is in such a hurry that a draft is worth showing.
        let edit = if is_edit { self.publications.only_edit(&world) } else { None };
        let round = on_worker(move || Round::check(&own_jobs, unopened, edit.as_ref(), &own_world)).await;

        if let Some(latest) = &mut self.session.state().typing
            && typing.as_ref().is_some_and(|checked| checked.version == latest.version)
        {
            latest.pauses_at.get_or_insert_with(|| Instant::now() + PAUSE);
        }
        // Whatever supersedes a job is followed by another round.
        let Ok(Some(round)) = round else { return };
        if jobs.iter().any(|job| job.is_superseded()) {
            return;
        }

        self.publications.unsettle(round.files_changed_since(&self.latest), &world);
        self.latest = round;
        let updates = self.publications.updates(&self.latest, typing.as_ref(), &world);
        self.publish(updates, &world).await;
        self.tell_of_schemas(&world).await;
        self.warn(&world).await;
    }

    async fn publish(&mut self, updates: Vec<Update>, world: &World) {
        for update in updates {
            // An edit may come in at any `await`, and then another round follows.
            if !Arc::ptr_eq(&self.session.state().world.documents, &world.documents) {
                return;
            }

            let uri = world.uri(&update.path);
            let version = update.publication.version.filter(|_| world.client_support.diagnostics.versions);
            if let Some((uri, diagnostics)) = uri.zip(self.publications.accept(update)) {
                self.session.client.publish_diagnostics(uri, diagnostics, version).await;
            }
        }
    }

    async fn tell_of_schemas(&mut self, world: &World) {
        let open = &self.latest.open;
        let status = Status {
            downloading: self.downloads.under_way(),
            missing: open.iter().flat_map(|findings| findings.missing_packages.clone()).collect(),
            offline: world.workspace.store.is_offline(),
        };
        if world.client_support.status && self.status.as_ref() != Some(&status) {
            self.status = Some(status.clone());
            self.session.client.send_notification::<Status>(status).await;
        }
        self.downloads.want(open.iter().flat_map(|findings| findings.missing_schemas.clone()).collect());
    }

    /// Not while the user types, since half-written settings are at fault all the time.
    async fn warn(&mut self, world: &World) {
        if self.session.state().last_edit.is_some() {
            return;
        }

        let mut warnings: Vec<_> = self.latest.open.iter().flat_map(|findings| findings.warnings.clone()).collect();
        warnings.extend(world.workspace.store.troubles());
        for warning in warnings {
            if self.shown_warnings.insert(warning.clone()) {
                self.session.client.show_message(MessageType::WARNING, format!("pulint: {warning}")).await;
            }
        }
    }
}

/// With no moment, it waits for ever.
async fn until(moment: Option<Instant>) {
    match moment {
        Some(moment) => sleep_until(moment.into()).await,
        None => std::future::pending().await,
    }
}

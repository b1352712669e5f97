//! What the handlers and the background tasks share.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use tokio::sync::{Notify, Semaphore};
use tokio::task::{spawn_blocking, yield_now};
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::Url;

use super::chosen_stacks::StackWishes;
use super::client_support::ClientSupport;
use super::documents::path_of;
use super::features::FileContext;
use super::job::Job;
use super::state::State;
use super::status::StackChanged;
use super::world::World;
use crate::base::locked;

/// Each takes a thread, and perhaps an analysis of its own.
const MOST_REQUESTS_AT_ONCE: usize = 4;

pub struct Session {
    pub client: Client,
    state: Mutex<State>,
    /// Signalled when a job is new.
    changed: Notify,
    /// Signalled when the projects with no open file may have other findings.
    survey_is_due: Notify,
    round_has_ended: Notify,
    /// For the requests that are being worked on.
    slots: Arc<Semaphore>,
}

/// How much of its project's analysis a request needs.
#[derive(Clone, Copy, PartialEq)]
pub enum Needs {
    /// The stack that it is answered for.
    OneStack,
    AllStacks,
    /// All stacks, but it is not worth hurrying them. If the file is edited first, its answer is empty.
    AllStacksAtPause,
}

impl Session {
    pub fn new(client: Client, state: State) -> Arc<Self> {
        Arc::new(Self {
            client,
            state: Mutex::new(state),
            changed: Notify::new(),
            survey_is_due: Notify::new(),
            round_has_ended: Notify::new(),
            slots: Arc::new(Semaphore::new(MOST_REQUESTS_AT_ONCE)),
        })
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        locked(&self.state)
    }

    pub fn client_support(&self) -> Arc<ClientSupport> {
        self.state().world.client_support.clone()
    }

    /// Changes the state, and has the projects checked again.
    pub fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut self.state());
        self.announce_change();
    }

    /// Has the client told whatever is new.
    pub fn announce_change(&self) {
        self.changed.notify_one();
    }

    pub async fn wait_for_change(&self) {
        self.changed.notified().await;
    }

    /// As [`Self::change`], for what concerns the projects with no open file too.
    pub fn change_workspace(&self, change: impl FnOnce(&mut State)) {
        self.change(change);
        self.ask_for_survey();
    }

    pub fn ask_for_survey(&self) {
        self.survey_is_due.notify_one();
    }

    pub async fn wait_for_survey(&self) {
        self.survey_is_due.notified().await;
    }

    /// Wakes the requests that wait for a pause, and frees the jobs that have been superseded.
    pub fn end_round(&self) {
        self.round_has_ended.notify_waiters();
        let retired = std::mem::take(&mut self.state().jobs.retired);
        if !retired.is_empty() {
            spawn_blocking(move || drop(retired));
        }
    }

    /// Answers a request about a file from its project's current analysis; `None` if it is not Pulumi's.
    pub async fn answer<T: Send + 'static>(
        &self,
        uri: &Url,
        feature: impl FnOnce(&FileContext) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        self.answer_with(Needs::OneStack, uri, feature).await
    }

    pub async fn answer_with<T: Send + 'static>(
        &self,
        needs: Needs,
        uri: &Url,
        feature: impl FnOnce(&FileContext) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(path) = path_of(uri) else { return Ok(None) };
        if needs == Needs::AllStacksAtPause && !self.is_unedited_until_checked(&path).await {
            return Ok(None);
        }

        let Some(job) = self.state().job_for(&path) else { return Ok(None) };
        let wishes = self.state().chosen_stacks.wishes(&job.manifest);
        let world = self.state().world.clone();
        self.work_on_request(move || answer_from(&job, needs, &world, &path, &wishes, feature)).await
    }

    /// Waits until the file's project is checked whole, or its text is another.
    async fn is_unedited_until_checked(&self, path: &Path) -> bool {
        let text = || self.state().world.documents.get(path).map(|document| document.bytes.clone());
        let asked_about = text();
        while text() == asked_about && self.state().awaits_check(path) {
            self.round_has_ended.notified().await;
        }
        text() == asked_about
    }

    /// A request that is cancelled before its turn costs nothing.
    pub async fn work_on_request<T: Send + 'static>(&self, work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
        // The messages that have come already go first, since one of them may cancel it.
        yield_now().await;
        let slot = self.slots.clone().acquire_owned().await;
        on_worker(move || {
            let _held = slot;
            work()
        })
        .await
    }

    /// Tries the missing schemas again, even those that the registry lacked a moment ago.
    pub async fn fetch_schemas(&self) -> Result<()> {
        let store = self.state().world.workspace.store.clone();
        if !store.is_offline() {
            on_worker(move || store.cache.forget_answers()).await?;
        }
        self.change_workspace(State::retry_schemas);
        Ok(())
    }

    pub async fn tell_of_other_stack(&self) {
        self.refresh_hints();
        if self.client_support().status {
            self.client.send_notification::<StackChanged>(StackChanged {}).await;
        }
    }

    /// Tells the client that values which it shows may have changed, though their file has not.
    pub fn refresh_hints(&self) {
        if self.client_support().hint_refresh {
            let client = self.client.clone();
            tokio::spawn(async move { client.inlay_hint_refresh().await });
        }
    }
}

fn answer_from<T>(
    job: &Job,
    needs: Needs,
    world: &World,
    path: &Path,
    wishes: &StackWishes,
    feature: impl FnOnce(&FileContext) -> Option<T>,
) -> Option<T> {
    let mut snapshot = if needs == Needs::OneStack { job.quick_snapshot()? } else { job.whole_snapshot()? };
    let stack = snapshot.stack_for(path, wishes);
    if stack.is_some_and(|stack| !snapshot.checked.stacks.contains(&stack)) {
        snapshot = job.whole_snapshot()?;
    }
    let file = snapshot.checked.project.sources.find(path)?;

    // An edit that was worked out from the wrong text would damage the right one.
    if snapshot.checked.project.sources.iter().any(|(_, source)| world.is_out_of_step(&source.path)) {
        return None;
    }

    let files = world.files();
    let neighbours = world.neighbours(&files);
    let view = snapshot.view(&neighbours, &world.chunks, stack);
    feature(&FileContext { job, world, snapshot, view, file })
}

/// Runs slow work on another thread, so that this one can go on reading messages.
pub async fn on_worker<T: Send + 'static>(work: impl FnOnce() -> T + Send + 'static) -> Result<T> {
    spawn_blocking(work).await.map_err(|_| {
        // Not the panic's message, which may quote a file.
        tracing::error!("a worker panicked");
        Error::internal_error()
    })
}

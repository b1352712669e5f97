//! What the handlers and the background tasks share.

use std::path::Path;
use std::sync::{Arc, Mutex, MutexGuard};

use tokio::sync::Notify;
use tokio::task::spawn_blocking;
use tower_lsp::Client;
use tower_lsp::jsonrpc::{Error, Result};
use tower_lsp::lsp_types::Url;

use super::chosen_stacks::StackWishes;
use super::client_support::ClientSupport;
use super::documents::path_of;
use super::features::FileContext;
use super::job::{Job, JobResult};
use super::state::State;
use super::status::StackChanged;
use super::world::World;
use crate::base::locked;

pub struct Session {
    pub client: Client,
    state: Mutex<State>,
    /// Signalled when a job is new.
    changed: Notify,
    /// Signalled when the projects with no open file may have other findings.
    survey_is_due: Notify,
}

impl Session {
    pub fn new(client: Client, state: State) -> Arc<Self> {
        Arc::new(Self { client, state: Mutex::new(state), changed: Notify::new(), survey_is_due: Notify::new() })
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

    /// Answers a request about a file from its project's current analysis; `None` if it is not Pulumi's.
    pub async fn answer<T: Send + 'static>(
        &self,
        uri: &Url,
        feature: impl FnOnce(&FileContext) -> Option<T> + Send + 'static,
    ) -> Result<Option<T>> {
        let Some(path) = path_of(uri) else { return Ok(None) };
        let Some(job) = self.state().job_for(&path) else { return Ok(None) };
        let wishes = self.state().chosen_stacks.wishes(&job.manifest);
        let world = self.state().world.clone();
        on_worker(move || answer_from(&job, &world, &path, &wishes, feature)).await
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
    world: &World,
    path: &Path,
    wishes: &StackWishes,
    feature: impl FnOnce(&FileContext) -> Option<T>,
) -> Option<T> {
    let JobResult::Checked(snapshot) = job.result() else { return None };
    let file = snapshot.checked.project.sources.find(path)?;

    // An edit that was worked out from the wrong text would damage the right one.
    if snapshot.checked.project.sources.iter().any(|(_, source)| world.is_out_of_step(&source.path)) {
        return None;
    }

    let files = world.files();
    let neighbours = world.neighbours(&files);
    let view = snapshot.view(&neighbours, &world.chunks, snapshot.stack_for(path, wishes));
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

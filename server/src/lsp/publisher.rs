//! The background work: checking projects, publishing their findings, and fetching schemas.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::{Arc, Mutex};
use std::time::Duration;

use foldhash::HashSet;
use tokio::sync::{Notify, oneshot};
use tokio::task::spawn_blocking;
use tower_lsp::Client;
use tower_lsp::lsp_types::{self as lsp, MessageType, notification, request};

use super::convert;
use super::job::Job;
use super::state::State;
use crate::base::locked;
use crate::diagnostics::Diagnostic;
use crate::schema::Unavailable;
use crate::schema::request::PackageRequest;
use crate::workspace::{self, Surroundings};

/// Typing must pause this long before a download, so that no half-typed name is fetched.
const PAUSE: Duration = Duration::from_millis(1500);

pub struct Shared {
    pub client: Client,
    pub state: Mutex<State>,
    /// Signalled when a job is new.
    pub changed: Notify,
    /// The schemas that the latest findings are waiting for.
    wanted: Mutex<Vec<(Arc<Surroundings>, PackageRequest)>>,
    wants_schemas: Notify,
}

/// What one round of checking found.
#[derive(Default)]
struct Round {
    by_file: BTreeMap<PathBuf, Vec<lsp::Diagnostic>>,
    wanted: Vec<(Arc<Surroundings>, PackageRequest)>,
    troubles: Vec<String>,
}

impl Shared {
    pub fn start(client: Client, state: State) -> Arc<Self> {
        let shared = Arc::new(Self {
            client,
            state: Mutex::new(state),
            changed: Notify::new(),
            wanted: Mutex::default(),
            wants_schemas: Notify::new(),
        });
        tokio::spawn(shared.clone().publish());
        tokio::spawn(shared.clone().fetch());
        shared
    }

    /// Changes the state, and has the projects checked again.
    pub fn change(&self, change: impl FnOnce(&mut State)) {
        change(&mut locked(&self.state));
        self.changed.notify_one();
    }

    fn jobs(&self) -> Vec<Arc<Job>> {
        locked(&self.state).jobs.values().cloned().collect()
    }

    async fn publish(self: Arc<Self>) {
        let mut published = BTreeMap::<PathBuf, (Option<i32>, Vec<lsp::Diagnostic>)>::new();
        let mut said = HashSet::default();
        loop {
            self.changed.notified().await;
            let (jobs, world) = (self.jobs(), locked(&self.state).world.clone());
            let checking = jobs.clone();
            let Ok(mut round) = spawn_blocking(move || round(&checking)).await else { continue };
            let is_current = || self.jobs().iter().map(Arc::as_ptr).eq(jobs.iter().map(Arc::as_ptr));
            for path in published.keys() {
                round.by_file.entry(path.clone()).or_default();
            }
            for (path, diagnostics) in round.by_file {
                let news = (world.documents.get(&path).map(|document| document.version), diagnostics);
                let is_needless = published.get(&path).map_or(news == (None, Vec::new()), |old| *old == news);
                if let Some(uri) = world.uri(&path).filter(|_| !is_needless && is_current()) {
                    self.client.publish_diagnostics(uri, news.1.clone(), news.0).await;
                    published.insert(path, news);
                }
            }
            for trouble in round.troubles.into_iter().chain(world.workspace.store.troubles()) {
                if locked(&self.state).last_edit.is_none() && said.insert(trouble.clone()) {
                    self.client.show_message(MessageType::WARNING, format!("pulint: {trouble}")).await;
                }
            }
            if !round.wanted.is_empty() {
                self.wants_schemas.notify_one();
            }
            *locked(&self.wanted) = round.wanted;
            let retired = std::mem::take(&mut locked(&self.state).retired);
            spawn_blocking(move || drop(retired));
        }
    }

    async fn fetch(self: Arc<Self>) {
        loop {
            self.wants_schemas.notified().await;
            while let Some(rest) = self.rest_of_pause() {
                tokio::time::sleep(rest).await;
            }
            for (surroundings, request) in std::mem::take(&mut *locked(&self.wanted)) {
                tokio::spawn(self.clone().download(surroundings, request));
            }
        }
    }

    fn rest_of_pause(&self) -> Option<Duration> {
        PAUSE.checked_sub(locked(&self.state).last_edit?.elapsed())
    }

    async fn download(self: Arc<Self>, surroundings: Arc<Surroundings>, request: PackageRequest) {
        if !locked(&self.state).fetching.insert(request.clone()) {
            return;
        }
        let (done, finished) = oneshot::channel::<()>();
        tokio::spawn(self.clone().show_progress(format!("Fetching the schema of {}", request.name), finished));
        let wanted = request.clone();
        // If it panics, the package stays unchecked and says so.
        let is_answered = spawn_blocking(move || drop(surroundings.resolver.fetch(&wanted))).await.is_ok();
        drop(done);
        self.change(|state| {
            state.fetching.retain(|other| *other != request || !is_answered);
            state.renew(|_| true);
        });
    }

    /// A task of its own, since the client may be slow to answer, or never do so.
    async fn show_progress(self: Arc<Self>, title: String, finished: oneshot::Receiver<()>) {
        static NUMBER: std::sync::atomic::AtomicU32 = std::sync::atomic::AtomicU32::new(0);
        let token = lsp::NumberOrString::String(format!(
            "pulint/{}",
            NUMBER.fetch_add(1, std::sync::atomic::Ordering::Relaxed)
        ));
        let is_supported =
            locked(&self.state).client.window.as_ref().and_then(|window| window.work_done_progress) == Some(true);
        if !is_supported
            || self
                .client
                .send_request::<request::WorkDoneProgressCreate>(lsp::WorkDoneProgressCreateParams {
                    token: token.clone(),
                })
                .await
                .is_err()
        {
            return;
        }
        let report = |progress| {
            self.client.send_notification::<notification::Progress>(lsp::ProgressParams {
                token: token.clone(),
                value: lsp::ProgressParamsValue::WorkDone(progress),
            })
        };
        report(lsp::WorkDoneProgress::Begin(lsp::WorkDoneProgressBegin { title, ..Default::default() })).await;
        let _ = finished.await;
        report(lsp::WorkDoneProgress::End(lsp::WorkDoneProgressEnd::default())).await;
    }
}

fn round(jobs: &[Arc<Job>]) -> Round {
    let (mut round, mut diagnostics) = (Round::default(), Vec::<Diagnostic>::new());
    for job in jobs {
        // A panic in one project must not cost the others their findings.
        match std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| job.snapshot())) {
            Ok(Ok(Some(snapshot))) => {
                let (surroundings, checked) = (&snapshot.surroundings, &snapshot.checked);
                round
                    .by_file
                    .extend(checked.project.sources.iter().map(|(_, source)| (source.path.clone(), Vec::new())));
                diagnostics
                    .extend(checked.verdict.diagnostics.iter().chain(&surroundings.settings.diagnostics).cloned());
                round.troubles.extend(
                    surroundings
                        .baseline
                        .iter()
                        .filter_map(|baseline| baseline.as_ref().err().map(ToString::to_string)),
                );
                if checked.analysis.unchecked() > 0 {
                    let is_pending = |request: &PackageRequest| {
                        crate::schema::Schemas::obtain(&surroundings.resolver, request).outcome.as_ref().err()
                            == Some(&Unavailable::Pending)
                    };
                    round.wanted.extend(
                        workspace::requests(&checked.project)
                            .into_iter()
                            .filter(is_pending)
                            .map(|request| (surroundings.clone(), request)),
                    );
                }
            }
            Ok(Ok(None)) => {}
            Ok(Err(trouble)) => {
                let message = format!("this project is not checked: {trouble}");
                let notice = lsp::Diagnostic {
                    severity: Some(lsp::DiagnosticSeverity::ERROR),
                    source: Some("pulint".into()),
                    message,
                    ..Default::default()
                };
                round.by_file.insert(job.manifest.clone(), vec![notice]);
                round.troubles.push(trouble.to_owned());
            }
            Err(_) => {
                round.troubles.push(format!("a bug in pulint kept {} from being checked", job.manifest.display()))
            }
        }
    }
    crate::diagnostics::sort(&mut diagnostics);
    for (diagnostic, job) in diagnostics.iter().filter_map(|diagnostic| Some((diagnostic, jobs.first()?))) {
        round
            .by_file
            .entry(diagnostic.source().path.clone())
            .or_default()
            .push(convert::diagnostic(&job.world, diagnostic));
    }
    round
}

//! The background task that fetches the schemas which the open projects lack.

use std::collections::BTreeSet;
use std::sync::{Arc, Mutex};
use std::time::{Duration, Instant};

use foldhash::HashSet;
use tokio::sync::Notify;

use super::progress::ProgressNotice;
use super::session::{Session, on_worker};
use super::state::State;
use super::typing::PAUSE;
use crate::base::locked;
use crate::schema::request::PackageRequest;
use crate::workspace::Surroundings;

pub struct Downloads {
    session: Arc<Session>,
    /// The schemas that the latest findings are waiting for.
    wanted: Mutex<Vec<MissingSchema>>,
    is_wanted: Notify,
    under_way: Mutex<HashSet<PackageRequest>>,
    given_up: Mutex<HashSet<PackageRequest>>,
}

#[derive(Clone)]
pub struct MissingSchema {
    /// Those of the project that needs it.
    pub surroundings: Arc<Surroundings>,
    pub request: PackageRequest,
}

impl Downloads {
    pub fn start(session: Arc<Session>) -> Arc<Self> {
        let downloads = Arc::new(Self {
            session,
            wanted: Mutex::default(),
            is_wanted: Notify::new(),
            under_way: Mutex::default(),
            given_up: Mutex::default(),
        });
        tokio::spawn(downloads.clone().run());
        downloads
    }

    /// Replaces what was wanted before, so a name that has been typed over is forgotten.
    pub fn want(&self, schemas: Vec<MissingSchema>) {
        if !schemas.is_empty() {
            self.is_wanted.notify_one();
        }
        *locked(&self.wanted) = schemas;
    }

    /// The names of the packages that are being downloaded.
    pub fn under_way(&self) -> BTreeSet<String> {
        locked(&self.under_way).iter().map(|request| request.name.clone()).collect()
    }

    async fn run(self: Arc<Self>) {
        loop {
            self.is_wanted.notified().await;
            while let Some(rest) = self.rest_of_pause() {
                tokio::time::sleep(rest).await;
            }

            let wanted = std::mem::take(&mut *locked(&self.wanted));
            for schema in wanted {
                tokio::spawn(self.clone().download(schema));
            }
        }
    }

    /// Typing must pause before a download, so that no half-typed name is fetched.
    fn rest_of_pause(&self) -> Option<Duration> {
        PAUSE.checked_sub(self.session.state().last_edit?.elapsed())
    }

    async fn download(self: Arc<Self>, schema: MissingSchema) {
        let request = schema.request.clone();
        let is_new = !locked(&self.given_up).contains(&request) && locked(&self.under_way).insert(request.clone());
        if !is_new {
            return;
        }

        // So that the status tells of it.
        self.session.announce_change();

        let started = Instant::now();
        let notice = ProgressNotice::show(&self.session, format!("Fetching the schema of {}", request.name));
        let fetched = on_worker(move || drop(schema.surroundings.resolver.fetch(&schema.request))).await;
        drop(notice);
        tracing::debug!(elapsed = ?started.elapsed(), "the fetch of a schema ended");

        // One that panicked is not tried again: the package stays unchecked, and says so.
        if fetched.is_err() {
            locked(&self.given_up).insert(request.clone());
        }
        locked(&self.under_way).remove(&request);
        self.session.change(State::renew_all_jobs);
        self.session.ask_for_survey();
    }
}

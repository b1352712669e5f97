//! The background task that checks the projects with no open file, one at a time. It downloads nothing, and keeps
//! only their findings.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use tower_lsp::lsp_types::Diagnostic;

use super::job::Job;
use super::round::{ByFile, Round};
use super::session::{Session, on_worker};
use super::world::World;
use crate::workspace;

/// How long a burst of changes is given to end, and how often findings are sent during a long survey.
const BREATH: Duration = Duration::from_millis(250);

/// What the last survey found, by manifest.
#[derive(Default)]
pub struct Surveyed(BTreeMap<PathBuf, ByFile>);

impl Surveyed {
    pub fn forget(&mut self, manifest: &Path) {
        self.0.remove(manifest);
    }

    /// Adds the findings of the files that the open projects say nothing of.
    pub fn add_to(&self, by_file: &mut ByFile, world: &World) {
        let open: BTreeSet<_> = world.open_projects().collect();
        let mut added = BTreeMap::<&PathBuf, Vec<Diagnostic>>::new();
        for (path, diagnostics) in
            self.0.iter().filter(|(manifest, _)| !open.contains(manifest)).flat_map(|(_, all)| all)
        {
            if !by_file.contains_key(path) && !world.documents.contains_key(path) {
                added.entry(path).or_default().extend_from_slice(diagnostics);
            }
        }

        for (path, mut diagnostics) in added {
            // Projects share components and settings.
            diagnostics
                .sort_by(|left, right| (left.range.start, &left.message).cmp(&(right.range.start, &right.message)));
            diagnostics.dedup();
            by_file.insert(path.clone(), diagnostics);
        }
    }
}

pub fn start(session: Arc<Session>) {
    tokio::spawn(async move {
        loop {
            session.wait_for_survey().await;
            tokio::time::sleep(BREATH).await;
            survey(&session).await;
        }
    });
}

async fn survey(session: &Session) {
    give_way(session).await;
    let world = session.state().world_apart();
    let mut announced = Instant::now();

    for manifest in find_projects(session).await {
        give_way(session).await;
        if !session.state().settings.check_workspace {
            break;
        }
        if session.state().jobs.contains_key(&manifest) {
            continue;
        }

        // What is read and parsed goes with the job.
        let job = Job::new(&manifest, &World { disk: Arc::default(), chunks: Arc::default(), ..world.clone() });
        let Ok(found) = on_worker(move || Round::check_unopened(&job)).await else { continue };
        session.state().surveyed.0.insert(manifest, found);

        if announced.elapsed() > BREATH {
            session.announce_change();
            announced = Instant::now();
        }
    }
    session.announce_change();
}

/// Forgets the projects that are gone, and gives those first of which nothing is known.
async fn find_projects(session: &Session) -> Vec<PathBuf> {
    let is_wanted = session.state().settings.check_workspace;
    let folders = if is_wanted { session.state().folders.clone() } else { Vec::new() };
    let search =
        move || folders.iter().flat_map(|folder| workspace::manifests_below(folder, &mut Vec::new())).collect();
    let manifests: BTreeSet<PathBuf> = on_worker(search).await.unwrap_or_default();

    let known = &mut session.state().surveyed.0;
    known.retain(|manifest, _| manifests.contains(manifest));
    let mut manifests = Vec::from_iter(manifests);
    manifests.sort_by_key(|manifest| known.contains_key(manifest));
    manifests
}

/// Waits until the open projects are checked and the typing has paused.
async fn give_way(session: &Session) {
    while session.state().is_busy() {
        tokio::time::sleep(BREATH).await;
    }
}

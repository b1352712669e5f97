//! The background task that checks the projects with no open file, one at a time. It downloads nothing, and keeps
//! only their findings and what it read for them.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::cached_disk::CachedDisk;
use super::findings::Findings;
use super::job::Job;
use super::session::{Session, on_worker};
use super::world::World;
use crate::workspace;

/// How long a burst of changes is given to end, and how often findings are sent during a long survey.
const BREATH: Duration = Duration::from_millis(250);

/// What the surveys have found.
#[derive(Default)]
pub struct Surveyed {
    by_manifest: BTreeMap<PathBuf, SurveyedProject>,
    /// Counts the changes to what all projects share, such as settings and schemas.
    era: u64,
}

#[derive(Clone)]
struct SurveyedProject {
    findings: Arc<Findings>,
    era: u64,
    /// What was read for it. `None` if it depends on more: on the editor's text, or on other projects.
    disk: Option<Arc<CachedDisk>>,
}

impl Surveyed {
    pub fn forget(&mut self, manifest: &Path) {
        self.by_manifest.remove(manifest);
    }

    /// Has the next survey check every project again.
    pub fn doubt_all(&mut self) {
        self.era += 1;
    }

    pub fn findings(&self, is_wanted: impl Fn(&Path) -> bool) -> Vec<Arc<Findings>> {
        let wanted = self.by_manifest.iter().filter(|(manifest, _)| is_wanted(manifest));
        wanted.map(|(_, project)| project.findings.clone()).collect()
    }
}

impl SurveyedProject {
    /// What is parsed goes with the job.
    fn check(manifest: &Path, world: World, era: u64) -> Self {
        let job = Job::new(manifest, &World { disk: Arc::default(), chunks: Arc::default(), ..world });
        let findings = job.whole_findings().clone();

        let reads_editor = findings.by_file.keys().any(|path| job.world.documents.contains_key(path));
        let disk = if reads_editor || job.has_stack_reference() { None } else { Some(job.world.disk.clone()) };
        Self { findings, era, disk }
    }

    fn still_holds(&self, era: u64) -> bool {
        self.era == era && self.disk.as_ref().is_some_and(|disk| disk.is_current())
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
    let era = session.state().surveyed.era;
    let mut announced = Instant::now();

    for manifest in find_projects(session).await {
        give_way(session).await;
        if !session.state().settings.check_workspace {
            break;
        }
        if session.state().jobs.get(&manifest).is_some() {
            continue;
        }

        let known = session.state().surveyed.by_manifest.get(&manifest).cloned();
        let (own_manifest, world) = (manifest.clone(), world.clone());
        let check = move || {
            let known = known.filter(|known| known.still_holds(era));
            known.unwrap_or_else(|| SurveyedProject::check(&own_manifest, world, era))
        };
        let Ok(project) = on_worker(check).await else { continue };
        session.state().surveyed.by_manifest.insert(manifest, project);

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

    let known = &mut session.state().surveyed.by_manifest;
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

//! One round of checking: what all the projects have to tell at one moment.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::draft::Edit;
use super::findings::{Findings, InFile};
use super::job::Job;
use super::world::World;

#[derive(Default)]
pub struct Round {
    /// Of the projects and settings that are open.
    pub open: Vec<Arc<Findings>>,
    unopened: Vec<Arc<Findings>>,
    /// Whether some project has yet to be checked whole.
    pub has_draft: bool,
}

impl Round {
    /// Blocks until every job has findings, if only a draft's. `None` if one of them is superseded first.
    pub fn check(jobs: &[Arc<Job>], unopened: Vec<Arc<Findings>>, edit: Option<&Edit>, world: &World) -> Option<Self> {
        let mut open = vec![Arc::new(Findings::of_open_settings(world))];
        let mut has_draft = false;
        for job in jobs {
            if job.is_superseded() {
                return None;
            }
            let draft = job.draft(edit);
            has_draft |= draft.is_some();
            open.push(draft.unwrap_or_else(|| job.whole_findings()).clone());
        }
        Some(Self { open, unopened, has_draft })
    }

    /// The files of the projects that have come, gone or been checked again.
    pub fn files_changed_since(&self, earlier: &Self) -> Vec<PathBuf> {
        let (now, then) = (self.addresses(), earlier.addresses());
        let is_in_both =
            |findings: &Arc<Findings>| [&now, &then].iter().all(|all| all.contains(&Arc::as_ptr(findings)));
        let changed = self.all().chain(earlier.all()).filter(|findings| !is_in_both(findings));
        changed.flat_map(|findings| findings.by_file.keys().cloned()).collect()
    }

    fn all(&self) -> impl Iterator<Item = &Arc<Findings>> {
        self.open.iter().chain(&self.unopened)
    }

    fn addresses(&self) -> HashSet<*const Findings> {
        self.all().map(Arc::as_ptr).collect()
    }

    /// What is to be shown in each of these files.
    pub fn in_files(&self, paths: &BTreeSet<PathBuf>, world: &World) -> BTreeMap<PathBuf, InFile> {
        let (open, unopened) = (parts_by_file(&self.open, paths), parts_by_file(&self.unopened, paths));
        let in_file = |path: &PathBuf| {
            let Some(document) = world.documents.get(path) else {
                return InFile::merge(if open[path].is_empty() { &unopened[path] } else { &open[path] });
            };
            match &document.out_of_step {
                // Findings would be about some other text.
                Some(cause) if !document.manifests.is_empty() || !open[path].is_empty() => {
                    InFile::notice(format!("this file is not checked until you save or reopen it: {cause}"))
                }
                _ => InFile::merge(&open[path]),
            }
        };
        paths.iter().map(|path| (path.clone(), in_file(path))).collect()
    }
}

fn parts_by_file<'a>(all: &'a [Arc<Findings>], paths: &'a BTreeSet<PathBuf>) -> HashMap<&'a PathBuf, Vec<&'a InFile>> {
    let mut parts: HashMap<_, _> = paths.iter().map(|path| (path, Vec::new())).collect();
    for (path, in_file) in all.iter().flat_map(|findings| &findings.by_file) {
        if let Some(of_file) = parts.get_mut(path) {
            of_file.push(in_file);
        }
    }
    parts
}

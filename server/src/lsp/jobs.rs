//! The current job of each project that has a file open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use super::chosen_stacks::ChosenStacks;
use super::job::Job;
use super::world::World;

#[derive(Default)]
pub struct Jobs {
    by_manifest: BTreeMap<PathBuf, Arc<Job>>,
    /// Freeing an analysis takes a third as long as making it, so it waits until the new findings are out.
    pub retired: Vec<Arc<Job>>,
}

impl Jobs {
    pub fn get(&self, manifest: &Path) -> Option<&Arc<Job>> {
        self.by_manifest.get(manifest)
    }

    pub fn all(&self) -> Vec<Arc<Job>> {
        self.by_manifest.values().cloned().collect()
    }

    pub fn are_pending(&self) -> bool {
        self.by_manifest.values().any(|job| job.is_pending())
    }

    /// Starts a job for each project that has been opened or is affected, and ends those of the closed ones.
    pub fn renew(&mut self, world: &World, stacks: &mut ChosenStacks, is_affected: impl Fn(&Job) -> bool) {
        let mut unserved: HashSet<&PathBuf> = world.open_projects().collect();
        let ends = |manifest: &PathBuf, job: &mut Arc<Job>| is_affected(job) || !unserved.remove(manifest);
        let ended: BTreeMap<PathBuf, Arc<Job>> = self.by_manifest.extract_if(.., ends).collect();

        for manifest in unserved {
            let job = match ended.get(manifest) {
                Some(before) => before.successor(world, stacks.wishes(manifest)),
                None => Job::new(manifest, world),
            };
            self.by_manifest.insert(manifest.clone(), Arc::new(job));
        }
        for job in ended.into_values() {
            job.supersede();
            if job.snapshots().next().is_some() {
                self.retired.push(job);
            }
        }
    }
}

//! The projects of a run, and what lies around each: its settings, baseline, lock and vendored schemas.

pub mod baseline;
pub mod coverage;
pub mod discover;
mod house_rules;
mod links;
pub mod neighbours;
mod packages;
mod parallel;
mod paths;
pub mod settings;
mod surroundings;

use std::collections::{BTreeMap, BTreeSet};
use std::path::Path;
use std::sync::{Arc, Mutex};

pub use discover::manifests_below;
pub use neighbours::Neighbours;
pub use packages::{prefetch, requests};
pub use parallel::in_parallel;
pub use paths::{PathError, absolute};
use surroundings::Places;
pub use surroundings::{Surroundings, SurroundingsError, settings_around};

use crate::base::locked;
use crate::files::Files;
use crate::store::{Scope, Store};

pub struct Workspace {
    pub store: Arc<Store>,
    /// What each resolver's scope starts from.
    scope: Scope,
    reads_locks: bool,
    opened: Mutex<BTreeMap<Places, Opened>>,
    /// The places of the run's own projects. The others are only referred to.
    in_run: Mutex<BTreeSet<Places>>,
}

/// Every project that lies in the same places gets the same answer.
type Opened = Result<Arc<Surroundings>, Arc<SurroundingsError>>;

impl Workspace {
    pub fn new(store: Arc<Store>, scope: Scope) -> Self {
        Self { store, scope, reads_locks: true, opened: Mutex::default(), in_run: Mutex::default() }
    }

    /// For choosing versions anew.
    pub fn without_locks(self) -> Self {
        Self { reads_locks: false, ..self }
    }

    /// What applies to a project in `folder`.
    pub fn surroundings(&self, folder: &Path, files: &dyn Files) -> Opened {
        let places = Places::around(folder, files);
        locked(&self.in_run).insert(places.clone());
        self.open(places, files)
    }

    /// As [`Self::surroundings`], for a project that is only referred to. Faults there are not this run's to report.
    pub fn surroundings_of_neighbour(&self, folder: &Path, files: &dyn Files) -> Opened {
        self.open(Places::around(folder, files), files)
    }

    fn open(&self, places: Places, files: &dyn Files) -> Opened {
        let mut opened = locked(&self.opened);
        if let Some(known) = opened.get(&places) {
            return known.clone();
        }

        let surroundings = Surroundings::open(places.clone(), self, files).map(Arc::new).map_err(Arc::new);
        opened.insert(places, surroundings.clone());
        surroundings
    }

    /// Those that have been asked for so far, and could be opened.
    pub fn all_surroundings(&self) -> Vec<Arc<Surroundings>> {
        let opened = locked(&self.opened);
        locked(&self.in_run).iter().filter_map(|places| opened.get(places)?.clone().ok()).collect()
    }
}

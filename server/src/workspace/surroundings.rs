//! The settings, baseline, lock and vendored schemas that apply to a project.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use tracing::info;

use super::Workspace;
use super::baseline::{Baseline, BaselineError};
use super::settings::{SETTINGS_FILE, Settings, SettingsError};
use crate::diagnostics::Policy;
use crate::files::Files;
use crate::store::lock::{LOCK_FILE, Lock, LockError};
use crate::store::{Resolver, Scope, VENDOR_FOLDER};

/// Several projects may share these.
pub struct Surroundings {
    pub places: Places,
    pub settings: Settings,
    pub resolver: Resolver,
    /// The one that the settings name. A run that is given another does not need it to be usable.
    pub baseline: Option<Result<Baseline, Arc<BaselineError>>>,
}

/// The nearest of each at or above a project, within its repository.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
pub struct Places {
    pub settings: Option<PathBuf>,
    pub lock: Option<PathBuf>,
    pub vendor: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum SurroundingsError {
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Lock(#[from] LockError),
}

impl Surroundings {
    pub(super) fn open(places: Places, workspace: &Workspace, files: &dyn Files) -> Result<Self, SurroundingsError> {
        let store = &workspace.store;
        for path in places.settings.iter().chain(&places.lock) {
            store.watch(path);
        }

        let mut settings = Settings::default();
        if let Some(path) = &places.settings {
            info!(?path, "reading the settings");
            settings = Settings::read(path, files)?;
        }

        let resolver = Resolver::new(store.clone(), schema_scope(&places, &settings, workspace)?);

        let mut baseline = None;
        if let Some(path) = &settings.baseline {
            store.watch(path);
            baseline = Some(Baseline::read(path).map_err(Arc::new));
        }

        Ok(Self { places, settings, resolver, baseline })
    }

    /// The baseline that the settings name, if it could be read.
    pub fn usable_baseline(&self) -> Option<&Baseline> {
        self.baseline.as_ref()?.as_ref().ok()
    }

    /// What was asked for, with the levels that the settings give.
    pub fn policy(&self, asked: &Policy) -> Policy {
        Policy { levels: self.settings.levels.clone(), ..asked.clone() }
    }
}

fn schema_scope(places: &Places, settings: &Settings, workspace: &Workspace) -> Result<Scope, SurroundingsError> {
    let mut lock = Lock::default();
    if let Some(path) = &places.lock
        && workspace.reads_locks
    {
        info!(?path, "reading the lock");
        lock = Lock::load(path)?;
    }

    let mut folders = settings.schema_folders.clone();
    // Vendored schemas hold a version as a lock does, so choosing anew passes over them if it can download.
    if let Some(path) = &places.vendor
        && (workspace.reads_locks || workspace.store.is_offline())
    {
        info!(?path, "using vendored schemas");
        folders.push(path.clone());
    }

    Ok(Scope { folders, lock, ..workspace.scope.clone() })
}

impl Places {
    pub(super) fn around(folder: &Path, files: &dyn Files) -> Self {
        let top = files.repository_root(folder);
        let is_inside = |above: &&Path| top.as_ref().is_none_or(|top| above.starts_with(top));
        let nearest = |name: &str| {
            let mut candidates = folder.ancestors().take_while(is_inside).map(|above| above.join(name));
            candidates.find(|path| files.kind(path).is_some())
        };
        Self { settings: nearest(SETTINGS_FILE), lock: nearest(LOCK_FILE), vendor: nearest(VENDOR_FOLDER) }
    }
}

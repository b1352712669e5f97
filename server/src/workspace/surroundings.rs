//! The settings, baseline, lock and vendored schemas that apply to a project.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tracing::info;

use super::Workspace;
use super::baseline::{Baseline, BaselineError};
use super::settings::{SETTINGS_FILE, Settings, SettingsError};
use crate::diagnostics::{Diagnostic, Policy, Topic};
use crate::files::{self, Disk, FileKind, Files};
use crate::store::lock::{LOCK_FILE, Lock, LockError};
use crate::store::{Resolver, Scope, VENDOR_FOLDER};

/// The folder that the vendor folder lies in.
const VENDOR_HOLDER: &str = ".pulint";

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
    /// The top of the repository, if there are any of those for it to bound.
    top: Option<PathBuf>,
}

#[derive(Debug, thiserror::Error)]
pub enum SurroundingsError {
    #[error(transparent)]
    Settings(#[from] SettingsError),
    #[error(transparent)]
    Lock(#[from] LockError),
    #[error("{path}: it is a link that cannot be followed: {cause}")]
    BrokenLink { path: PathBuf, cause: io::Error },
    #[error("{0}: it is a link, and what it leads to is not read, since it lies outside the repository")]
    LinkLeadsOutside(PathBuf),
}

impl Surroundings {
    pub(super) fn open(places: Places, workspace: &Workspace, files: &dyn Files) -> Result<Self, SurroundingsError> {
        let store = &workspace.store;
        for path in places.settings.iter().chain(&places.lock) {
            store.watch(path);
        }

        places.check_links()?;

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

    /// What was asked for, with the levels and the house rules that the settings give.
    pub fn policy(&self, asked: &Policy) -> Policy {
        Policy { levels: self.settings.levels.clone(), house_rules: self.settings.house_rules.clone(), ..asked.clone() }
    }

    /// The findings about the settings themselves, as far as they are wanted.
    pub fn diagnostics(&self, asked: &Policy) -> Vec<Diagnostic> {
        self.policy(asked).apply_to_all(self.settings.diagnostics(&self.resolver))
    }

    /// Those of them that a dry run tells, since a faulty house rule is not applied to it.
    pub fn house_faults(&self) -> Vec<Diagnostic> {
        let mut diagnostics = self.diagnostics(&Policy::default());
        diagnostics.retain(|each| each.finding.rule.topic == Topic::FaultyHouseRule);
        diagnostics
    }
}

/// The settings that apply in `folder`, for a command that needs no schemas.
pub fn settings_around(folder: &Path, files: &dyn Files) -> Result<Settings, SurroundingsError> {
    let places = Places::around(folder, files);
    let Some(path) = &places.settings else { return Ok(Settings::default()) };
    places.check_link(path)?;
    Ok(Settings::read(path, files)?)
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
            // A link counts wherever it leads, so that a bad one is reported.
            candidates.find(|path| files.is_present(path))
        };

        let mut vendor = nearest(VENDOR_FOLDER);
        if let Some(holder) = nearest(VENDOR_HOLDER)
            && holder.is_symlink()
            && vendor.as_ref().is_none_or(|vendor| holder.starts_with(files::parent(files::parent(vendor))))
        {
            vendor = Some(files::parent(&holder).join(VENDOR_FOLDER));
        }

        let unbounded = Self { settings: nearest(SETTINGS_FILE), lock: nearest(LOCK_FILE), vendor, top: None };
        if unbounded.all().next().is_none() {
            return unbounded;
        }
        Self { top, ..unbounded }
    }

    fn all(&self) -> impl Iterator<Item = &PathBuf> {
        self.settings.iter().chain(&self.lock).chain(&self.vendor)
    }

    fn check_links(&self) -> Result<(), SurroundingsError> {
        if let Some(vendor) = &self.vendor {
            self.check_link(files::parent(vendor))?;
        }
        for path in self.all() {
            self.check_link(path)?;
        }

        let mut folders = Vec::from_iter(self.vendor.clone());
        while let Some(folder) = folders.pop() {
            for (name, kind) in Disk.list(&folder).iter() {
                match kind {
                    FileKind::Folder => folders.push(folder.join(name)),
                    FileKind::File => self.check_link(&folder.join(name))?,
                }
            }
        }
        Ok(())
    }

    fn check_link(&self, path: &Path) -> Result<(), SurroundingsError> {
        if !path.is_symlink() {
            return Ok(());
        }

        let target =
            path.canonicalize().map_err(|cause| SurroundingsError::BrokenLink { path: path.to_owned(), cause })?;
        let top = self.top.as_ref().and_then(|top| Disk.real_path(top));
        if top.is_some_and(|top| !files::lies_within(&top, &target, &Disk)) {
            return Err(SurroundingsError::LinkLeadsOutside(path.to_owned()));
        }
        Ok(())
    }
}

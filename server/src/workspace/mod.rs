//! What lies around a project: its settings, its lock and its vendored schemas.

pub mod baseline;
pub mod settings;

use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use foldhash::{HashMap, HashSet};

use crate::base::locked;
use crate::diagnostics::{Diagnostic, Policy};
use crate::files::{self, Disk, Files};
use crate::program::{Project, locate};
use crate::schema::request::PackageRequest;
use crate::schema::token;
use crate::store::lock::{LOCK_FILE, Lock};
use crate::store::{Resolver, Scope, Store, VENDOR_FOLDER};
use crate::workspace::baseline::Baseline;
use crate::workspace::settings::{SETTINGS_FILE, Settings};

pub struct Workspace {
    pub store: Arc<Store>,
    /// What each resolver's scope starts from.
    scope: Scope,
    reads_locks: bool,
    all_surroundings: Mutex<HashMap<Places, Result<Arc<Surroundings>, String>>>,
}

#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Places {
    pub settings: Option<PathBuf>,
    pub lock: Option<PathBuf>,
    pub vendor: Option<PathBuf>,
}

/// The surroundings that several projects share.
pub struct Surroundings {
    pub places: Places,
    pub settings: Settings,
    pub resolver: Resolver,
    /// The one that the settings name.
    pub baseline: Option<Result<Baseline, String>>,
}

impl Workspace {
    pub fn new(store: Arc<Store>, scope: Scope) -> Self {
        Self { store, scope, reads_locks: true, all_surroundings: Mutex::default() }
    }

    /// For choosing versions anew.
    pub fn without_locks(self) -> Self {
        Self { reads_locks: false, ..self }
    }

    pub fn surroundings(&self, folder: &Path, files: &dyn Files) -> Result<Arc<Surroundings>, String> {
        let top = files.repository_root(folder);
        let find = |name: &str| {
            let inside = folder.ancestors().take_while(|above| top.as_ref().is_none_or(|top| above.starts_with(top)));
            inside.map(|above| above.join(name)).find(|path| files.kind(path).is_some())
        };
        let places = Places { settings: find(SETTINGS_FILE), lock: find(LOCK_FILE), vendor: find(VENDOR_FOLDER) };
        locked(&self.all_surroundings).entry(places.clone()).or_insert_with(|| self.open(places, files)).clone()
    }

    fn open(&self, places: Places, files: &dyn Files) -> Result<Arc<Surroundings>, String> {
        places.settings.iter().chain(&places.lock).for_each(|path| self.store.watch(path));
        let settings =
            places.settings.as_ref().map(|path| Settings::read(path, files)).transpose()?.unwrap_or_default();
        let lock = places.lock.as_deref().filter(|_| self.reads_locks).map(Lock::read).transpose()?.unwrap_or_default();
        let folders = settings
            .schema_folders
            .iter()
            .chain(places.vendor.iter().filter(|_| self.reads_locks || self.store.is_offline()))
            .cloned()
            .collect();
        let resolver = Resolver::new(self.store.clone(), Scope { folders, lock, ..self.scope.clone() });
        let baseline = settings.baseline.as_deref().inspect(|path| self.store.watch(path)).map(Baseline::read);
        Ok(Arc::new(Surroundings { places, settings, resolver, baseline }))
    }

    pub fn all_surroundings(&self) -> Vec<Arc<Surroundings>> {
        locked(&self.all_surroundings).values().flatten().cloned().collect()
    }
}

impl Surroundings {
    /// Takes out the findings in excluded files and those in a baseline, and says how many the baseline had.
    pub fn sift(&self, diagnostics: &mut Vec<Diagnostic>, baseline: Option<&Baseline>) -> usize {
        diagnostics.retain(|each| !self.settings.excludes(&each.source().path));
        baseline.map_or(0, |baseline| baseline.filter(diagnostics))
    }

    pub fn policy(&self, asked: &Policy) -> Policy {
        Policy { levels: self.settings.levels.clone(), ..asked.clone() }
    }
}

/// The packages that a project needs from the store, each once.
pub fn requests(project: &Project) -> Vec<PackageRequest> {
    let (mut seen, mut requests) = (HashSet::default(), Vec::new());
    for template in project.templates() {
        for node in template.token_uses().filter(|node| token::is_well_formed(&node.token.text)) {
            let used = template.package_for(node);
            let wanted = used.plugin.is_none().then_some(used.request).into_iter().chain(used.extensions);
            requests.extend(wanted.filter(|request| request.name != "pulumi" && seen.insert(request.clone())));
        }
    }
    requests
}

/// Downloads side by side whatever is not at hand.
pub fn prefetch(wanted: Vec<(&Resolver, PackageRequest)>) {
    const AT_ONCE: usize = 6;
    let mut seen = HashSet::default();
    let distinct: Vec<_> = wanted
        .into_iter()
        .filter(|(resolver, request)| seen.insert((std::ptr::from_ref(*resolver), request.clone())))
        .collect();
    let workers = distinct.len().min(AT_ONCE);
    let queue = Mutex::new(distinct);
    let work =
        || std::iter::from_fn(|| locked(&queue).pop()).for_each(|(resolver, request)| drop(resolver.fetch(&request)));
    std::thread::scope(|scope| {
        for _ in 1..workers {
            // With no room for another thread, those that there are do the work.
            let _ = std::thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
}

/// The project and plugin files at or below a folder, but for those that git ignores.
pub fn manifests_below(folder: &Path, troubles: &mut Vec<String>) -> Vec<PathBuf> {
    let mut walker = ignore::WalkBuilder::new(folder);
    // A user's global ignore file would make a laptop and CI disagree.
    walker.hidden(false).ignore(false).git_global(false).require_git(Disk.repository_root(folder).is_some());
    walker.filter_entry(|entry| !matches!(files::file_name(entry.path()), ".git" | "node_modules"));
    let mut manifests = Vec::new();
    for entry in walker.build() {
        match entry {
            Ok(entry) if files::file_name(entry.path()) == locate::PLUGIN_FILE => manifests.push(entry.into_path()),
            Ok(entry) if locate::is_manifest(files::file_name(entry.path())) => {
                manifests.push(
                    locate::project_file_in(files::parent(entry.path()), &Disk).unwrap_or_else(|| entry.into_path()),
                );
            }
            Err(error) if error.io_error().is_some() => troubles.push(format!("cannot search a folder: {error}")),
            _ => {}
        }
    }
    manifests
}

//! Chooses a version for each request, and the first place that has it.

mod at_hand;
mod choose;
mod locate;
mod locking;
mod wished;

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;
use semver::Version;
use tracing::field::display;

use super::lock::Lock;
use super::once_map::OnceMap;
use super::{Located, SchemaFile, Store};
use crate::base::locked;
use crate::schema::request::{PackageRequest, is_package_name};
use crate::schema::{Binding, Choice, Package, SchemaAtHand, SchemaSource, Schemas, Unavailable, is_compatible};

/// The store, as the projects under one lock and one settings file see it.
pub struct Resolver {
    store: Arc<Store>,
    scope: Scope,
    bindings: Mutex<HashMap<PackageRequest, Arc<Binding>>>,
    /// The answers of [`Schemas::at_hand`], by its arguments.
    referred_to: OnceMap<(String, Option<Version>), Option<Arc<Package>>>,
    /// The answers of [`Schemas::before`], by the request and the version that it has got.
    predecessors: OnceMap<(PackageRequest, Version), Option<Arc<Binding>>>,
}

/// What a repository adds to the store's options.
#[derive(Clone, Default)]
pub struct Scope {
    pub folders: Vec<PathBuf>,
    pub lock: Lock,
    /// Answer [`Unavailable::Pending`] in place of waiting for the network; [`Resolver::fetch`] does the waiting.
    pub defers: bool,
    /// Pulumi's copy of a schema may differ from the registry's, so it is a poor one to lock.
    pub shuns_pulumi_cache: bool,
    /// Whether a wish is only for the programs that pin no version, as the lock's default is.
    pub keeps_pins: bool,
}

/// What to do when a schema needs the network or a plugin.
#[derive(Clone, Copy)]
enum Patience {
    Wait,
    /// Answer [`Unavailable::Pending`].
    Defer,
}

type LocatedResult = Result<Located, Unavailable>;

impl Schemas for Resolver {
    fn obtain(&self, request: &PackageRequest) -> Arc<Binding> {
        if let Some(known) = locked(&self.bindings).get(request) {
            return known.clone();
        }

        let patience = if self.scope.defers { Patience::Defer } else { Patience::Wait };
        let binding = self.bind(request, patience);
        locked(&self.bindings).entry(request.clone()).or_insert(binding).clone()
    }

    fn at_hand(&self, name: &str, like: Option<&Version>) -> Option<Arc<Package>> {
        self.referred_to.get_or_compute((name.to_owned(), like.cloned()), || {
            let fits = |version: &Version| like.is_none_or(|like| like.major == version.major);
            let request = self.with_locked_publisher(&PackageRequest::named(name));
            if let Some(locked) = self.locked_version(&request)
                && fits(locked)
                && let Some(located) = self.newest_at_hand(&request, |version| version == locked)
            {
                return Some(located.package);
            }
            Some(self.newest_at_hand(&request, fits)?.package)
        })
    }

    fn before(&self, binding: &Binding) -> Option<Arc<Binding>> {
        let version = binding.package()?.version.as_ref().filter(|_| binding.request.is_published())?;
        let request = &binding.request;
        self.predecessors.get_or_compute((request.clone(), version.clone()), || {
            let is_older = |other: &Version| other < version && !is_compatible(other, version);
            let located = self.newest_at_hand(&self.with_locked_publisher(request), is_older)?;
            Some(new_binding(request, Choice::Newest, Ok(located)))
        })
    }

    fn names_at_hand(&self) -> Vec<String> {
        let mut names: Vec<String> = self.everything_at_hand().into_iter().map(|file| file.name).collect();
        names.sort();
        names.dedup();
        names
    }

    fn inventory(&self) -> Vec<SchemaAtHand> {
        let listed = |file: SchemaFile| {
            let is_indexed = file.found_in == SchemaSource::Cache || self.store.cache.has_index_of(&file.path);
            let bytes_to_index = if is_indexed { 0 } else { file.path.metadata().map_or(0, |found| found.len()) };
            SchemaAtHand { name: file.name, version: file.version, bytes_to_index }
        };
        self.everything_at_hand().into_iter().map(listed).collect()
    }
}

impl Resolver {
    pub fn new(store: Arc<Store>, scope: Scope) -> Self {
        Self {
            store,
            scope,
            bindings: Mutex::default(),
            referred_to: OnceMap::default(),
            predecessors: OnceMap::default(),
        }
    }

    /// Obtains a package, waiting for the network if need be.
    pub fn fetch(&self, request: &PackageRequest) -> Arc<Binding> {
        let binding = self.bind(request, Patience::Wait);
        locked(&self.bindings).insert(request.clone(), binding.clone());
        self.referred_to.forget(|(name, _)| *name == request.name);
        binding
    }

    /// Every schema that needs no download, in the order in which they are tried.
    pub fn everything_at_hand(&self) -> Vec<SchemaFile> {
        let mut all = Vec::new();
        for folder in self.folders() {
            all.extend_from_slice(&self.store.schemas_in_folder(folder));
        }
        all.extend(self.store.cache.packages());
        all.extend_from_slice(self.store.schemas_in_pulumi_cache());
        all
    }

    /// The folders whose schemas come first.
    pub fn folders(&self) -> impl Iterator<Item = &PathBuf> {
        self.store.options.folders.iter().chain(&self.scope.folders)
    }

    fn bind(&self, request: &PackageRequest, patience: Patience) -> Arc<Binding> {
        let (choice, found) = self.choose(&self.with_locked_publisher(request), patience);
        let binding = new_binding(request, choice, found);
        log_binding(&binding);
        binding
    }
}

fn new_binding(request: &PackageRequest, choice: Choice, found: LocatedResult) -> Arc<Binding> {
    let located = found.as_ref().ok();
    Arc::new(Binding {
        request: request.clone(),
        choice,
        found_in: located.map(|located| located.source),
        publisher: located.and_then(|located| located.publisher.clone()),
        is_provisional: located.is_some_and(|located| located.is_provisional),
        outcome: found.map(|located| located.package),
    })
}

/// Of the request, only the name and version are logged: its URL and arguments may hold anything.
fn log_binding(binding: &Binding) {
    let request = &binding.request;
    if !is_package_name(&request.name) {
        return;
    }
    let package = request.name.as_str();
    let pinned = request.version.as_ref().map(display);

    match &binding.outcome {
        Ok(chosen) => {
            let why = match binding.choice {
                Choice::Exact => "pinned, or the only one",
                Choice::Wished(_) => "asked for on the command line",
                Choice::Locked => "locked",
                Choice::Newest => "the newest",
                Choice::StandIn(_) => "stands in for a version that cannot be had",
            };
            let version = chosen.version.as_ref().map(display);
            let source = binding.found_in.map(SchemaSource::as_str);
            let sha256 = chosen.index.header.sha256.as_str();
            tracing::info!(package, pinned, version, why, source, sha256, "chose a schema");
        }
        Err(unavailable) => {
            let why = match unavailable {
                Unavailable::Pending => "it is being downloaded",
                Unavailable::NeedsPlugin => "only its plugin can tell",
                Unavailable::Failed { .. } => "it cannot be had",
                Unavailable::LockMismatch { .. } => "its hash is not the lock's",
            };
            tracing::info!(package, pinned, why, "found no schema");
        }
    }
}

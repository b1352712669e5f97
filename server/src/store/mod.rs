//! Finding, downloading, caching and locking schemas. Nothing here knows programs.

mod cache;
mod folders;
mod http;
pub mod lock;
mod plugin_command;
mod registry;
mod resolver;

use std::hash::Hash;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

pub use cache::Cache;
pub use folders::{SchemaFile, VENDOR_FOLDER, is_schema_file};
use foldhash::HashMap;
pub use http::Progress;
use registry::Registry;
pub use resolver::{Resolver, Scope};
use semver::Version;

use crate::base::locked;
use crate::schema::request::{PackageRequest, parse_version};
use crate::schema::{Index, Package, Stamp, Unavailable};

/// What the user decides. A project's own files can change none of it.
#[derive(Clone, Default)]
pub struct StoreOptions {
    pub folders: Vec<PathBuf>,
    pub offline: bool,
    /// Whether `pulumi package get-schema` may run.
    pub run_plugins: bool,
}

const RETRY_AFTER: Duration = Duration::from_secs(30);

type Opened = Result<Arc<Package>, Unavailable>;

/// What all the projects of a run share.
pub struct Store {
    options: StoreOptions,
    pub cache: Cache,
    pulumi_home: Option<PathBuf>,
    registry: Registry,
    folders: Once<PathBuf, Arc<[SchemaFile]>>,
    opened: Once<PathBuf, Opened>,
    downloads: Once<PackageRequest, Opened>,
    troubles: Mutex<std::collections::BTreeSet<String>>,
    watched: Mutex<HashMap<PathBuf, Option<Stamp>>>,
    first_failure: OnceLock<Instant>,
}

impl Store {
    pub fn new(mut options: StoreOptions, progress: Option<Arc<dyn Progress>>) -> Arc<Self> {
        options.offline |= is_set("PULINT_OFFLINE");
        options.run_plugins |= is_set("PULINT_RUN_PLUGINS");
        let pulumi_home =
            variable("PULUMI_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".pulumi")));
        let (cache, registry) = (Cache::from_environment(), Registry::from_environment(progress));
        Arc::new(Self {
            options,
            cache,
            pulumi_home,
            registry,
            folders: Once::default(),
            opened: Once::default(),
            downloads: Once::default(),
            troubles: Mutex::default(),
            watched: Mutex::default(),
            first_failure: OnceLock::new(),
        })
    }

    pub fn is_offline(&self) -> bool {
        self.options.offline
    }

    /// What went wrong without keeping any project from being checked.
    pub fn troubles(&self) -> Vec<String> {
        let mut troubles: Vec<String> = locked(&self.troubles).iter().cloned().collect();
        troubles.extend(self.cache.trouble().map(str::to_owned));
        troubles
    }

    /// Notes a file or folder that answers depend on, as it is now.
    pub fn watch(&self, path: &Path) {
        locked(&self.watched).insert(path.to_owned(), cache::stamp(path));
    }

    /// Whether a new store could answer differently: something has changed, or a download is worth another try.
    pub fn is_stale(&self) -> bool {
        self.first_failure.get().is_some_and(|failed| failed.elapsed() > RETRY_AFTER)
            || locked(&self.watched).iter().any(|(path, stamp)| cache::stamp(path) != *stamp)
    }

    /// Opens a schema file through its index, which is made on first use.
    pub fn open(&self, path: &Path, version: Option<&Version>) -> Opened {
        self.opened.get(path.to_owned(), || {
            self.watch(path);
            let index = self.cache.index_of(path).map_err(|cause| Unavailable::Failed {
                cause: format!("{} cannot be used: {cause}", path.display()),
                advice: "replace or remove that file".into(),
            })?;
            let version = version.cloned().or_else(|| parse_version(index.header.version.as_deref()?));
            Ok(Package::new(index, version))
        })
    }

    fn cached(&self, name: &str, version: &Version) -> Option<Arc<Package>> {
        Some(Package::new(Index::open(&self.cache.package_path(name, version)?)?, Some(version.clone())))
    }

    /// Downloads a package at the version in the request, else the latest, once for each run.
    fn download(&self, request: &PackageRequest) -> Opened {
        self.downloads.get(request.clone(), || {
            // Runs that start together take turns, and all but the first find the work done.
            let _turn = self.cache.take_turn(&request.name);
            self.remembered(request).unwrap_or_else(|| {
                let found = self.registry.fetch(request, &|version| self.cached(&request.name, version));
                let question = self.registry.question(request);
                match found {
                    Ok(registry::Found::Cached(package)) => {
                        self.cache.remember(&question, package.version.as_ref());
                        Ok(package)
                    }
                    Ok(registry::Found::Downloaded(index, version)) => {
                        let package = Package::new(self.cache.keep(&request.name, &version, index), Some(version));
                        self.cache.remember(&question, package.version.as_ref());
                        Ok(package)
                    }
                    Err(registry::Failure::NotFound) => {
                        self.cache.remember(&question, None);
                        Err(registry::not_found(request))
                    }
                    Err(registry::Failure::Other(unavailable)) => {
                        self.first_failure.get_or_init(Instant::now);
                        Err(unavailable)
                    }
                }
            })
        })
    }

    /// What the registry said a short while ago.
    fn remembered(&self, request: &PackageRequest) -> Option<Opened> {
        match self.cache.recall(&self.registry.question(request))? {
            Some(version) => self.cached(&request.name, &version).map(Ok),
            None => Some(Err(registry::not_found(request))),
        }
    }

    fn shelf(&self, folder: &Path, list: impl FnOnce(&Path) -> Vec<SchemaFile>) -> Arc<[SchemaFile]> {
        self.folders.get(folder.to_owned(), || {
            self.watch(folder);
            list(folder).into()
        })
    }

    fn in_pulumi_cache(&self) -> Arc<[SchemaFile]> {
        self.pulumi_home
            .as_ref()
            .map(|home| self.shelf(&home.join("schemas"), |_| folders::pulumi_cache(home)))
            .unwrap_or_default()
    }

    fn installed_plugins(&self) -> Arc<[SchemaFile]> {
        self.pulumi_home
            .as_ref()
            .map(|home| self.shelf(&home.join("plugins"), folders::installed_plugins))
            .unwrap_or_default()
    }
}

fn variable(name: &str) -> Option<String> {
    std::env::var(name).ok().filter(|value| !value.is_empty())
}

fn is_set(name: &str) -> bool {
    variable(name).is_some_and(|value| !matches!(value.to_ascii_lowercase().as_str(), "0" | "false" | "no"))
}

/// Computes each key's value once, while other keys go ahead.
struct Once<K, V>(Mutex<HashMap<K, Arc<OnceLock<V>>>>);

impl<K, V> Default for Once<K, V> {
    fn default() -> Self {
        Self(Mutex::default())
    }
}

impl<K: Hash + Eq, V: Clone> Once<K, V> {
    fn get(&self, key: K, compute: impl FnOnce() -> V) -> V {
        let cell = locked(&self.0).entry(key).or_default().clone();
        cell.get_or_init(compute).clone()
    }

    fn peek(&self, key: &K) -> Option<V> {
        locked(&self.0).get(key)?.get().cloned()
    }
}

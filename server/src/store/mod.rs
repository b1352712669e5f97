//! Finding, downloading, caching and locking schemas. Nothing here knows programs.

mod cache;
mod download;
mod environment;
mod folders;
mod http;
pub mod lock;
mod once_map;
mod plugin_command;
mod pulumi_home;
mod registry;
mod resolver;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock};
use std::time::{Duration, Instant};

pub use cache::Cache;
pub use folders::{SchemaFile, VENDOR_FOLDER, is_schema_file};
use foldhash::HashMap;
pub use http::Progress;
use once_map::OnceMap;
use pulumi_home::{InstalledPlugin, PulumiHome};
use registry::Registry;
pub use resolver::{Resolver, Scope};
use semver::Version;

use crate::base::locked;
use crate::schema::request::{PackageRequest, parse_version};
use crate::schema::{Index, Package, Stamp, Unavailable};

const RETRY_AFTER: Duration = Duration::from_secs(30);

/// What all the projects of a run share.
pub struct Store {
    options: StoreOptions,
    pub cache: Cache,
    pulumi_home: Option<PulumiHome>,
    registry: Registry,

    // Each of these is worked out once in a run.
    folder_listings: OnceMap<PathBuf, Arc<[SchemaFile]>>,
    pulumi_cache_listing: OnceLock<Vec<SchemaFile>>,
    installed_plugins: OnceLock<Vec<InstalledPlugin>>,
    opened_files: OnceMap<PathBuf, PackageResult>,
    downloads: OnceMap<PackageRequest, PackageResult>,

    troubles: Mutex<BTreeSet<String>>,
    watched: Mutex<HashMap<PathBuf, Option<Stamp>>>,
    first_failed_download: OnceLock<Instant>,
}

/// What the user decides. A project's own files can change none of it.
#[derive(Clone, Default)]
pub struct StoreOptions {
    pub folders: Vec<PathBuf>,
    pub offline: bool,
    /// Whether `pulumi package get-schema` may run.
    pub run_plugins: bool,
}

type PackageResult = Result<Arc<Package>, Unavailable>;

impl Store {
    pub fn new(mut options: StoreOptions, progress: Option<Arc<dyn Progress>>) -> Arc<Self> {
        options.offline |= environment::is_switched_on("PULINT_OFFLINE");
        options.run_plugins |= environment::is_switched_on("PULINT_RUN_PLUGINS");
        let cache = Cache::from_environment();
        let pulumi_home = PulumiHome::from_environment();
        tracing::info!(
            offline = options.offline,
            run_plugins = options.run_plugins,
            folders = ?options.folders,
            cache = ?cache.folder(),
            ?pulumi_home,
            "opened the schema store"
        );

        Arc::new(Self {
            options,
            cache,
            pulumi_home,
            registry: Registry::from_environment(progress),
            folder_listings: OnceMap::default(),
            pulumi_cache_listing: OnceLock::new(),
            installed_plugins: OnceLock::new(),
            opened_files: OnceMap::default(),
            downloads: OnceMap::default(),
            troubles: Mutex::default(),
            watched: Mutex::default(),
            first_failed_download: OnceLock::new(),
        })
    }

    pub fn is_offline(&self) -> bool {
        self.options.offline
    }

    /// What went wrong without keeping any project from being checked.
    pub fn troubles(&self) -> Vec<String> {
        let mut troubles: Vec<String> = locked(&self.troubles).iter().cloned().collect();
        if let Some(error) = self.cache.write_error() {
            troubles.push(error.to_string());
        }
        troubles
    }

    /// Notes a file or folder that answers depend on, as it is now.
    pub fn watch(&self, path: &Path) {
        locked(&self.watched).insert(path.to_owned(), Stamp::of(path));
    }

    /// Whether a new store could answer differently: something has changed, or a download is worth another try.
    pub fn is_stale(&self) -> bool {
        if self.first_failed_download.get().is_some_and(|failed| failed.elapsed() > RETRY_AFTER) {
            return true;
        }
        locked(&self.watched).iter().any(|(path, stamp)| Stamp::of(path) != *stamp)
    }

    /// Opens a schema file through its index, which is made on first use.
    pub fn open(&self, path: &Path, version: Option<&Version>) -> PackageResult {
        self.opened_files.get_or_compute(path.to_owned(), || {
            self.watch(path);
            let index = self.cache.index_of(path).map_err(|error| {
                tracing::info!(path = %path.display(), "a schema file cannot be used");
                let cause = format!("{} cannot be used: {error}", path.display());
                Unavailable::failed(cause, "replace or remove that file")
            })?;

            let version = version.cloned().or_else(|| stated_version(&index));
            Ok(Package::new(index, version))
        })
    }

    fn add_trouble(&self, trouble: String) {
        locked(&self.troubles).insert(trouble);
    }

    fn schemas_in_folder(&self, folder: &Path) -> Arc<[SchemaFile]> {
        self.folder_listings.get_or_compute(folder.to_owned(), || {
            self.watch(folder);
            let schemas = folders::schemas_in(folder);
            tracing::debug!(folder = %folder.display(), schemas = schemas.len(), "listed a schema folder");
            schemas.into()
        })
    }

    fn schemas_in_pulumi_cache(&self) -> &[SchemaFile] {
        let Some(home) = &self.pulumi_home else { return &[] };
        self.pulumi_cache_listing.get_or_init(|| {
            self.watch(&home.schemas_folder());
            home.cached_schemas()
        })
    }

    fn installed_plugins(&self) -> &[InstalledPlugin] {
        let Some(home) = &self.pulumi_home else { return &[] };
        self.installed_plugins.get_or_init(|| {
            self.watch(&home.plugins_folder());
            home.installed_plugins()
        })
    }
}

/// The version that a schema gives for itself. Few give one.
fn stated_version(index: &Index) -> Option<Version> {
    parse_version(index.header.version.as_deref()?)
}

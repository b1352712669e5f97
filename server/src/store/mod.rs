//! Finding, downloading, caching and locking schemas. Nothing here knows programs.

mod backend;
mod cache;
mod download;
mod environment;
mod folders;
mod http;
pub mod lock;
mod once_map;
mod packages;
mod plugin_command;
mod proxy;
mod pulumi_home;
mod registry;
mod resolver;
mod wish;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, OnceLock, Weak};
use std::time::{Duration, Instant};

use backend::Backends;
pub use cache::Cache;
use download::DownloadResult;
pub use folders::{SchemaFile, VENDOR_FOLDER, folder_of, is_schema_file, pack_schema};
use foldhash::HashMap;
use http::Http;
pub use http::Progress;
pub use once_map::OnceMap;
use pulumi_home::{InstalledPlugin, PulumiHome};
use registry::Registry;
pub use resolver::{Resolver, Scope};
use semver::Version;
pub use wish::Wish;

use crate::base::locked;
use crate::files::{Disk, Files};
use crate::schema::publisher::Publisher;
use crate::schema::request::{PackageRequest, parse_version};
use crate::schema::{Index, Package, SchemaSource, Stamp, Unavailable};

const RETRY_AFTER: Duration = Duration::from_secs(30);
const USUAL_TIMEOUT: Duration = Duration::from_secs(20);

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
    downloads: OnceMap<PackageRequest, DownloadResult>,

    packages: Mutex<Vec<Weak<Package>>>,
    troubles: Mutex<BTreeSet<String>>,
    /// The names of the wishes that some request has been held against.
    heeded_wishes: Mutex<BTreeSet<String>>,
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
    /// At most one for each package. They come before pins and the lock.
    pub wishes: Vec<Wish>,
}

type PackageResult = Result<Arc<Package>, Unavailable>;

/// A package, and where it was found.
#[derive(Clone)]
struct Located {
    package: Arc<Package>,
    source: SchemaSource,
    publisher: Option<Publisher>,
    is_provisional: bool,
}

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

        let timeout = timeout_from_environment();
        let http = Http::new(timeout.unwrap_or(USUAL_TIMEOUT), proxy::from_environment(), progress);
        let registry = Registry::new(Backends::from_environment(pulumi_home.as_ref()), http);

        let store = Arc::new(Self {
            options,
            cache,
            pulumi_home,
            registry,
            folder_listings: OnceMap::default(),
            pulumi_cache_listing: OnceLock::new(),
            installed_plugins: OnceLock::new(),
            opened_files: OnceMap::default(),
            downloads: OnceMap::default(),
            packages: Mutex::default(),
            troubles: Mutex::default(),
            heeded_wishes: Mutex::default(),
            watched: Mutex::default(),
            first_failed_download: OnceLock::new(),
        });

        if timeout.is_none() {
            let usual = USUAL_TIMEOUT.as_secs();
            store.add_trouble(format!(
                "PULINT_TIMEOUT is not a number of seconds from 0.01 to 3600, so {usual} is used"
            ));
        }
        if let Some(path) = store.registry.backends.credentials_file() {
            store.watch(path);
        }
        store
    }

    pub fn is_offline(&self) -> bool {
        self.options.offline
    }

    /// What went wrong without keeping any project from being checked.
    pub fn troubles(&self) -> Vec<String> {
        let mut troubles = locked(&self.troubles).clone();
        troubles.extend(self.unreadable_types());
        if let Some(error) = self.cache.write_error() {
            troubles.insert(error.to_string());
        }
        if let Some(error) = self.registry.backends.credentials_error() {
            troubles.insert(error.to_string());
        }
        Vec::from_iter(troubles)
    }

    /// The wishes for packages that nothing has asked for so far.
    pub fn idle_wishes(&self) -> Vec<&Wish> {
        let heeded = locked(&self.heeded_wishes);
        self.options.wishes.iter().filter(|wish| !heeded.contains(&wish.name)).collect()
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

    fn add_trouble(&self, trouble: String) {
        locked(&self.troubles).insert(trouble);
    }

    fn schemas_in_folder(&self, folder: &Path) -> Arc<[SchemaFile]> {
        self.folder_listings.get_or_compute(folder.to_owned(), || {
            self.watch(folder);
            if let Err(cause) = Disk.try_list(folder)
                && Disk.is_present(folder)
            {
                self.add_trouble(format!("the schemas in {} cannot be listed: {cause}", folder.display()));
            }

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

impl Located {
    fn new(package: Arc<Package>, source: SchemaSource, publisher: Option<Publisher>) -> Self {
        Self { package, source, publisher, is_provisional: false }
    }
}

/// `None` if the variable is set to something else than a fitting number.
fn timeout_from_environment() -> Option<Duration> {
    let Some(text) = environment::variable("PULINT_TIMEOUT") else { return Some(USUAL_TIMEOUT) };
    match text.parse() {
        Ok(seconds @ 0.01..=3600.0) => Some(Duration::from_secs_f64(seconds)),
        _ => None,
    }
}

/// The version that a schema gives for itself. Few give one.
fn stated_version(index: &Index) -> Option<Version> {
    parse_version(index.header.version.as_deref()?)
}

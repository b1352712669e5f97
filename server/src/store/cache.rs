//! pulint's own cache. Every file in it appears in one step, and may be deleted at any time.

use std::fs::{self, File, TryLockError};
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};
use std::time::{Duration, Instant};
use std::{fmt, io};

use semver::Version;
use sha2::{Digest, Sha256};

use super::environment::variable;
use super::folders::{self, SchemaFile};
use crate::files::{self, Disk, Files};
use crate::schema::request::is_package_name;
use crate::schema::{Index, IndexError, Package, SchemaSource, Stamp};

/// Indexes of downloaded schemas, by name and version.
const PACKAGES: &str = "packages";
/// Indexes of schema files, by the file's path.
const INDEXES: &str = "indexes";
/// What the registry said, by the question.
const ANSWERS: &str = "answers";
/// The files that runs lock while they download, by the package's name.
const TURNS: &str = "turns";

const VERSION_HOLDS: Duration = Duration::from_secs(24 * 3600);
const NOT_FOUND_HOLDS: Duration = Duration::from_secs(3600);
/// A temporary file of this age is no longer being written.
const ABANDONED_AFTER: Duration = Duration::from_secs(3600);
/// After this long another run's download is no longer waited for.
const LONGEST_TURN: Duration = Duration::from_secs(60);

pub struct Cache {
    /// It is named for the format's version, and holds nothing but pulint's files.
    folder: Option<PathBuf>,
    first_write_error: OnceLock<CacheWriteError>,
}

pub(super) enum RegistryAnswer {
    Version(Version),
    NotFound,
}

#[derive(Debug, thiserror::Error)]
#[error(
    "the cache in {} cannot be written ({cause}), so the next run will be slow too; \
     free some space, or set PULINT_CACHE_DIR to a folder that can be written",
    folder.display()
)]
pub(super) struct CacheWriteError {
    folder: PathBuf,
    cause: io::Error,
}

impl Cache {
    pub(super) fn from_environment() -> Self {
        let root = match variable("PULINT_CACHE_DIR") {
            Some(folder) => Some(PathBuf::from(folder)),
            None => dirs::cache_dir().map(|folder| folder.join("pulint")),
        };
        Self { folder: root.map(|root| root.join("schemas-v1")), first_write_error: OnceLock::new() }
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    pub(super) fn write_error(&self) -> Option<&CacheWriteError> {
        self.first_write_error.get()
    }

    pub fn packages(&self) -> Vec<SchemaFile> {
        let Some(folder) = &self.folder else { return Vec::new() };
        folders::list(&folder.join(PACKAGES), SchemaSource::Cache, |file| file.strip_suffix(".index"))
    }

    pub(super) fn package(&self, name: &str, version: &Version) -> Option<Arc<Package>> {
        let index = Index::open(&self.package_path(name, version)?);
        tracing::debug!(package = name, %version, hit = index.is_some(), "looked in the cache");
        Some(Package::new(index?, Some(version.clone())))
    }

    pub(super) fn keep_package(&self, name: &str, version: &Version, index: Index) -> Index {
        self.keep_index(self.package_path(name, version), index)
    }

    /// The index of a schema file, made anew if the file's size or time has changed.
    pub(super) fn index_of(&self, schema: &Path) -> Result<Index, IndexError> {
        let stamp = Stamp::of(schema);
        let index_path = self.hashed_path(INDEXES, schema.canonicalize()?.as_os_str().as_encoded_bytes());

        let reason = match index_path.as_deref().and_then(Index::open) {
            Some(index) if index.header.stamp == stamp => {
                tracing::debug!(schema = %schema.display(), "found its index in the cache");
                return Ok(index);
            }
            Some(_) => "the file has changed",
            None => "the cache has no index of it",
        };

        tracing::info!(schema = %schema.display(), reason, "indexing a schema");
        Ok(self.keep_index(index_path, Index::build_from_file(schema, stamp)?))
    }

    pub(super) fn remember(&self, question: &str, answer: &RegistryAnswer) {
        if let Some(path) = self.hashed_path(ANSWERS, question.as_bytes()) {
            self.write(&path, answer.to_string().as_bytes());
        }
    }

    /// The registry's answer to this question, if it is recent enough to hold.
    pub(super) fn recall(&self, question: &str) -> Option<RegistryAnswer> {
        let path = self.hashed_path(ANSWERS, question.as_bytes())?;
        let answer = RegistryAnswer::parse(&fs::read_to_string(&path).ok()?)?;
        if age(&path)? >= answer.holds_for() {
            return None;
        }
        Some(answer)
    }

    pub fn forget_answers(&self) {
        if let Some(folder) = &self.folder {
            // They run out by themselves, so failing to remove them costs little.
            let _ = fs::remove_dir_all(folder.join(ANSWERS));
        }
    }

    /// Waits for other runs that are downloading this package. The turn ends when the file is closed.
    pub(super) fn take_turn(&self, name: &str) -> Option<File> {
        let path = self.hashed_path(TURNS, name.as_bytes())?;
        fs::create_dir_all(files::parent(&path)).ok()?;
        let file = File::create(path).ok()?;

        let start = Instant::now();
        while let Err(TryLockError::WouldBlock) = file.try_lock() {
            if start.elapsed() >= LONGEST_TURN {
                tracing::info!(package = name, "stopped waiting for another run's download");
                break;
            }
            std::thread::sleep(Duration::from_millis(25));
        }
        Some(file)
    }

    pub fn clean(&self) -> io::Result<()> {
        let Some(folder) = &self.folder else { return Ok(()) };
        match fs::remove_dir_all(folder) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
            result => result,
        }
    }

    fn package_path(&self, name: &str, version: &Version) -> Option<PathBuf> {
        if !is_package_name(name) {
            return None;
        }
        Some(self.folder.as_ref()?.join(PACKAGES).join(format!("{name}-{version}.index")))
    }

    fn hashed_path(&self, subfolder: &str, key: &[u8]) -> Option<PathBuf> {
        let name = hex::encode(&Sha256::digest(key)[..16]);
        Some(self.folder.as_ref()?.join(subfolder).join(name))
    }

    /// Gives back the index mapped from the cache, which frees its memory; or as it was, if it cannot be written.
    fn keep_index(&self, path: Option<PathBuf>, index: Index) -> Index {
        let Some(path) = path else { return index };
        if !self.write(&path, index.bytes()) {
            return index;
        }
        Index::open(&path).unwrap_or(index)
    }

    /// Whether it was written. A run goes on without the cache, and tells of the first failure at its end.
    fn write(&self, path: &Path, bytes: &[u8]) -> bool {
        let folder = files::parent(path);
        remove_abandoned_files(folder);

        let written = fs::create_dir_all(folder).and_then(|()| files::write_atomically(path, bytes));
        let Err(cause) = written else { return true };
        tracing::info!(path = %path.display(), %cause, "cannot write to the cache");
        self.first_write_error.get_or_init(|| CacheWriteError { folder: folder.to_owned(), cause });
        false
    }
}

impl RegistryAnswer {
    fn parse(text: &str) -> Option<Self> {
        match text {
            "none" => Some(Self::NotFound),
            version => Version::parse(version).ok().map(Self::Version),
        }
    }

    fn holds_for(&self) -> Duration {
        match self {
            Self::Version(_) => VERSION_HOLDS,
            Self::NotFound => NOT_FOUND_HOLDS,
        }
    }
}

/// As it is stored.
impl fmt::Display for RegistryAnswer {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Version(version) => version.fmt(f),
            Self::NotFound => f.write_str("none"),
        }
    }
}

fn age(path: &Path) -> Option<Duration> {
    let modified = path.metadata().ok()?.modified().ok()?;
    Some(modified.elapsed().unwrap_or_default())
}

/// Removes what runs that were killed in mid-write left behind.
fn remove_abandoned_files(folder: &Path) {
    for (name, _) in Disk.list(folder).iter() {
        let path = folder.join(name);
        if name.starts_with(files::TEMPORARY_PREFIX) && age(&path).is_some_and(|age| age > ABANDONED_AFTER) {
            let _ = fs::remove_file(path);
        }
    }
}

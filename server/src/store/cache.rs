//! pulint's own cache. Every file in it appears in one step, and may be deleted at any time.

use std::fs::{self, File, TryLockError};
use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant};

use semver::Version;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::environment::variable;
use super::folders::{self, SchemaFile};
use super::registry::Absence;
use crate::files::{self, Disk, Files};
use crate::schema::publisher::Publisher;
use crate::schema::request::is_package_name;
use crate::schema::{Index, IndexError, SchemaSource, Stamp};

/// Named for the version of the format.
const FOLDER: &str = "schemas-v3";
const OLDER_FOLDERS: [&str; 2] = ["schemas-v1", "schemas-v2"];

/// Indexes of downloaded schemas, by source, publisher, name and version.
const PACKAGES: &str = "packages";
/// The same for private packages, by their backend first.
const PRIVATE_PACKAGES: &str = "private-packages";
/// The hashes of schemas' content, by the hash of their bytes.
const CONTENT_HASHES: &str = "content-hashes";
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
    /// It holds nothing but pulint's files.
    folder: Option<PathBuf>,
    first_write_error: OnceLock<CacheWriteError>,
}

pub(super) struct PackageKey<'a> {
    /// Only for a private package.
    pub backend: Option<String>,
    pub publisher: &'a Publisher,
    pub name: &'a str,
    pub version: &'a Version,
}

#[derive(Serialize, Deserialize)]
pub(super) enum RegistryAnswer {
    Found { publisher: Publisher, version: Version },
    NotFound(Absence),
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
        Self { folder: root.map(|root| root.join(FOLDER)), first_write_error: OnceLock::new() }
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    pub(super) fn write_error(&self) -> Option<&CacheWriteError> {
        self.first_write_error.get()
    }

    pub fn packages(&self) -> Vec<SchemaFile> {
        let Some(folder) = &self.folder else { return Vec::new() };
        let mut packages = packages_below(&folder.join(PACKAGES));
        for backend in folders::subfolders(&folder.join(PRIVATE_PACKAGES)) {
            packages.extend(packages_below(&folder.join(PRIVATE_PACKAGES).join(backend)));
        }
        packages
    }

    /// The public packages, and the private ones of this backend.
    pub(super) fn packages_for(&self, backend: Option<&str>) -> Vec<SchemaFile> {
        let Some(folder) = &self.folder else { return Vec::new() };
        let mut packages = packages_below(&folder.join(PACKAGES));
        if let Some(private) = backend.and_then(|backend| self.hashed_path(PRIVATE_PACKAGES, backend.as_bytes())) {
            packages.extend(packages_below(&private));
        }
        packages
    }

    pub(super) fn keep_package(&self, key: &PackageKey, index: Index) -> Index {
        match self.package_path(key) {
            // Read from the cache, it takes less memory.
            Some(path) if self.write_index(&path, &index) => open_download(&path).unwrap_or(index),
            _ => index,
        }
    }

    pub(super) fn has_index_of(&self, schema: &Path) -> bool {
        let Ok(real) = schema.canonicalize() else { return false };
        self.hashed_path(INDEXES, real.as_os_str().as_encoded_bytes()).is_some_and(|path| path.is_file())
    }

    /// The index of a schema file, made anew if it is damaged, or the file's size or time has changed.
    pub(super) fn index_of(&self, schema: &Path) -> Result<Index, IndexError> {
        let stamp = Stamp::of(schema);
        let Some(path) = self.hashed_path(INDEXES, schema.canonicalize()?.as_os_str().as_encoded_bytes()) else {
            return Index::build_from_file(schema, stamp);
        };

        let reason = match open_index_of(schema, &path) {
            Ok(index) if index.header.stamp == stamp => {
                tracing::debug!(schema = %schema.display(), "found its index in the cache");
                return Ok(index);
            }
            Ok(_) => "the file has changed",
            Err(IndexError::Damaged) => "its index is damaged",
            Err(_) => "the cache has no index of it",
        };

        tracing::info!(schema = %schema.display(), reason, "indexing a schema");
        let index = Index::build_from_file(schema, stamp)?;
        if !self.write_index(&path, &index) {
            return Ok(index);
        }
        Ok(open_index_of(schema, &path).unwrap_or(index))
    }

    /// [`Index::content_sha256`], which is slow, and so is kept. The file holds it twice, so that damage shows.
    pub(super) fn content_sha256(&self, index: &Index) -> Result<String, IndexError> {
        let Some(path) = self.hashed_path(CONTENT_HASHES, index.header.sha256.as_bytes()) else {
            return index.content_sha256();
        };
        if let Some((hash, copy)) = fs::read_to_string(&path).unwrap_or_default().split_once(' ')
            && hash == copy
        {
            return Ok(hash.to_owned());
        }

        let hash = index.content_sha256()?;
        self.write(&path, format!("{hash} {hash}").as_bytes());
        Ok(hash)
    }

    pub(super) fn remember(&self, question: &str, answer: &RegistryAnswer) {
        if let Some(path) = self.hashed_path(ANSWERS, question.as_bytes()) {
            self.write(&path, &serde_json::to_vec(answer).unwrap_or_default());
        }
    }

    /// The registry's answer to this question, if it is recent enough to hold.
    pub(super) fn recall(&self, question: &str) -> Option<RegistryAnswer> {
        let path = self.hashed_path(ANSWERS, question.as_bytes())?;
        let answer: RegistryAnswer = serde_json::from_slice(&fs::read(&path).ok()?).ok()?;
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
        for name in OLDER_FOLDERS.into_iter().chain([FOLDER]) {
            match fs::remove_dir_all(folder.with_file_name(name)) {
                Err(error) if error.kind() != io::ErrorKind::NotFound => return Err(error),
                _ => {}
            }
        }
        Ok(())
    }

    pub(super) fn package_path(&self, key: &PackageKey) -> Option<PathBuf> {
        let PackageKey { backend, publisher, name, version } = key;
        if !is_package_name(name) {
            return None;
        }

        let root = match backend {
            Some(backend) => self.hashed_path(PRIVATE_PACKAGES, backend.as_bytes())?,
            None => self.folder.as_ref()?.join(PACKAGES),
        };
        Some(folders::folder_of(publisher, &root).join(format!("{name}-{version}.index")))
    }

    fn hashed_path(&self, subfolder: &str, key: &[u8]) -> Option<PathBuf> {
        let name = hex::encode(&Sha256::digest(key)[..16]);
        Some(self.folder.as_ref()?.join(subfolder).join(name))
    }

    fn write_index(&self, path: &Path, index: &Index) -> bool {
        index.bytes().is_some_and(|bytes| self.write(path, bytes))
    }

    /// Whether it was written. A run goes on without the cache, and tells of the first failure at its end.
    fn write(&self, path: &Path, bytes: &[u8]) -> bool {
        let Err(cause) = replace(path, bytes) else { return true };
        tracing::info!(path = %path.display(), %cause, "cannot write to the cache");
        self.first_write_error.get_or_init(|| CacheWriteError { folder: files::parent(path).to_owned(), cause });
        false
    }
}

impl RegistryAnswer {
    fn holds_for(&self) -> Duration {
        match self {
            Self::Found { .. } => VERSION_HOLDS,
            Self::NotFound { .. } => NOT_FOUND_HOLDS,
        }
    }
}

/// A damaged download has no source to be made from again, so it is removed for the next run to fetch.
pub(super) fn open_download(path: &Path) -> Result<Index, IndexError> {
    let damaged = path.to_owned();
    Index::open(path, move || {
        let _ = fs::remove_file(damaged);
        None
    })
}

fn open_index_of(schema: &Path, path: &Path) -> Result<Index, IndexError> {
    let schema = schema.to_owned();
    let damaged = path.to_owned();
    Index::open(path, move || {
        tracing::info!(schema = %schema.display(), reason = "its index is damaged", "indexing a schema");
        let index = Index::build_from_file(&schema, Stamp::of(&schema)).ok()?;
        // If this fails, the next run finds the damage again.
        let _ = replace(&damaged, index.bytes()?);
        Some(index)
    })
}

fn packages_below(root: &Path) -> Vec<SchemaFile> {
    folders::list_by_publisher(root, SchemaSource::Cache, |file| file.strip_suffix(".index"))
}

fn replace(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let folder = files::parent(path);
    remove_abandoned_files(folder);
    fs::create_dir_all(folder)?;

    // Windows can remove a file that another run has open, but cannot rename over it.
    let _ = fs::remove_file(path);
    files::write_atomically(path, bytes)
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

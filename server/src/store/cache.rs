//! pulint's own cache. Every file in it appears in one step, and may be deleted at any time.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;
use std::time::{Duration, Instant, UNIX_EPOCH};

use semver::Version;
use sha2::{Digest, Sha256};

use super::folders::{self, SchemaFile};
use super::variable;
use crate::files::{self, Disk, Files};
use crate::schema::request::is_package_name;
use crate::schema::{Index, Stamp};

const LATEST_HOLDS: Duration = Duration::from_secs(24 * 3600);
const NOT_FOUND_HOLDS: Duration = Duration::from_secs(3600);
/// After this long another run's download is no longer waited for.
const LONGEST_TURN: Duration = Duration::from_secs(60);

pub struct Cache {
    /// It is named for the format's version, and holds nothing but pulint's files.
    folder: Option<PathBuf>,
    trouble: OnceLock<String>,
}

impl Cache {
    pub(super) fn from_environment() -> Self {
        let usual = || match std::env::consts::OS {
            "windows" => variable("LOCALAPPDATA").map(PathBuf::from),
            "macos" => Some(std::env::home_dir()?.join("Library/Caches")),
            _ => variable("XDG_CACHE_HOME").map(PathBuf::from).or_else(|| Some(std::env::home_dir()?.join(".cache"))),
        };
        let root = variable("PULINT_CACHE_DIR").map(PathBuf::from).or_else(|| Some(usual()?.join("pulint")));
        Self { folder: root.map(|root| root.join("schemas-v1")), trouble: OnceLock::new() }
    }

    pub fn folder(&self) -> Option<&Path> {
        self.folder.as_deref()
    }

    /// Why the cache could not be written, if that happened.
    pub(super) fn trouble(&self) -> Option<&str> {
        self.trouble.get().map(String::as_str)
    }

    pub fn packages(&self) -> Vec<SchemaFile> {
        let list =
            |folder: &PathBuf| folders::list(&folder.join("packages"), "cache", |file| file.strip_suffix(".index"));
        self.folder.as_ref().map(list).unwrap_or_default()
    }

    pub(super) fn package_path(&self, name: &str, version: &Version) -> Option<PathBuf> {
        Some(self.folder.as_ref().filter(|_| is_package_name(name))?.join(format!("packages/{name}-{version}.index")))
    }

    fn hashed_path(&self, section: &str, key: &[u8]) -> Option<PathBuf> {
        Some(self.folder.as_ref()?.join(section).join(crate::base::hex(&Sha256::digest(key)[..16])))
    }

    /// The index of a schema file, made anew if the file's size or time has changed.
    pub(super) fn index_of(&self, source: &Path) -> Result<Index, String> {
        let stamp = stamp(source);
        let real = source.canonicalize().map_err(|error| error.to_string())?;
        let path = self.hashed_path("indexes", real.as_os_str().as_encoded_bytes());
        if let Some(index) = path.as_deref().and_then(Index::open).filter(|index| index.header.stamp == stamp) {
            return Ok(index);
        }
        Ok(self.store(path, Index::from_file(source, stamp)?))
    }

    pub(super) fn keep(&self, name: &str, version: &Version, index: Index) -> Index {
        self.store(self.package_path(name, version), index)
    }

    /// Gives back the index mapped from the cache, which frees its memory; or as it was, if it cannot be written.
    fn store(&self, path: Option<PathBuf>, index: Index) -> Index {
        path.filter(|path| self.write(path, index.bytes())).and_then(|path| Index::open(&path)).unwrap_or(index)
    }

    fn write(&self, path: &Path, bytes: &[u8]) -> bool {
        let folder = files::parent(path);
        sweep(folder);
        let written = std::fs::create_dir_all(folder).and_then(|()| files::write_atomically(path, bytes));
        let advice = "free some space, or set PULINT_CACHE_DIR to a folder that can be written";
        let warn = |error: &io::Error| {
            drop(self.trouble.set(format!(
                "the cache in {} cannot be written ({error}), so the next run will be slow too; {advice}",
                folder.display()
            )))
        };
        written.inspect_err(warn).is_ok()
    }

    /// Notes the registry's answer: a version, or that there is none.
    pub(super) fn remember(&self, question: &str, answer: Option<&Version>) {
        if let Some(path) = self.hashed_path("answers", question.as_bytes()) {
            self.write(&path, answer.map_or("none".into(), Version::to_string).as_bytes());
        }
    }

    pub(super) fn recall(&self, question: &str) -> Option<Option<Version>> {
        let path = self.hashed_path("answers", question.as_bytes())?;
        match std::fs::read_to_string(&path).ok()?.as_str() {
            "none" => (age(&path)? < NOT_FOUND_HOLDS).then_some(None),
            version => (age(&path)? < LATEST_HOLDS).then_some(Some(Version::parse(version).ok()?)),
        }
    }

    pub fn forget_answers(&self) {
        if let Some(folder) = &self.folder {
            // They run out by themselves, so failing to remove them costs little.
            let _ = std::fs::remove_dir_all(folder.join("answers"));
        }
    }

    /// Waits for other runs that are downloading this package. The system ends a turn when its process dies.
    pub(super) fn take_turn(&self, name: &str) -> Option<std::fs::File> {
        let path = self.hashed_path("turns", name.as_bytes())?;
        std::fs::create_dir_all(files::parent(&path)).ok()?;
        let (file, start) = (std::fs::File::create(path).ok()?, Instant::now());
        while matches!(file.try_lock(), Err(std::fs::TryLockError::WouldBlock)) && start.elapsed() < LONGEST_TURN {
            std::thread::sleep(Duration::from_millis(25));
        }
        Some(file)
    }

    pub fn clean(&self) -> io::Result<()> {
        match self.folder.as_ref().map(std::fs::remove_dir_all) {
            Some(Err(error)) if error.kind() != io::ErrorKind::NotFound => Err(error),
            _ => Ok(()),
        }
    }
}

pub fn stamp(path: &Path) -> Option<Stamp> {
    let found = path.metadata().ok()?;
    Some((found.len(), found.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default().as_nanos()))
}

fn age(path: &Path) -> Option<Duration> {
    Some(path.metadata().ok()?.modified().ok()?.elapsed().unwrap_or_default())
}

/// Removes what runs that were killed in mid-write left behind.
fn sweep(folder: &Path) {
    for (name, _) in Disk.list(folder).iter().filter(|(name, _)| name.starts_with(files::TEMPORARY_PREFIX)) {
        let path = folder.join(name);
        if age(&path).is_some_and(|age| age > NOT_FOUND_HOLDS) {
            let _ = std::fs::remove_file(path);
        }
    }
}

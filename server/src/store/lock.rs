//! `pulint.lock`: the version and SHA-256 of each schema that a repository is checked against.

use std::path::Path;

use semver::Version;
use serde::{Deserialize, Serialize};

use crate::files::versioned::{self, LoadError, SaveError};

pub const LOCK_FILE: &str = "pulint.lock";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Lock {
    pub packages: Vec<Locked>,
}

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
pub struct Locked {
    pub name: String,
    pub version: Version,
    pub sha256: String,
    /// Whether programs that pin no version get this one.
    #[serde(default)]
    pub default: bool,
}

/// The cause names the file.
#[derive(Debug, thiserror::Error)]
pub enum LockError {
    #[error("{0}; restore it, or delete it and run `pulint schema lock`")]
    Unreadable(LoadError),
    #[error("{0}")]
    Unwritable(SaveError),
}

impl Lock {
    pub fn load(path: &Path) -> Result<Self, LockError> {
        let lock: Self = versioned::load(path).map_err(LockError::Unreadable)?;
        tracing::debug!(path = %path.display(), schemas = lock.packages.len(), "read a lock");
        Ok(lock)
    }

    /// Writes it, and says how many schemas it has.
    pub fn save(mut self, path: &Path) -> Result<usize, LockError> {
        self.sort_and_merge();
        versioned::save(path, &self).map_err(LockError::Unwritable)?;
        Ok(self.packages.len())
    }

    /// Adds what `older` has for projects that were not looked at.
    pub fn keep_others(&mut self, older: Self) {
        for mut kept in older.packages {
            if self.default_version(&kept.name).is_some() {
                kept.default = false;
            }
            if self.sha256(&kept.name, &kept.version).is_none_or(|sha256| sha256 == kept.sha256) {
                self.packages.push(kept);
            }
        }
    }

    pub fn default_version(&self, name: &str) -> Option<&Version> {
        let locked = self.packages.iter().find(|each| each.default && each.name == name)?;
        Some(&locked.version)
    }

    pub fn sha256(&self, name: &str, version: &Version) -> Option<&str> {
        let locked = self.packages.iter().find(|each| each.name == name && each.version == *version)?;
        Some(&locked.sha256)
    }

    /// Leaves one entry for each version, which is the default if any of its copies was.
    fn sort_and_merge(&mut self) {
        self.packages.sort();
        self.packages.dedup_by(|later, kept| {
            let is_copy = later.name == kept.name && later.version == kept.version;
            if is_copy && later.default {
                kept.default = true;
            }
            is_copy
        });
    }
}

//! `pulint.lock`: the version and SHA-256 of each schema that a repository is checked against.

use std::path::Path;

use semver::Version;
use serde::{Deserialize, Serialize};

use crate::files::versioned;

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

impl Lock {
    pub fn read(path: &Path) -> Result<Self, String> {
        versioned::read(path).map_err(|cause| format!("{cause}; restore it, or delete it and run `pulint schema lock`"))
    }

    /// Adds what `older` has for projects that were not looked at.
    pub fn keep_others(&mut self, older: Self) {
        for mut kept in older.packages {
            kept.default &= self.default_version(&kept.name).is_none();
            if self.sha256(&kept.name, &kept.version).is_none_or(|sha256| sha256 == kept.sha256) {
                self.packages.push(kept);
            }
        }
    }

    /// Writes it, and says how many schemas it has.
    pub fn write(mut self, path: &Path) -> Result<usize, String> {
        self.packages.sort();
        // The default sorts after its twin, and must outlive it.
        self.packages.dedup_by(|later, kept| {
            let is_twin = (&later.name, &later.version) == (&kept.name, &kept.version);
            kept.default |= is_twin && later.default;
            is_twin
        });
        versioned::write(path, &self).map(|()| self.packages.len())
    }

    pub fn default_version(&self, name: &str) -> Option<&Version> {
        self.packages.iter().find(|each| each.default && each.name == name).map(|each| &each.version)
    }

    pub fn sha256(&self, name: &str, version: &Version) -> Option<&str> {
        self.packages.iter().find(|each| each.name == name && each.version == *version).map(|each| each.sha256.as_str())
    }
}

//! `pulint.lock`: the publisher, version and SHA-256 of each schema that a repository is checked against.

use std::cmp::Reverse;
use std::path::Path;

use semver::Version;
use serde::{Deserialize, Serialize};

use crate::files::versioned::{self, LoadError, SaveError};
use crate::schema::publisher::{Publisher, Wanted};
use crate::schema::request::PackageRequest;

pub const LOCK_FILE: &str = "pulint.lock";

#[derive(Clone, Default, Serialize, Deserialize)]
pub struct Lock {
    pub packages: Vec<Locked>,
}

/// Release 1 knows only `name`, `version`, `sha256` and `default`, and passes over the rest.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "camelCase")]
pub struct Locked {
    pub name: String,
    /// With none, as for a file in a schema folder, it binds any package of that name.
    #[serde(flatten)]
    pub publisher: Option<Publisher>,
    pub version: Version,
    pub sha256: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub content_sha256: Option<String>,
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
        for older in older.packages {
            let newer: Vec<&Locked> = self.packages.iter().filter(|each| each.may_be_same_package(&older)).collect();
            let default = older.default && !newer.iter().any(|each| each.takes_default_from(&older));

            // The same schema is kept in its newer form, which may say more of it.
            let kept = match newer.iter().find(|each| each.version == older.version) {
                Some(&copy) if copy.sha256 == older.sha256 => copy.clone(),
                Some(_) => continue,
                None => older,
            };
            self.packages.push(Locked { default, ..kept });
        }
    }

    /// What a request that pins no version gets.
    pub fn default_entry(&self, request: &PackageRequest) -> Option<&Locked> {
        self.best_entry(request, |each| each.default)
    }

    pub fn entry(&self, request: &PackageRequest, version: &Version) -> Option<&Locked> {
        self.best_entry(request, |each| each.version == *version)
    }

    /// A private package comes first, then a public one, then an entry that names no publisher.
    fn best_entry(&self, request: &PackageRequest, fits: impl Fn(&Locked) -> bool) -> Option<&Locked> {
        let wanted = Wanted::by(request);
        let is_wanted = |each: &&Locked| {
            each.name == request.name && fits(each) && each.publisher.as_ref().is_none_or(|other| wanted.accepts(other))
        };
        self.packages
            .iter()
            .filter(is_wanted)
            .min_by_key(|each| Reverse(each.publisher.as_ref().map(Publisher::is_private)))
    }

    /// Leaves one entry for each version, which is the default if any of its copies was.
    fn sort_and_merge(&mut self) {
        self.packages.sort();
        self.packages.dedup_by(|later, kept| {
            let is_copy = later.name == kept.name && later.publisher == kept.publisher && later.version == kept.version;
            if is_copy && later.default {
                kept.default = true;
            }
            is_copy
        });
    }
}

impl Locked {
    /// An entry with no publisher stays the default for the name alone when only a namesake is locked anew.
    fn takes_default_from(&self, older: &Self) -> bool {
        let is_usual = self.publisher.as_ref().is_none_or(|publisher| Wanted::by_name(&self.name).accepts(publisher));
        self.default && (is_usual || older.publisher.is_some() || older.version == self.version)
    }

    fn may_be_same_package(&self, other: &Self) -> bool {
        let publishers_differ =
            self.publisher.is_some() && other.publisher.is_some() && self.publisher != other.publisher;
        self.name == other.name && !publishers_differ
    }
}

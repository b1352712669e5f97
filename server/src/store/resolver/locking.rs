//! What the lock says of a request, and what it should say.

use semver::Version;

use super::Resolver;
use crate::schema::publisher::Wanted;
use crate::schema::request::{Origin, PackageRequest};
use crate::schema::{Binding, Index, IndexError, Package, Unavailable};
use crate::store::Located;
use crate::store::lock::Locked;

impl Resolver {
    /// The lock's entry for a package that was obtained. One that it has already keeps its hash.
    pub fn lock_entry(&self, binding: &Binding, package: &Package, version: &Version) -> Result<Locked, IndexError> {
        let request = &binding.request;
        let older = self.scope.lock.entry(request, version);
        Ok(Locked {
            name: request.name.clone(),
            publisher: binding.publisher.clone().or_else(|| older?.publisher.clone()),
            version: version.clone(),
            sha256: older.map_or(&package.index.header.sha256, |older| &older.sha256).clone(),
            content_sha256: Some(self.store.cache.content_sha256(&package.index)?),
            default: request.version.is_none(),
        })
    }

    /// The request, with the publisher that the lock has chosen where the program leaves a choice.
    pub(super) fn with_locked_publisher(&self, request: &PackageRequest) -> PackageRequest {
        let lock = &self.scope.lock;
        let entry = match &request.version {
            Some(version) => lock.entry(request, version),
            None => lock.default_entry(request),
        };

        let mut request = request.clone();
        if let Some(publisher) = entry.and_then(|entry| entry.publisher.clone())
            && !matches!(Wanted::by(&request), Wanted::Exactly(_))
        {
            request.origin = Origin::Publisher { source: Some(publisher.source), name: publisher.name };
        }
        request
    }

    pub(super) fn locked_version(&self, request: &PackageRequest) -> Option<&Version> {
        let Locked { version, publisher, .. } = self.scope.lock.default_entry(request)?;

        // Release 1 locked a copy that had no version as 0.0.0.
        if *version == Version::new(0, 0, 0) && publisher.is_none() && self.file_in_folders(request, version).is_none()
        {
            let name = &request.name;
            self.store.add_trouble(format!("{name} 0.0.0 in the lock is no release; run `pulint schema lock`"));
            return None;
        }
        Some(version)
    }

    /// An entry that names no publisher is most likely of the package that the name alone means.
    pub(super) fn may_be_locked_as_namesake(&self, request: &PackageRequest) -> bool {
        let entry = self.scope.lock.default_entry(request);
        entry.is_some_and(|entry| entry.publisher.is_none()) && !Wanted::by(request).is_usual_for(&request.name)
    }

    pub(super) fn hold_against_lock(&self, located: &Located, locked: Option<&Locked>) -> Result<(), Unavailable> {
        let Some(locked) = locked else { return Ok(()) };
        match self.is_as_locked(&located.package.index, locked) {
            Ok(true) => Ok(()),
            Ok(false) if located.is_provisional => Err(Unavailable::failed(
                "the registry could not be asked, and the copy found elsewhere is not the one in the lock",
                "try again later",
            )),
            Ok(false) => Err(Unavailable::LockMismatch { version: locked.version.clone(), source: located.source }),
            Err(error) => Err(Unavailable::failed(error, "run pulint again, with the network on")),
        }
    }

    fn is_as_locked(&self, index: &Index, locked: &Locked) -> Result<bool, IndexError> {
        match &locked.content_sha256 {
            Some(hash) if index.header.sha256 != locked.sha256 => Ok(self.store.cache.content_sha256(index)? == *hash),
            _ => index.has_sha256(&locked.sha256),
        }
    }
}

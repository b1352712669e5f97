//! The version that answers a wish.

use semver::Version;

use super::choose::most_preferred;
use super::locate::is_generated;
use super::{LocatedResult, Patience, Resolver};
use crate::base::locked;
use crate::schema::Unavailable;
use crate::schema::request::PackageRequest;
use crate::store::cache::RegistryAnswer;
use crate::store::{Store, Wish};

impl Resolver {
    pub(super) fn wish_for(&self, request: &PackageRequest) -> Option<&Wish> {
        let wish = self.store.options.wishes.iter().find(|wish| wish.name == request.name)?;
        locked(&self.store.heeded_wishes).insert(wish.name.clone());
        if self.scope.keeps_pins && request.version.is_some() { None } else { Some(wish) }
    }

    /// Nothing stands in for what was asked for by name.
    pub(super) fn as_wished(&self, request: &PackageRequest, wish: &Wish, patience: Patience) -> LocatedResult {
        let request = &PackageRequest { version: None, ..request.clone() };
        match wish.exact() {
            Some(version) => self.locate(request, version, patience),
            None => self.locate(request, &self.newest_in_series(request, wish, patience)?, patience),
        }
    }

    /// As with no wish, a schema folder comes before the registry.
    fn newest_in_series(
        &self,
        request: &PackageRequest,
        wish: &Wish,
        patience: Patience,
    ) -> Result<Version, Unavailable> {
        let in_folders = self.files_in_folders(request);
        let in_folders = in_folders.iter().map(|file| &file.version);
        if let Some(version) = most_preferred(in_folders.filter(|version| wish.admits(version))) {
            return Ok(version.clone());
        }

        let mut known: Vec<Version> = self.files_at_hand(request).into_iter().map(|file| file.version).collect();
        let installed = self.store.installed_plugins().iter().filter(|plugin| plugin.name == request.name);
        known.extend(installed.map(|plugin| plugin.version.clone()));
        let locked = self.scope.lock.packages.iter().filter(|entry| entry.name == request.name);
        known.extend(locked.map(|entry| entry.version.clone()));

        let mut cause = format!("no version of {wish} is at hand");
        match self.newest_published(request, wish, patience) {
            Ok(published) => known.extend(published),
            Err(Unavailable::Failed { cause: failure, .. }) => cause = format!("{cause}, and {failure}"),
            Err(pending) => return Err(pending),
        }

        let advice = "check the version, or name the whole of it, as NAME@MAJOR.MINOR.PATCH";
        let newest = most_preferred(known.iter().filter(|version| wish.admits(version)));
        newest.cloned().ok_or_else(|| Unavailable::failed(cause, advice))
    }

    fn newest_published(
        &self,
        request: &PackageRequest,
        wish: &Wish,
        patience: Patience,
    ) -> Result<Option<Version>, Unavailable> {
        let Store { registry, cache, .. } = &*self.store;
        if self.store.is_offline() || !request.is_published() || is_generated(request) {
            return Ok(None);
        }
        let question = format!("{} {wish}", registry.question(request));
        if let Some(RegistryAnswer::Found { version, .. }) = cache.recall(&question) {
            return Ok(Some(version));
        }
        if let Patience::Defer = patience {
            return Err(Unavailable::Pending);
        }

        let answer = registry.versions(request, |version| wish.admits(version));
        let (publisher, versions) = answer.map_err(|error| error.explain(request))?;
        let Some(newest) = most_preferred(versions.iter()) else { return Ok(None) };
        cache.remember(&question, &RegistryAnswer::Found { publisher, version: newest.clone() });
        Ok(Some(newest.clone()))
    }
}

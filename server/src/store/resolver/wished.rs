//! The version that answers a wish.

use semver::Version;

use super::choose::most_preferred;
use super::{LocatedResult, Patience, Resolver};
use crate::base::locked;
use crate::schema::Unavailable;
use crate::schema::request::PackageRequest;
use crate::store::Wish;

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

    /// The registry tells only the latest version, so an older series must be at hand, installed or locked.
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

        let is_past = known.iter().any(|version| *version > wish.lowest && !wish.admits(version));
        let mut cause = format!("no version of {wish} is at hand");
        if !is_past {
            match self.download_or_run_plugin(request, patience) {
                Ok(latest) => known.extend(latest.package.version.clone()),
                Err(Unavailable::Failed { cause: failure, .. }) => cause = format!("{cause}, and {failure}"),
                Err(Unavailable::Pending) => return Err(Unavailable::Pending),
                Err(_) => {}
            }
        }

        let advice = "name the whole version, as NAME@MAJOR.MINOR.PATCH, so that it can be downloaded";
        let newest = most_preferred(known.iter().filter(|version| wish.admits(version)));
        newest.cloned().ok_or_else(|| Unavailable::failed(cause, advice))
    }
}

//! Which version answers a request.

use std::path::{Path, PathBuf};

use semver::Version;

use super::{LocatedResult, Patience, Resolver};
use crate::schema::request::{Origin, PackageRequest, is_package_name};
use crate::schema::{Choice, Package, SchemaSource, Unavailable, is_compatible};
use crate::store::lock::LOCK_FILE;
use crate::store::{Located, folders};

impl Resolver {
    pub(super) fn choose(&self, request: &PackageRequest, patience: Patience) -> (Choice, LocatedResult) {
        let name = request.name.as_str();
        if name == "pulumi" {
            return (Choice::Exact, Ok(Located::new(Package::builtin(), SchemaSource::BuiltIn, None)));
        }
        if !is_package_name(name) {
            let failure = Unavailable::failed("that is not a valid name for a package", "check the type's spelling");
            return (Choice::Exact, Err(failure));
        }
        if let Origin::Local(folder) = &request.origin
            && let Some(path) = self.local_schema(folder, name)
        {
            let opened = self.store.open(&path, None);
            return (Choice::Exact, opened.map(|package| Located::new(package, SchemaSource::LocalPlugin, None)));
        }

        if let Some(wish) = self.wish_for(request) {
            return (Choice::Wished(wish.exact().cloned()), self.as_wished(request, wish, patience));
        }
        if let Some(pinned) = &request.version {
            return self.version_or_stand_in(request, pinned, Choice::Exact, patience);
        }
        if let Some(locked) = self.locked_version(request) {
            return self.as_locked(request, locked, patience);
        }
        (Choice::Newest, self.newest(request, patience))
    }

    fn local_schema(&self, package: &Path, name: &str) -> Option<PathBuf> {
        let path = folders::local_schema(package, name)?;
        if let Some(cause) = folders::refusal_to_read(&path, package) {
            self.store.add_trouble(format!("{} is not read: {cause}", path.display()));
            return None;
        }
        Some(path)
    }

    fn as_locked(&self, request: &PackageRequest, version: &Version, patience: Patience) -> (Choice, LocatedResult) {
        let (choice, mut found) = self.version_or_stand_in(request, version, Choice::Locked, patience);
        let is_had = choice == Choice::Locked && !is_out_of_reach(&found);
        if is_had || !self.may_be_locked_as_namesake(request) || self.file_in_folders(request, version).is_some() {
            return (choice, found);
        }

        let entry = format!("{} {version} in {LOCK_FILE}", request.name);
        if self.is_unreleased(request, version) {
            self.store.add_trouble(format!(
                "{entry} is passed over for a package of that name that has no such version; run `pulint schema lock`"
            ));
            return (Choice::Newest, self.newest(request, patience));
        }

        if let Err(Unavailable::Failed { advice, .. }) = &mut found {
            *advice =
                format!("{advice}; if {entry} is another package of that name, run `pulint schema lock --update`");
        }
        (choice, found)
    }

    fn version_or_stand_in(
        &self,
        request: &PackageRequest,
        version: &Version,
        choice: Choice,
        patience: Patience,
    ) -> (Choice, LocatedResult) {
        let found = self.locate(request, version, patience);

        // A damaged file in one of the user's folders is theirs to hear of, so nothing stands in for it.
        if is_out_of_reach(&found)
            && self.file_in_folders(request, version).is_none()
            && let Some(stand_in) = self.newest_at_hand(request, |other| is_compatible(other, version))
        {
            return (Choice::StandIn(version.clone()), Ok(stand_in));
        }
        (choice, found)
    }

    /// For a request that is neither pinned nor locked.
    fn newest(&self, request: &PackageRequest, patience: Patience) -> LocatedResult {
        let in_folders = self.files_in_folders(request);
        if let Some(version) = most_preferred(in_folders.iter().map(|file| &file.version)) {
            return self.locate(request, version, patience);
        }

        let found = self.as_pulumi_would(request, patience);
        if !is_out_of_reach(&found) {
            return found;
        }

        let Some(at_hand) = self.newest_at_hand(request, |_| true) else { return found };
        if let Err(Unavailable::Failed { cause, .. }) = &found
            && !self.store.is_offline()
        {
            self.store.add_trouble(format!("{} is used, and may not be the latest: {cause}", at_hand.package.title()));
        }
        Ok(at_hand)
    }

    /// The version of the newest installed plugin, else the latest.
    fn as_pulumi_would(&self, request: &PackageRequest, patience: Patience) -> LocatedResult {
        let installed = self.store.installed_plugins().iter().filter(|plugin| plugin.name == request.name);
        // A parameterized package is served by a plugin of another name.
        if request.base.is_none()
            && let Some(version) = most_preferred(installed.map(|plugin| &plugin.version))
        {
            tracing::debug!(package = request.name, %version, "trying the version of the installed plugin");
            let found = self.locate(request, version, patience);
            if !matches!(found, Err(Unavailable::Failed { .. })) {
                return found;
            }
        }

        match self.in_pulumi_cache(request, None) {
            Some(located) => Ok(located),
            None => self.download_or_run_plugin(request, patience),
        }
    }
}

/// Whether another version may serve: this one is neither on its way, nor at odds with the lock.
fn is_out_of_reach(found: &LocatedResult) -> bool {
    matches!(found, Err(Unavailable::Failed { .. } | Unavailable::NeedsPlugin))
}

pub(super) fn most_preferred<'a>(versions: impl Iterator<Item = &'a Version>) -> Option<&'a Version> {
    versions.max_by_key(|version| preference(version))
}

/// The order in which Pulumi prefers versions: any stable release beats any prerelease.
pub(super) fn preference(version: &Version) -> impl Ord + use<> {
    (version.pre.is_empty(), version.clone())
}

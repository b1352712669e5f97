//! The places that may have a schema, in the order in which they are tried.

use semver::Version;

use super::{LocatedResult, Patience, Resolver};
use crate::schema::publisher::{PLUGIN, Publisher, Wanted};
use crate::schema::request::{Origin, PackageRequest};
use crate::schema::{SchemaSource, Unavailable};
use crate::store::download::{DownloadResult, NoDownload};
use crate::store::{Located, plugin_command, stated_version};

const HOW_TO_RUN_PLUGIN: &str = "pass `--run-plugins`, or put its schema in a folder given to `--schemas`";

impl Resolver {
    /// Exactly this version, from the first place that has it.
    pub(super) fn locate(&self, request: &PackageRequest, version: &Version, patience: Patience) -> LocatedResult {
        let locked = self.scope.lock.entry(request, version);
        let located = if let Some(file) = self.file_in_folders(request, version) {
            Located::new(self.store.open(&file.path, Some(version))?, file.found_in, file.publisher)
        } else if self.is_publisher_settled(request)
            && let Some(located) = self.in_own_cache(request, version)
        {
            located
        } else if let Some(located) = self.in_pulumi_cache(request, Some(version))
            && self.hold_against_lock(&located, locked).is_ok()
        {
            located
        } else {
            let pinned = PackageRequest { version: Some(version.clone()), ..request.clone() };
            match self.download_or_run_plugin(&pinned, patience) {
                Err(failure @ Unavailable::Failed { .. }) => self.in_own_cache(request, version).ok_or(failure)?,
                other => other?,
            }
        };

        self.hold_against_lock(&located, locked)?;
        Ok(located)
    }

    /// Whether the registry need not be asked if a private package comes before the public one.
    fn is_publisher_settled(&self, request: &PackageRequest) -> bool {
        matches!(Wanted::by(request), Wanted::Exactly(_))
            || self.store.is_offline()
            || (self.store.registry.login(request).is_none() && !self.store.registry.withholds_token(request))
    }

    pub(super) fn download_or_run_plugin(&self, request: &PackageRequest, patience: Patience) -> LocatedResult {
        let failure = match self.download(request, patience) {
            Ok(located) => return Ok(located),
            Err(failure) if !self.may_run_plugin(request) => return Err(failure.into()),
            Err(failure) => failure,
        };

        match patience {
            Patience::Wait => self.run_plugin(request, &failure),
            Patience::Defer => Err(Unavailable::Pending),
        }
    }

    /// Whether the registry has said that the package has no such version.
    pub(super) fn is_unreleased(&self, request: &PackageRequest, version: &Version) -> bool {
        let pinned = PackageRequest { version: Some(version.clone()), ..request.clone() };
        request.is_published()
            && !is_generated(request)
            && matches!(self.download(&pinned, Patience::Defer), Err(NoDownload::Absent(_)))
    }

    fn download(&self, request: &PackageRequest, patience: Patience) -> DownloadResult {
        if request.is_published() {
            return self.download_published(request, patience);
        }

        // A component in git may be in the user's private registry too, which knows its tags but not its commits.
        let may_be_registered = matches!(request.origin, Origin::Git(_))
            && request.version.is_some()
            && !self.store.is_offline()
            && self.store.registry.login(request).is_some();
        if !may_be_registered {
            return Err(NoDownload::Absent(Unavailable::NeedsPlugin));
        }
        match self.download_published(request, patience) {
            Err(NoDownload::Absent(_)) => Err(NoDownload::Absent(Unavailable::NeedsPlugin)),
            other => other,
        }
    }

    fn download_published(&self, request: &PackageRequest, patience: Patience) -> DownloadResult {
        if is_generated(request) {
            let cause = "only the plugin that makes it from parameters knows its schema";
            return Err(NoDownload::Absent(Unavailable::failed(cause, HOW_TO_RUN_PLUGIN)));
        }
        if self.store.is_offline() {
            let advice =
                "run `pulint schema fetch` with the network on, or put its schema in a folder given to `--schemas`";
            return Err(NoDownload::Unknown(Unavailable::failed("it is not at hand, and pulint is offline", advice)));
        }

        if let Some(known) = self.store.downloads.get(request).or_else(|| self.store.recent_download(request)) {
            return known;
        }
        match patience {
            Patience::Wait => self.store.download(request),
            Patience::Defer => Err(NoDownload::Unknown(Unavailable::Pending)),
        }
    }

    /// Pulumi downloads any plugin that is not local.
    fn may_run_plugin(&self, request: &PackageRequest) -> bool {
        self.store.options.run_plugins && (!self.store.is_offline() || is_local(request))
    }

    fn run_plugin(&self, request: &PackageRequest, no_download: &NoDownload) -> LocatedResult {
        let index = plugin_command::get_schema(request, &self.store.registry.backends)
            .map_err(|error| Unavailable::failed(error, "make sure that `pulumi install` works in this project"))?;
        let version = request.version.clone().or_else(|| stated_version(&index));

        let publisher = presumed_publisher(request);
        // The registry's copy would differ, and a local plugin changes without a new version.
        let is_provisional = matches!(no_download, NoDownload::Unknown(_));
        let package = match (&publisher, version) {
            (Some(publisher), Some(version)) if !is_provisional => {
                self.store.keep_package(request, publisher, version, index)
            }
            (_, version) => self.store.new_package(index, version),
        };

        Ok(Located { package, source: SchemaSource::PluginCommand, publisher, is_provisional })
    }
}

/// Whose a schema is that Pulumi got for this request.
pub(super) fn presumed_publisher(request: &PackageRequest) -> Option<Publisher> {
    match Wanted::by(request) {
        _ if is_local(request) => None,
        Wanted::Exactly(publisher) => Some(publisher),
        wanted => wanted.public(),
    }
}

/// Whether only its plugin knows its schema.
pub(super) fn is_generated(request: &PackageRequest) -> bool {
    matches!(Wanted::by(request), Wanted::Exactly(publisher) if publisher.source == PLUGIN)
}

fn is_local(request: &PackageRequest) -> bool {
    matches!(request.origin, Origin::Local(_))
}

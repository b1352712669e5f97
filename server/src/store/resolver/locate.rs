//! The places that may have a schema, in the order in which they are tried.

use semver::Version;

use super::{Located, LocatedResult, Patience, Resolver};
use crate::schema::request::{Origin, PackageRequest};
use crate::schema::{Index, Package, SchemaSource, Unavailable};
use crate::store::{PackageResult, SchemaFile, plugin_command, stated_version};

impl Resolver {
    /// Exactly this version, from the first place that has it.
    pub(super) fn locate(&self, request: &PackageRequest, version: &Version, patience: Patience) -> LocatedResult {
        let locked_hash = self.scope.lock.sha256(&request.name, version);
        let agrees_with_lock = |package: &Package| locked_hash.is_none_or(|hash| hash == package.index.header.sha256);

        let located = if let Some(file) = self.file_in_folders(&request.name, version) {
            Located { package: self.store.open(&file.path, Some(version))?, source: file.found_in }
        } else if let Some(package) = self.store.cache.package(&request.name, version) {
            Located { package, source: SchemaSource::Cache }
        } else if let Some(located) = self.in_pulumi_cache(request, Some(version))
            && agrees_with_lock(&located.package)
        {
            located
        } else {
            let pinned = PackageRequest { version: Some(version.clone()), ..request.clone() };
            self.download_or_run_plugin(&pinned, patience)?
        };

        if !agrees_with_lock(&located.package) {
            return Err(Unavailable::LockMismatch { version: version.clone(), source: located.source });
        }
        Ok(located)
    }

    pub(super) fn files_in_folders(&self, name: &str) -> Vec<SchemaFile> {
        let mut files = Vec::new();
        for folder in self.folders() {
            files.extend(self.store.schemas_in_folder(folder).iter().filter(|file| file.name == name).cloned());
        }
        files
    }

    pub(super) fn file_in_folders(&self, name: &str, version: &Version) -> Option<SchemaFile> {
        self.files_in_folders(name).into_iter().find(|file| file.version == *version)
    }

    /// Opens one of [`Self::everything_at_hand`], if it can be read and is the package that its name says.
    pub(super) fn open_at_hand(&self, file: &SchemaFile) -> Option<Located> {
        let package = match file.found_in {
            SchemaSource::Cache => Package::new(Index::open(&file.path)?, Some(file.version.clone())),
            _ => self.store.open(&file.path, Some(&file.version)).ok()?,
        };
        if file.may_be_parameterized && *package.name != file.name {
            return None;
        }
        Some(Located { package, source: file.found_in })
    }

    /// With no version, only a parameterized package is looked for, since the registry may not have it.
    pub(super) fn in_pulumi_cache(&self, request: &PackageRequest, version: Option<&Version>) -> Option<Located> {
        if self.scope.shuns_pulumi_cache {
            return None;
        }

        for file in self.store.schemas_in_pulumi_cache() {
            let package = match &request.base {
                // The file is named for the base plugin, so only its content tells the version.
                Some(base) if file.may_be_parameterized && file.name == *base => {
                    let package = self.store.open(&file.path, None).ok();
                    package.filter(|package| version.is_none() || package.version.as_ref() == version)
                }
                None if file.name == request.name && Some(&file.version) == version => {
                    self.store.open(&file.path, version).ok()
                }
                _ => None,
            };
            if let Some(package) = package
                && *package.name == request.name
            {
                return Some(Located { package, source: file.found_in });
            }
        }
        None
    }

    pub(super) fn download_or_run_plugin(&self, request: &PackageRequest, patience: Patience) -> LocatedResult {
        let downloaded = self.download(request, patience);
        if downloaded.is_ok() || !self.may_run_plugin(request) {
            return downloaded;
        }

        match patience {
            Patience::Wait => Located::from_result(self.run_plugin(request), SchemaSource::PluginCommand),
            Patience::Defer => Err(Unavailable::Pending),
        }
    }

    fn download(&self, request: &PackageRequest, patience: Patience) -> LocatedResult {
        if !request.is_published() {
            return Err(Unavailable::NeedsPlugin);
        }
        if self.store.is_offline() {
            let advice =
                "run `pulint schema fetch` with the network on, or put its schema in a folder given to `--schemas`";
            return Err(Unavailable::failed("it is not at hand, and pulint is offline", advice));
        }

        if let Some(in_this_run) = self.store.downloads.get(request) {
            return Located::from_result(in_this_run, SchemaSource::Registry);
        }
        if let Some(in_earlier_run) = self.store.recent_download(request) {
            return Located::from_result(in_earlier_run, SchemaSource::Cache);
        }

        match patience {
            Patience::Wait => Located::from_result(self.store.download(request), SchemaSource::Registry),
            Patience::Defer => Err(Unavailable::Pending),
        }
    }

    /// Pulumi downloads any plugin that is not local.
    fn may_run_plugin(&self, request: &PackageRequest) -> bool {
        self.store.options.run_plugins && (!self.store.is_offline() || is_local(request))
    }

    fn run_plugin(&self, request: &PackageRequest) -> PackageResult {
        let mut index = plugin_command::get_schema(request)
            .map_err(|error| Unavailable::failed(error, "make sure that `pulumi install` works in this project"))?;
        let version = request.version.clone().or_else(|| stated_version(&index));

        // A local plugin changes without a new version, so its schema is not kept.
        if let Some(version) = &version
            && !is_local(request)
        {
            index = self.store.cache.keep_package(&request.name, version, index);
        }
        Ok(Package::new(index, version))
    }
}

fn is_local(request: &PackageRequest) -> bool {
    matches!(request.origin, Origin::Local(_))
}

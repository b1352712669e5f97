//! Opening and keeping packages. Every one is made here, so that the store hears of what is wrong inside it.

use std::path::Path;
use std::sync::Arc;

use semver::Version;

use super::{PackageResult, Store, cache, stated_version};
use crate::base::locked;
use crate::schema::publisher::Publisher;
use crate::schema::request::PackageRequest;
use crate::schema::{Index, Package, Unavailable};

impl Store {
    /// Opens a schema file through its index, which is made on first use.
    pub fn open(&self, path: &Path, version: Option<&Version>) -> PackageResult {
        self.opened_files.get_or_compute(path.to_owned(), || {
            self.watch(path);
            let index = self.cache.index_of(path).map_err(|error| {
                tracing::info!(path = %path.display(), "a schema file cannot be used");
                let cause = format!("{} cannot be used: {error}", path.display());
                Unavailable::failed(cause, "replace or remove that file")
            })?;

            let version = version.cloned().or_else(|| stated_version(&index));
            Ok(self.new_package(index, version))
        })
    }

    pub(super) fn cached_package(
        &self,
        request: &PackageRequest,
        publisher: &Publisher,
        version: &Version,
    ) -> Option<Arc<Package>> {
        let path = self.cache.package_path(&self.cache_key(request, publisher, version))?;
        if path.exists() { self.open_cached(&path, version) } else { None }
    }

    pub(super) fn open_cached(&self, path: &Path, version: &Version) -> Option<Arc<Package>> {
        match cache::open_download(path) {
            Ok(index) => {
                self.watch(path);
                Some(self.new_package(index, Some(version.clone())))
            }
            Err(error) => {
                // With the network on it is downloaded again, which costs only time.
                if self.is_offline() {
                    self.add_trouble(format!("{} cannot be used: {error}; run `pulint schema fetch`", path.display()));
                }
                None
            }
        }
    }

    pub(super) fn keep_package(
        &self,
        request: &PackageRequest,
        publisher: &Publisher,
        version: Version,
        index: Index,
    ) -> Arc<Package> {
        let index = self.cache.keep_package(&self.cache_key(request, publisher, &version), index);
        self.new_package(index, Some(version))
    }

    pub(super) fn new_package(&self, index: Index, version: Option<Version>) -> Arc<Package> {
        let package = Package::new(index, version);
        let mut packages = locked(&self.packages);
        packages.retain(|each| each.strong_count() > 0);
        packages.push(Arc::downgrade(&package));
        package
    }

    /// A line for each type that was needed and could not be read.
    pub(super) fn unreadable_types(&self) -> Vec<String> {
        let mut lines = Vec::new();
        for package in locked(&self.packages).iter().filter_map(|each| each.upgrade()) {
            for (token, cause) in package.unreadable_types() {
                let title = package.title();
                lines.push(format!(
                    "`{token}` in the schema of {title} cannot be read, so its values are not checked: {cause}"
                ));
            }
        }
        lines
    }

    pub(super) fn backend_of(&self, request: &PackageRequest) -> Option<String> {
        self.registry.backends.url(request.backend.as_deref())
    }

    fn cache_key<'a>(
        &self,
        request: &'a PackageRequest,
        publisher: &'a Publisher,
        version: &'a Version,
    ) -> cache::PackageKey<'a> {
        let backend = if publisher.is_private() { self.backend_of(request) } else { None };
        cache::PackageKey { backend, publisher, name: &request.name, version }
    }
}

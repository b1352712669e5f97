//! Asks the registry as seldom as possible, and keeps what it gives.

use std::time::Instant;

use super::cache::RegistryAnswer;
use super::registry::{Fetched, RegistryError};
use super::{PackageResult, Store};
use crate::schema::Package;
use crate::schema::request::PackageRequest;

impl Store {
    /// Downloads a package at the version in the request, else the latest, once for each run.
    pub(super) fn download(&self, request: &PackageRequest) -> PackageResult {
        self.downloads.get_or_compute(request.clone(), || {
            // Runs that start together take turns, and all but the first find the work done.
            let _turn = self.cache.take_turn(&request.name);
            self.recent_download(request).unwrap_or_else(|| self.ask_registry(request))
        })
    }

    /// What the registry said a short while ago.
    pub(super) fn recent_download(&self, request: &PackageRequest) -> Option<PackageResult> {
        let answer = self.cache.recall(&self.registry.question(request))?;
        tracing::debug!(package = request.name, %answer, "the registry's last answer still holds");

        match answer {
            RegistryAnswer::Version(version) => self.cache.package(&request.name, &version).map(Ok),
            RegistryAnswer::NotFound => Some(Err(RegistryError::NotFound.explain(request))),
        }
    }

    fn ask_registry(&self, request: &PackageRequest) -> PackageResult {
        let question = self.registry.question(request);
        let package = match self.registry.fetch(request, &|version| self.cache.package(&request.name, version)) {
            Ok(Fetched::Cached(package)) => package,
            Ok(Fetched::Downloaded(index, version)) => {
                let index = self.cache.keep_package(&request.name, &version, index);
                Package::new(index, Some(version))
            }
            Err(error @ RegistryError::NotFound) => {
                self.cache.remember(&question, &RegistryAnswer::NotFound);
                return Err(error.explain(request));
            }
            Err(error) => {
                self.first_failed_download.get_or_init(Instant::now);
                return Err(error.explain(request));
            }
        };

        if let Some(version) = &package.version {
            self.cache.remember(&question, &RegistryAnswer::Version(version.clone()));
        }
        Ok(package)
    }
}

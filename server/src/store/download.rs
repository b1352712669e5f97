//! Asks the registry as seldom as possible, and keeps what it gives.

use std::time::Instant;

use super::cache::RegistryAnswer;
use super::registry::{Content, Doubt, Fetched, RegistryError};
use super::{Located, Store};
use crate::schema::request::PackageRequest;
use crate::schema::{SchemaSource, Unavailable};

pub type DownloadResult = Result<Located, NoDownload>;

#[derive(Clone)]
pub enum NoDownload {
    /// The registry does not have it.
    Absent(Unavailable),
    /// The registry may have it, and could not be asked.
    Unknown(Unavailable),
}

impl Store {
    /// Downloads a package at the version in the request, else the latest, once for each run.
    pub(super) fn download(&self, request: &PackageRequest) -> DownloadResult {
        self.downloads.get_or_compute(request.clone(), || {
            // Runs that start together take turns, and all but the first find the work done.
            let _turn = self.cache.take_turn(&request.name);
            self.recent_download(request).unwrap_or_else(|| self.ask_registry(request))
        })
    }

    /// What the registry said a short while ago.
    pub(super) fn recent_download(&self, request: &PackageRequest) -> Option<DownloadResult> {
        // Those answers are for users with no token, who expect no private package.
        if self.registry.withholds_token(request) {
            return None;
        }

        let answer = self.cache.recall(&self.registry.question(request))?;
        tracing::debug!(package = request.name, "the registry's last answer still holds");

        match answer {
            RegistryAnswer::Found { publisher, version } => {
                let package = self.cached_package(request, &publisher, &version)?;
                Some(Ok(Located::new(package, SchemaSource::Cache, Some(publisher))))
            }
            RegistryAnswer::NotFound(absence) => {
                Some(Err(NoDownload::Absent(RegistryError::NotFound(absence).explain(request))))
            }
        }
    }

    fn ask_registry(&self, request: &PackageRequest) -> DownloadResult {
        let fetched =
            self.registry.fetch(request, &|publisher, version| self.cached_package(request, publisher, version));
        let Fetched { publisher, content, doubt } = fetched.map_err(|error| self.note_failure(request, error))?;

        let mut is_provisional = false;
        if let Some(doubt) = doubt {
            self.add_trouble(doubt.to_string());
            is_provisional = true;
        }

        let package = match content {
            Content::Cached(package) => package,
            Content::Downloaded(index, version) if is_provisional => self.new_package(index, Some(version)),
            Content::Downloaded(index, version) => self.keep_package(request, &publisher, version, index),
            Content::Provisional(index, version) => {
                let package = self.new_package(index, version);
                self.add_trouble(format!(
                    "the registry did not give the schema of {}, so a public copy serves for this run",
                    package.title()
                ));
                is_provisional = true;
                package
            }
        };

        if !is_provisional && let Some(version) = package.version.clone() {
            self.remember(request, &RegistryAnswer::Found { publisher: publisher.clone(), version });
        }
        Ok(Located { package, source: SchemaSource::Registry, publisher: Some(publisher), is_provisional })
    }

    fn note_failure(&self, request: &PackageRequest, error: RegistryError) -> NoDownload {
        let unavailable = error.explain(request);
        if self.registry.withholds_token(request) {
            self.add_trouble(Doubt::TokenWithheld.to_string());
            return NoDownload::Unknown(unavailable);
        }

        let RegistryError::NotFound(absence) = error else {
            self.first_failed_download.get_or_init(Instant::now);
            return NoDownload::Unknown(unavailable);
        };

        self.remember(request, &RegistryAnswer::NotFound(absence));
        NoDownload::Absent(unavailable)
    }

    fn remember(&self, request: &PackageRequest, answer: &RegistryAnswer) {
        self.cache.remember(&self.registry.question(request), answer);
    }
}

impl From<NoDownload> for Unavailable {
    fn from(failure: NoDownload) -> Self {
        let (NoDownload::Absent(unavailable) | NoDownload::Unknown(unavailable)) = failure;
        unavailable
    }
}

//! The public addresses to try when the registry's API gives no schema.

use semver::Version;

use super::{Content, Fetched, Registry, RegistryError};
use crate::schema::Index;
use crate::schema::publisher::{GITHUB, PULUMI, Publisher, URL, Wanted, repository};
use crate::schema::request::PackageRequest;
use crate::store::http::HttpError;
use crate::store::stated_version;

pub struct FallbackHosts {
    /// Has the latest schema of each package.
    pub site: String,
    /// Has the files of each tagged release.
    pub github_files: String,
}

impl FallbackHosts {
    pub fn public() -> Self {
        Self { site: "https://www.pulumi.com".into(), github_files: "https://raw.githubusercontent.com".into() }
    }
}

impl Registry {
    /// Gives back `error`, which is the API's, unless a copy of that very package is found.
    pub(super) fn fall_back(&self, request: &PackageRequest, error: RegistryError) -> Result<Fetched, RegistryError> {
        let Some(hosts) = &self.fallbacks else { return Err(error) };
        let Some(publisher) = self.surely_public(request, &error) else { return Err(error) };
        let Some(repository) = github_repository(request, &publisher) else { return Err(error) };
        tracing::info!(package = request.name, "the registry gave no schema, so public addresses are tried");

        let found = match &request.version {
            Some(version) => self.release_on_github(hosts, &request.name, version, &repository),
            None => self.latest_on_site(hosts, &request.name, &publisher),
        };
        let index = match found {
            Ok(Some(index)) => index,
            // "Not found" is remembered, so it is said only when every place has said so.
            Err(failure) if error.is_not_found() => return Err(failure),
            _ => return Err(error),
        };

        // Its bytes are not the registry's, so it lasts only if the registry has none.
        let content = match request.version.clone() {
            Some(version) if error.is_not_found() => Content::Downloaded(index, version),
            pinned => {
                let version = pinned.or_else(|| stated_version(&index));
                Content::Provisional(index, version)
            }
        };
        Ok(Fetched { publisher, content, doubt: None })
    }

    fn surely_public(&self, request: &PackageRequest, error: &RegistryError) -> Option<Publisher> {
        let wanted = Wanted::by(request);
        let may_be_hidden = wanted.may_be_private() && !error.is_not_found() && self.login(request).is_some();
        if may_be_hidden || !request.is_published() { None } else { wanted.public() }
    }

    /// The site knows packages by name alone, so the schema must show whose it is.
    fn latest_on_site(
        &self,
        hosts: &FallbackHosts,
        name: &str,
        publisher: &Publisher,
    ) -> Result<Option<Index>, RegistryError> {
        let url = format!("{}/registry/packages/{name}/schema.json", hosts.site);
        let Some(index) = self.download_if_there(&url, name)? else { return Ok(None) };

        let stated = match index.header.download_url.as_deref() {
            Some(url) if !url.is_empty() => Publisher::of_address(name, url),
            _ => Publisher::new(PULUMI, PULUMI),
        };
        Ok(if stated == *publisher && !index.header.is_parameterized { Some(index) } else { None })
    }

    fn release_on_github(
        &self,
        hosts: &FallbackHosts,
        name: &str,
        version: &Version,
        repository: &str,
    ) -> Result<Option<Index>, RegistryError> {
        let release = format!("{}/{repository}/v{version}", hosts.github_files);
        for path in [&format!("provider/cmd/pulumi-resource-{name}/schema.json"), "schema.json", "schema.yaml"] {
            if let Some(index) = self.download_if_there(&format!("{release}/{path}"), name)? {
                return Ok(Some(index));
            }
        }
        Ok(None)
    }

    fn download_if_there(&self, url: &str, name: &str) -> Result<Option<Index>, RegistryError> {
        match self.download_schema(url, name) {
            Err(RegistryError::Download(HttpError::Status(404)) | RegistryError::OtherPackage(_)) => Ok(None),
            other => other.map(Some),
        }
    }
}

/// `OWNER/REPOSITORY`.
fn github_repository(request: &PackageRequest, publisher: &Publisher) -> Option<String> {
    if publisher.source == PULUMI && matches!(&*publisher.name, PULUMI | "pulumiverse") {
        return Some(format!("{}/pulumi-{}", publisher.name, request.name));
    }
    if !matches!(&*publisher.source, PULUMI | URL) {
        return None;
    }

    let place = repository(request.download_url.as_deref()?, &request.name);
    let path = place.strip_prefix(GITHUB)?;
    if path.matches('/').count() == 1 { Some(path.to_owned()) } else { None }
}

//! The public addresses to try when the registry's API gives no schema.

use semver::Version;

use super::api::RegistryEntry;
use super::publisher::github_owner;
use super::{Fetched, Registry};
use crate::schema::request::PackageRequest;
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
    /// `listed` is what the API said of the package before it failed.
    pub(super) fn fall_back(&self, request: &PackageRequest, listed: Option<&RegistryEntry>) -> Option<Fetched> {
        let hosts = self.fallbacks.as_ref()?;
        tracing::info!(package = request.name, "the registry gave no schema, so public addresses are tried");

        match &request.version {
            Some(version) => self.release_on_github(hosts, &request.name, version, likely_owner(request, listed)),
            None => self.latest_on_site(hosts, &request.name),
        }
    }

    fn latest_on_site(&self, hosts: &FallbackHosts, name: &str) -> Option<Fetched> {
        let url = format!("{}/registry/packages/{name}/schema.json", hosts.site);
        let index = self.download_schema(&url, name).ok()?;

        // 0.0.0 keeps this one from passing for any pinned release.
        let version = stated_version(&index).unwrap_or(Version::new(0, 0, 0));
        Some(Fetched::Downloaded(index, version))
    }

    fn release_on_github(&self, hosts: &FallbackHosts, name: &str, version: &Version, owner: &str) -> Option<Fetched> {
        let release = format!("{}/{owner}/pulumi-{name}/v{version}", hosts.github_files);
        for path in [&format!("provider/cmd/pulumi-resource-{name}/schema.json"), "schema.json", "schema.yaml"] {
            if let Ok(index) = self.download_schema(&format!("{release}/{path}"), name) {
                return Some(Fetched::Downloaded(index, version.clone()));
            }
        }
        None
    }
}

fn likely_owner<'a>(request: &'a PackageRequest, listed: Option<&'a RegistryEntry>) -> &'a str {
    let from_program = request.download_url.as_deref().and_then(github_owner);
    let from_registry = listed.and_then(|listed| github_owner(listed.repository.as_deref()?));
    from_program.or(from_registry).unwrap_or("pulumi")
}

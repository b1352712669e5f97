//! What one part of a project says for all its requests for packages.

use foldhash::HashSet;

use crate::program::Project;
use crate::schema::request::{Origin, PackageRequest};

#[derive(Default)]
pub struct RequestDefaults {
    /// The project's `backend.url`.
    pub backend: Option<String>,
    /// A plugin is downloaded once, so one resource's `pluginDownloadURL` serves the others too.
    with_download_url: Vec<PackageRequest>,
}

impl RequestDefaults {
    pub fn of(project: &Project) -> Self {
        let mut with_download_url = Vec::new();
        for template in project.templates() {
            let mut seen = HashSet::default();
            for token_use in template.token_uses() {
                if !seen.insert((&token_use.token.text, template.plugin_options(token_use))) {
                    continue;
                }
                let request = template.package_for(token_use).request;
                if request.download_url.is_some() && !with_download_url.contains(&request) {
                    with_download_url.push(request);
                }
            }
        }

        let backend = project.program.as_ref().and_then(|program| program.packages.backend.clone());
        Self { backend, with_download_url }
    }

    pub fn complete(&self, request: &PackageRequest) -> PackageRequest {
        let mut request = PackageRequest { backend: self.backend.clone(), ..request.clone() };
        if request.download_url.is_some() || request.origin != Origin::Registry {
            return request;
        }

        let is_same_plugin = |other: &&PackageRequest| {
            let versions_differ =
                other.version.is_some() && request.version.is_some() && other.version != request.version;
            other.name == request.name && !versions_differ
        };
        if let Some(other) = self.with_download_url.iter().find(is_same_plugin) {
            request.download_url = other.download_url.clone();
        }
        request
    }
}

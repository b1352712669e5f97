//! The questions that the registry's API answers.

use std::io::Read;

use flate2::read::GzDecoder;
use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use super::{Absence, Registry, RegistryError};
use crate::base::limits;
use crate::schema::is_gzip;
use crate::schema::publisher::Publisher;
use crate::schema::request::{PackageRequest, is_package_name};
use crate::store::backend::Api;
use crate::store::http::HttpError;

/// Keeps a server that always offers another page from holding a run for ever.
pub const MOST_PAGES: usize = 50;

/// One version of one publisher's package.
#[derive(Clone, Default, Deserialize)]
#[serde(default)]
pub struct RegistryEntry {
    pub name: String,
    pub publisher: String,
    pub source: String,
    pub version: String,
    #[serde(rename = "schemaURL")]
    pub schema_url: String,
    #[serde(rename = "pluginDownloadURL")]
    pub download_url: Option<String>,
    #[serde(rename = "repoUrl")]
    pub repository: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct RegistryPage {
    /// It may be null, but JSON without it is some other answer.
    #[serde(deserialize_with = "Option::deserialize")]
    packages: Option<Vec<RegistryEntry>>,
    continuation_token: Option<String>,
}

impl Registry {
    /// The latest version of each package with this name.
    pub(super) fn entries_named(&self, api: &Api, name: &str) -> Result<Vec<RegistryEntry>, RegistryError> {
        self.entries_at(api, &format!("?limit=499&name={name}"), name)
    }

    /// Every version of the package that an entry is of.
    pub(super) fn entries_of_versions(
        &self,
        api: &Api,
        of: &RegistryEntry,
    ) -> Result<Vec<RegistryEntry>, RegistryError> {
        let [source, owner, name] = [&of.source, &of.publisher, &of.name].map(|part| path_segment(part));
        self.entries_at(api, &format!("/{source}/{owner}/{name}/versions?limit=499"), &of.name)
    }

    fn entries_at(&self, api: &Api, path_and_query: &str, name: &str) -> Result<Vec<RegistryEntry>, RegistryError> {
        let mut entries = Vec::new();
        let mut continuation = String::new();
        for _ in 0..MOST_PAGES {
            let page: RegistryPage = self.ask(api, &format!("{path_and_query}{continuation}"))?;
            entries.extend(page.packages.into_iter().flatten().filter(|entry| entry.name == name));

            let next = page.continuation_token.unwrap_or_default();
            if next.is_empty() {
                return Ok(entries);
            }
            continuation = format!("&continuationToken={}", utf8_percent_encode(&next, NON_ALPHANUMERIC));
        }
        Err(RegistryError::TooManyPages)
    }

    /// The requested version of this publisher's package.
    pub(super) fn entry_of_version(
        &self,
        api: &Api,
        request: &PackageRequest,
        publisher: &Publisher,
    ) -> Result<RegistryEntry, RegistryError> {
        let source = path_segment(&publisher.source);
        let owner = path_segment(&publisher.name);
        let version = match &request.version {
            Some(version) => version.to_string().replace('+', "%2B"),
            None => "latest".to_owned(),
        };

        let entry: RegistryEntry = self.ask(api, &format!("/{source}/{owner}/{}/versions/{version}", request.name))?;
        if entry.name != request.name || entry.publisher() != Publisher::new(&publisher.source, &publisher.name) {
            return Err(RegistryError::UnexpectedAnswer);
        }
        Ok(entry)
    }

    /// The only place that sends the access token.
    fn ask<T: DeserializeOwned>(&self, api: &Api, path_and_query: &str) -> Result<T, RegistryError> {
        let mut headers = vec![("Accept", "application/vnd.pulumi+9".to_owned())];
        if let Some(token) = &api.token {
            headers.push(("Authorization", format!("token {token}")));
        }

        let url = format!("{}/api/registry/packages{path_and_query}", api.url);
        let body = match self.http.get(&url, &headers) {
            Ok(body) => body,
            Err(HttpError::Status(404)) => return Err(RegistryError::NotFound(Absence::default())),
            Err(error) => return Err(RegistryError::Api(error)),
        };

        let answer = if is_gzip(&body) {
            serde_json::from_reader(GzDecoder::new(&body[..]).take(limits::FILE_BYTES as u64))
        } else {
            serde_json::from_slice(&body)
        };
        answer.map_err(|_| RegistryError::UnexpectedAnswer)
    }
}

impl RegistryEntry {
    pub fn publisher(&self) -> Publisher {
        Publisher::new(&self.source, &self.publisher)
    }

    /// As `pulumi package add` takes it.
    pub fn address(&self) -> String {
        format!("{}/{}/{}", self.source, self.publisher, self.name)
    }
}

fn path_segment(text: &str) -> String {
    if is_package_name(text) { text.to_owned() } else { utf8_percent_encode(text, NON_ALPHANUMERIC).to_string() }
}

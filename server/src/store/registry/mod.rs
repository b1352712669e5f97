//! Downloads a package's schema from Pulumi's registry.

mod api;
mod error;
mod fallback;
mod publisher;

use std::sync::Arc;
use std::time::Duration;

use api::RegistryEntry;
pub use error::RegistryError;
use fallback::FallbackHosts;
use semver::Version;

use super::environment::variable;
use super::http::{Http, Progress};
use crate::schema::request::{PackageRequest, parse_version};
use crate::schema::{Index, Package};

const PUBLIC_API: &str = "https://api.pulumi.com";
const USUAL_TIMEOUT: Duration = Duration::from_secs(20);

pub struct Registry {
    api: String,
    token: Option<String>,
    /// `None` when the registry has been moved.
    fallbacks: Option<FallbackHosts>,
    http: Http,
}

#[expect(clippy::large_enum_variant, reason = "one is made for each download")]
pub enum Fetched {
    Cached(Arc<Package>),
    Downloaded(Index, Version),
}

/// Gives a version of the requested package, if it needs no download.
type CacheLookup<'a> = &'a dyn Fn(&Version) -> Option<Arc<Package>>;

impl Registry {
    pub fn from_environment(progress: Option<Arc<dyn Progress>>) -> Self {
        let moved_to = variable("PULUMI_API");
        Self {
            api: moved_to.as_deref().unwrap_or(PUBLIC_API).trim_end_matches('/').to_owned(),
            token: variable("PULUMI_ACCESS_TOKEN"),
            fallbacks: if moved_to.is_some() { None } else { Some(FallbackHosts::public()) },
            http: Http::new(timeout_from_environment(), progress),
        }
    }

    /// Everything that the answer to a request depends on.
    pub fn question(&self, request: &PackageRequest) -> String {
        let PackageRequest { name, version, download_url, origin, base, .. } = request;
        format!("{:?}", (&self.api, self.token.is_some(), name, version, download_url, origin, base))
    }

    /// Finds the version that is meant, and downloads it unless `cached` has it.
    pub fn fetch(&self, request: &PackageRequest, cached: CacheLookup) -> Result<Fetched, RegistryError> {
        let listed = match self.entries_named(&request.name) {
            Ok(entries) => publisher::most_likely(entries, request),
            Err(error) => return self.fall_back(request, None).ok_or(error),
        };
        if let Some(RegistryEntry { name, source, publisher, .. }) = &listed {
            tracing::info!(package = name, source, publisher, "chose a publisher");
        }

        self.fetch_through_api(request, listed.as_ref(), cached)
            .or_else(|error| self.fall_back(request, listed.as_ref()).ok_or(error))
    }

    fn fetch_through_api(
        &self,
        request: &PackageRequest,
        listed: Option<&RegistryEntry>,
        cached: CacheLookup,
    ) -> Result<Fetched, RegistryError> {
        let entry = match listed {
            Some(listed) if answers(listed, request) => listed,
            _ => &self.entry_of_version(request, listed)?,
        };
        let version = parse_version(&entry.version).ok_or(RegistryError::NoVersion)?;

        if let Some(package) = cached(&version) {
            return Ok(Fetched::Cached(package));
        }
        let index = self.download_schema(&entry.schema_url, &request.name)?;
        Ok(Fetched::Downloaded(index, version))
    }

    fn download_schema(&self, url: &str, name: &str) -> Result<Index, RegistryError> {
        let body = self.http.download(url, name).map_err(RegistryError::Download)?;
        let index = Index::build(body, None).map_err(RegistryError::BadSchema)?;
        if index.header.name != name {
            return Err(RegistryError::OtherPackage(index.header.name));
        }
        Ok(index)
    }
}

/// Whether the entry in the list is enough, so that no second question is needed.
fn answers(listed: &RegistryEntry, request: &PackageRequest) -> bool {
    let is_wanted_version = request.version.is_none() || request.version == parse_version(&listed.version);
    is_wanted_version && !listed.schema_url.is_empty()
}

fn timeout_from_environment() -> Duration {
    let Some(text) = variable("PULINT_TIMEOUT") else { return USUAL_TIMEOUT };
    match text.parse() {
        Ok(seconds @ 0.01..=3600.0) => Duration::from_secs_f64(seconds),
        _ => {
            tracing::info!("PULINT_TIMEOUT is ignored, since it is not a number of seconds from 0.01 to 3600");
            USUAL_TIMEOUT
        }
    }
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};
    use std::net::{TcpListener, TcpStream};

    use super::*;

    const SCHEMA: &str = r#"{"name":"acme"}"#;

    /// A registry whose API and fallbacks are all one loopback server, which has just one path.
    fn registry_serving(path: &'static str, body: &'static str) -> Registry {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let address = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for stream in listener.incoming().flatten() {
                respond(stream, path, body);
            }
        });

        let fallbacks = FallbackHosts { site: address.clone(), github_files: address.clone() };
        let http = Http::new(Duration::from_secs(10), None);
        Registry { api: address, token: None, fallbacks: Some(fallbacks), http }
    }

    fn respond(mut stream: TcpStream, path: &str, body: &str) {
        let lines = BufReader::new(&stream).lines().map_while(Result::ok);
        let head: Vec<String> = lines.take_while(|line| !line.is_empty()).collect();

        let asked_for = head[0].split([' ', '?']).nth(1);
        let (status, body) = if asked_for == Some(path) { (200, body) } else { (404, "") };
        write!(stream, "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}", body.len())
            .unwrap();
    }

    #[test]
    fn refuses_to_choose_from_a_list_that_does_not_end() {
        let page = r#"{"packages":[{"name":"acme"}],"continuationToken":"more"}"#;
        let registry = registry_serving("/api/registry/packages", page);
        let fetched = registry.fetch(&PackageRequest::named("acme"), &|_| None);
        assert!(matches!(fetched, Err(RegistryError::TooManyPages)));
    }

    #[test]
    fn falls_back_on_the_site_for_the_latest_and_on_github_for_a_pin() {
        let latest = PackageRequest::named("acme");
        let registry = registry_serving("/registry/packages/acme/schema.json", SCHEMA);
        assert!(matches!(registry.fetch(&latest, &|_| None), Ok(Fetched::Downloaded(..))));

        let download_url = Some("github://api.github.com/example-org".into());
        let pinned = PackageRequest { version: parse_version("1.2.3"), download_url, ..latest };
        assert!(matches!(registry.fetch(&pinned, &|_| None), Err(RegistryError::NotFound)));
        let mut registry = registry_serving("/example-org/pulumi-acme/v1.2.3/schema.yaml", SCHEMA);
        assert!(
            matches!(registry.fetch(&pinned, &|_| None), Ok(Fetched::Downloaded(_, version)) if version.patch == 3)
        );
        registry.fallbacks = None;
        assert!(matches!(registry.fetch(&pinned, &|_| None), Err(RegistryError::NotFound)));
    }
}

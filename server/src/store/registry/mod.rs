//! The registry's API, and the public addresses to fall back on.

use std::io::Read;
use std::sync::Arc;
use std::time::Duration;

use percent_encoding::{NON_ALPHANUMERIC, utf8_percent_encode};
use semver::Version;
use serde::Deserialize;

use super::http::{Http, HttpError, Progress};
use super::variable;
use crate::base::limits;
use crate::schema::request::{Origin, PackageRequest, is_package_name, parse_version};
use crate::schema::{Index, Package, Unavailable};

const MOST_PAGES: usize = 50;

pub struct Registry {
    api: String,
    token: Option<String>,
    /// Pulumi's web site and GitHub's raw files; `None` when the registry has been moved.
    fallbacks: Option<[String; 2]>,
    http: Http,
}

#[expect(clippy::large_enum_variant, reason = "one is made for each download")]
pub enum Found {
    Cached(Arc<Package>),
    Downloaded(Index, Version),
}

pub enum Failure {
    NotFound,
    Other(Unavailable),
}

#[derive(Default, Deserialize)]
#[serde(default)]
struct Metadata {
    name: String,
    publisher: String,
    source: String,
    version: String,
    #[serde(rename = "schemaURL")]
    schema_url: String,
    #[serde(rename = "pluginDownloadURL")]
    download_url: Option<String>,
    #[serde(rename = "repoUrl")]
    repository: Option<String>,
}

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Page {
    packages: Option<Vec<Metadata>>,
    continuation_token: Option<String>,
}

pub fn not_found(request: &PackageRequest) -> Unavailable {
    let cause = if request.version.is_some() {
        "the registry has no such package or version"
    } else {
        "the registry has no such package"
    };
    let advice = "check the name; for a private package set PULUMI_ACCESS_TOKEN, or put its schema in a folder given to `--schemas`";
    Unavailable::Failed { cause: cause.into(), advice: advice.into() }
}

fn failed(cause: String, advice: &str) -> Failure {
    Failure::Other(Unavailable::Failed { cause, advice: advice.into() })
}

const TRY_AGAIN: &str = "try again later, or work without the network: see `pulint schema vendor`";

impl Registry {
    pub fn from_environment(progress: Option<Arc<dyn Progress>>) -> Self {
        let seconds = variable("PULINT_TIMEOUT")
            .and_then(|text| text.parse().ok())
            .filter(|seconds| (0.01..=3600.0).contains(seconds));
        let moved = variable("PULUMI_API");
        Self {
            fallbacks: moved
                .is_none()
                .then(|| ["https://www.pulumi.com".into(), "https://raw.githubusercontent.com".into()]),
            api: moved.as_deref().unwrap_or("https://api.pulumi.com").trim_end_matches('/').to_owned(),
            token: variable("PULUMI_ACCESS_TOKEN"),
            http: Http::new(Duration::from_secs_f64(seconds.unwrap_or(20.0)), progress),
        }
    }

    /// Everything that the answer to a request depends on.
    pub fn question(&self, request: &PackageRequest) -> String {
        let PackageRequest { name, version, download_url, origin, base, .. } = request;
        format!("{:?}", (&self.api, self.token.is_some(), name, version, download_url, origin, base))
    }

    /// Finds the version that is meant, and downloads it unless `cached` has it.
    pub fn fetch(
        &self,
        request: &PackageRequest,
        cached: &dyn Fn(&Version) -> Option<Arc<Package>>,
    ) -> Result<Found, Failure> {
        let mut publisher = None;
        let from_api = self.metadata(request, &mut publisher).and_then(|metadata| {
            let version = parse_version(&metadata.version)
                .ok_or_else(|| failed("the registry's answer names no version".into(), TRY_AGAIN))?;
            match cached(&version) {
                Some(package) => Ok(Found::Cached(package)),
                None => Ok(Found::Downloaded(self.schema(&metadata.schema_url, request)?, version)),
            }
        });
        from_api.or_else(|failure| self.fall_back(request, publisher).ok_or(failure))
    }

    fn metadata(&self, request: &PackageRequest, publisher: &mut Option<String>) -> Result<Metadata, Failure> {
        let listed = self.choose(request)?;
        let (source, owner) =
            listed.as_ref().map_or(("pulumi", "pulumi"), |listed| (&listed.source, &listed.publisher));
        *publisher = listed.as_ref().and_then(|listed| github_owner(listed.repository.as_deref()?)).map(str::to_owned);
        let version = request.version.as_ref().map_or("latest".into(), Version::to_string).replace('+', "%2B");
        let path = format!("/{}/{}/{}/versions/{version}", segment(source), segment(owner), request.name);
        let is_wanted =
            |listed: &Metadata| request.version.is_none() || request.version == parse_version(&listed.version);
        match listed.filter(|listed| is_wanted(listed) && !listed.schema_url.is_empty()) {
            Some(listed) => Ok(listed),
            None => self.ask(&path),
        }
    }

    /// Names are not unique, so this picks the publisher that the program most likely means.
    fn choose(&self, request: &PackageRequest) -> Result<Option<Metadata>, Failure> {
        let (mut listed, mut next) = (Vec::new(), String::new());
        for _ in 0..MOST_PAGES {
            let page: Page = self.ask(&format!("?limit=499&name={}{next}", request.name))?;
            listed.extend(page.packages.into_iter().flatten().filter(|each| each.name == request.name));
            let Some(token) = page.continuation_token.filter(|token| !token.is_empty()) else { break };
            next = format!("&continuationToken={}", utf8_percent_encode(&token, NON_ALPHANUMERIC));
        }
        let owner = request.download_url.as_deref().and_then(github_owner);
        let fit = |each: &Metadata| {
            let is_named = matches!(&request.origin, Origin::Publisher(name) if *name == each.publisher);
            let has_same_url = request.download_url.is_some() && each.download_url == request.download_url;
            let has_same_owner = owner.is_some()
                && (owner == Some(&each.publisher) || owner == each.download_url.as_deref().and_then(github_owner));
            let is_bridged_on_demand = each.source == "opentofu";
            (
                is_named,
                has_same_url,
                has_same_owner,
                each.source == "private",
                is_bridged_on_demand == request.base.is_some(),
                each.publisher == "pulumi",
                each.publisher == "pulumiverse",
            )
        };
        Ok(listed.into_iter().rev().max_by_key(fit))
    }

    /// The only place that sends the access token.
    fn ask<T: for<'a> Deserialize<'a>>(&self, rest: &str) -> Result<T, Failure> {
        let mut headers = vec![("Accept", "application/vnd.pulumi+9".to_owned())];
        headers.extend(self.token.iter().map(|token| ("Authorization", format!("token {token}"))));
        let body =
            self.http.get(&format!("{}/api/registry/packages{rest}", self.api), &headers, None).map_err(|error| {
                match error {
                    HttpError::Status(404) => Failure::NotFound,
                    HttpError::Status(401 | 403) => failed(
                        format!("asking the registry failed: {error}"),
                        "set PULUMI_ACCESS_TOKEN to a valid token, or unset it",
                    ),
                    error => failed(format!("asking the registry failed: {error}"), TRY_AGAIN),
                }
            })?;
        let parsed = match body.starts_with(&[0x1f, 0x8b]) {
            true => serde_json::from_reader(flate2::read::GzDecoder::new(&body[..]).take(limits::FILE_BYTES as u64)),
            false => serde_json::from_slice(&body),
        };
        parsed.map_err(|_| {
            failed(
                "the registry's answer is not the JSON that was expected".into(),
                "check PULUMI_API, and any proxy in between",
            )
        })
    }

    fn schema(&self, url: &str, request: &PackageRequest) -> Result<Index, Failure> {
        let body = self
            .http
            .get(url, &[], Some(&request.name))
            .map_err(|error| failed(format!("downloading it failed: {error}"), TRY_AGAIN))?;
        let unusable = |cause| {
            failed(format!("the download cannot be used: {cause}"), "check any proxy in between, and try again")
        };
        let index = Index::build(body, None).map_err(unusable)?;
        if index.header.name == request.name {
            Ok(index)
        } else {
            Err(unusable(format!("it is the schema of `{}`", index.header.name)))
        }
    }

    fn fall_back(&self, request: &PackageRequest, listed_owner: Option<String>) -> Option<Found> {
        let ([site, raw], name) = (self.fallbacks.as_ref()?, &request.name);
        let Some(version) = request.version.clone() else {
            let index = self.schema(&format!("{site}/registry/packages/{name}/schema.json"), request).ok()?;
            // Few schemas state their version; 0.0.0 keeps this one from passing for any pinned release.
            let version = index.header.version.as_deref().and_then(parse_version).unwrap_or(Version::new(0, 0, 0));
            return Some(Found::Downloaded(index, version));
        };
        let owner =
            request.download_url.as_deref().and_then(github_owner).or(listed_owner.as_deref()).unwrap_or("pulumi");
        let paths =
            [format!("provider/cmd/pulumi-resource-{name}/schema.json"), "schema.json".into(), "schema.yaml".into()];
        let index = paths
            .iter()
            .find_map(|path| self.schema(&format!("{raw}/{owner}/pulumi-{name}/v{version}/{path}"), request).ok())?;
        Some(Found::Downloaded(index, version))
    }
}

fn segment(text: &str) -> String {
    if is_package_name(text) { text.to_owned() } else { utf8_percent_encode(text, NON_ALPHANUMERIC).to_string() }
}

/// The organisation in a GitHub download URL or repository address.
fn github_owner(url: &str) -> Option<&str> {
    let rest = url.strip_prefix("github://api.github.com/").or(url.strip_prefix("https://github.com/"))?;
    rest.split('/').next().filter(|owner| is_package_name(owner))
}

#[cfg(test)]
mod tests {
    use std::io::{BufRead, BufReader, Write};

    use super::*;

    /// A registry whose API and fallbacks are all one loopback server, which has just one path.
    fn registry_serving(path: &'static str) -> Registry {
        let listener = std::net::TcpListener::bind("127.0.0.1:0").unwrap();
        let base = format!("http://{}", listener.local_addr().unwrap());
        std::thread::spawn(move || {
            for mut stream in listener.incoming().flatten() {
                let head: Vec<_> =
                    BufReader::new(&stream).lines().map_while(Result::ok).take_while(|line| !line.is_empty()).collect();
                let (status, body) =
                    if head[0].split(' ').nth(1) == Some(path) { (200, r#"{"name":"acme"}"#) } else { (404, "") };
                write!(
                    stream,
                    "HTTP/1.1 {status} X\r\nConnection: close\r\nContent-Length: {}\r\n\r\n{body}",
                    body.len()
                )
                .unwrap();
            }
        });
        let http = Http::new(Duration::from_secs(10), None);
        Registry { api: base.clone(), token: None, fallbacks: Some([base.clone(), base]), http }
    }

    #[test]
    fn falls_back_on_the_site_for_the_latest_and_on_github_for_a_pin() {
        let latest = PackageRequest::named("acme");
        let registry = registry_serving("/registry/packages/acme/schema.json");
        assert!(matches!(registry.fetch(&latest, &|_| None), Ok(Found::Downloaded(..))));

        let download_url = Some("github://api.github.com/example-org".into());
        let pinned = PackageRequest { version: parse_version("1.2.3"), download_url, ..latest };
        assert!(matches!(registry.fetch(&pinned, &|_| None), Err(Failure::NotFound)));
        let mut registry = registry_serving("/example-org/pulumi-acme/v1.2.3/schema.yaml");
        assert!(matches!(registry.fetch(&pinned, &|_| None), Ok(Found::Downloaded(_, version)) if version.patch == 3));
        registry.fallbacks = None;
        assert!(matches!(registry.fetch(&pinned, &|_| None), Err(Failure::NotFound)));
    }
}

//! Downloads a package's schema from Pulumi's registry.

mod api;
mod choose;
mod error;
mod fallback;
#[cfg(test)]
mod tests;

use std::sync::Arc;

use api::RegistryEntry;
pub use error::{Absence, RegistryError};
use fallback::FallbackHosts;
use semver::Version;

use super::backend::{Api, Backends};
use super::http::Http;
use crate::schema::publisher::{Publisher, URL, Wanted};
use crate::schema::request::{PackageRequest, parse_version};
use crate::schema::{Index, Package};

pub struct Registry {
    pub backends: Backends,
    /// `None` when the registry has been moved.
    fallbacks: Option<FallbackHosts>,
    http: Http,
}

pub struct Fetched {
    pub publisher: Publisher,
    pub content: Content,
    pub doubt: Option<Doubt>,
}

/// Why a public package may have been taken in place of a private one of its name.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Doubt {
    #[error(
        "the registry refused the token, so only public packages are seen; \
         run `pulumi login`, or renew PULUMI_ACCESS_TOKEN"
    )]
    TokenRefused,
    #[error(
        "PULUMI_ACCESS_TOKEN is not sent to a project's `backend.url`, so only public packages are seen; \
         if the token is for that backend, set PULUMI_BACKEND_URL to it"
    )]
    TokenWithheld,
}

struct FoundEntry {
    entry: RegistryEntry,
    doubt: Option<Doubt>,
}

pub enum Content {
    Cached(Arc<Package>),
    Downloaded(Index, Version),
    /// From a fallback, and not to be kept: the registry's copy would differ, or its version is not known for sure.
    Provisional(Index, Option<Version>),
}

/// Gives a version of the requested package, if it needs no download.
type CacheLookup<'a> = &'a dyn Fn(&Publisher, &Version) -> Option<Arc<Package>>;

impl Registry {
    pub fn new(backends: Backends, http: Http) -> Self {
        let fallbacks = if backends.moved_api.is_some() { None } else { Some(FallbackHosts::public()) };
        Self { backends, fallbacks, http }
    }

    /// Finds the package and version that are meant, and downloads that unless `cached` has it.
    pub fn fetch(&self, request: &PackageRequest, cached: CacheLookup) -> Result<Fetched, RegistryError> {
        let mut fetched = self.fetch_through_api(request, cached).or_else(|error| self.fall_back(request, error))?;
        if self.withholds_token(request) {
            fetched.doubt = Some(Doubt::TokenWithheld);
        }
        Ok(fetched)
    }

    /// Whose the package is, and its versions that `fits` accepts. If the latest is one, it is the only one given.
    pub fn versions(
        &self,
        request: &PackageRequest,
        fits: impl Fn(&Version) -> bool,
    ) -> Result<(Publisher, Vec<Version>), RegistryError> {
        let latest = self.find(request, &Wanted::by(request))?.entry;
        let fitting = |entry: &RegistryEntry| parse_version(&entry.version).filter(&fits);
        if let Some(version) = fitting(&latest) {
            return Ok((latest.publisher(), vec![version]));
        }

        let login = self.login(request).filter(|_| latest.publisher().is_private());
        let all = self.entries_of_versions(&login.unwrap_or_else(|| self.backends.public()), &latest)?;
        Ok((latest.publisher(), all.iter().filter_map(fitting).collect()))
    }

    /// Everything that the answer to a request depends on. It holds a token, so only its hash is ever stored.
    pub fn question(&self, request: &PackageRequest) -> String {
        let wanted = Wanted::by(request);
        let login = if wanted.may_be_private() { self.login(request) } else { None };
        let login = login.map(|api| (api.url, api.token));
        format!("{:?}", (self.backends.public().url, login, wanted, &request.name, &request.version))
    }

    pub fn login(&self, request: &PackageRequest) -> Option<Api> {
        self.backends.login(request.backend.as_deref())
    }

    /// Whether a token that might show a private package is not sent.
    pub fn withholds_token(&self, request: &PackageRequest) -> bool {
        Wanted::by(request).may_be_private() && self.backends.withholds_token(request.backend.as_deref())
    }

    fn fetch_through_api(&self, request: &PackageRequest, cached: CacheLookup) -> Result<Fetched, RegistryError> {
        let wanted = Wanted::by(request);
        let FoundEntry { entry, doubt } = self.find(request, &wanted)?;
        let version = parse_version(&entry.version).ok_or(RegistryError::NoVersion)?;
        if request.version.as_ref().is_some_and(|pinned| pinned.cmp_precedence(&version).is_ne()) {
            return Err(RegistryError::UnexpectedAnswer);
        }

        let publisher = match wanted {
            Wanted::Exactly(publisher) => publisher,
            _ => entry.publisher(),
        };
        tracing::info!(package = entry.name, source = entry.source, publisher = entry.publisher, "chose a publisher");

        let content = match cached(&publisher, &version) {
            Some(package) => Content::Cached(package),
            None => Content::Downloaded(self.download_schema(&entry.schema_url, &request.name)?, version),
        };
        Ok(Fetched { publisher, content, doubt })
    }

    /// Asks the user's backend, and then the public registry if that could have what is meant.
    fn find(&self, request: &PackageRequest, wanted: &Wanted) -> Result<FoundEntry, RegistryError> {
        let sure = |entry| FoundEntry { entry, doubt: None };
        let public = self.backends.public();
        let Some(login) = self.login(request) else {
            wanted.public().ok_or(RegistryError::NotLoggedIn)?;
            return self.find_at(&public, request, wanted).map(sure);
        };
        let error = match self.find_at(&login, request, wanted) {
            Ok(entry) => return Ok(sure(entry)),
            Err(error) => error,
        };

        let may_be_elsewhere = login.url != public.url && (error.is_not_found() || !wanted.may_be_private());
        if wanted.public().is_none() || !(error.is_refusal() || may_be_elsewhere) {
            return Err(error);
        }

        let found = self.find_at(&public, request, wanted);
        if !error.is_refusal() || !wanted.may_be_private() {
            return found.map(sure);
        }
        let entry = found.map_err(|_| error)?;
        Ok(FoundEntry { entry, doubt: Some(Doubt::TokenRefused) })
    }

    fn find_at(&self, api: &Api, request: &PackageRequest, wanted: &Wanted) -> Result<RegistryEntry, RegistryError> {
        let entries = self.entries_named(api, &request.name)?;
        if let Some(listed) = choose::wanted_entry(&entries, wanted)? {
            if answers(listed, request) {
                return Ok(listed.clone());
            }
            let as_listed = Publisher { source: listed.source.clone(), name: listed.publisher.clone() };
            return match self.entry_of_version(api, request, &as_listed) {
                Err(error) if error.is_not_found() && listed.publisher().is_private() => {
                    Err(RegistryError::NotFound(Absence::of_private_version(listed, &entries)))
                }
                other => other,
            };
        }

        // A package need not be listed to be there.
        let unlisted = if let Wanted::Exactly(publisher) = wanted { Some(publisher.clone()) } else { wanted.public() };
        if let Some(publisher) = unlisted
            && publisher.source != URL
        {
            match self.entry_of_version(api, request, &publisher) {
                Err(error) if error.is_not_found() => {}
                other => return other,
            }
        }
        let others = entries.iter().map(RegistryEntry::address).collect();
        Err(RegistryError::NotFound(Absence { others, private: None }))
    }

    fn download_schema(&self, url: &str, name: &str) -> Result<Index, RegistryError> {
        let body = self.http.download(url, name).map_err(RegistryError::Download)?;
        let index = Index::build_published(body).map_err(RegistryError::BadSchema)?;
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

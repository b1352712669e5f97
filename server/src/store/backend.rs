//! Which backend the user is logged in to, and so where a token may go.

use std::path::PathBuf;
use std::sync::OnceLock;
use std::{fs, io};

use foldhash::HashMap;
use serde::Deserialize;

use super::environment::variable;
use super::pulumi_home::PulumiHome;

const PUBLIC_API: &str = "https://api.pulumi.com";

#[derive(Default)]
pub struct Backends {
    /// `PULUMI_API`.
    pub moved_api: Option<String>,
    /// `PULUMI_BACKEND_URL`.
    chosen: Option<String>,
    /// `PULUMI_ACCESS_TOKEN`.
    token: Option<String>,
    credentials_file: Option<PathBuf>,
    credentials: OnceLock<Result<Credentials, CredentialsError>>,
}

/// A registry's address, with the token that belongs there.
pub struct Api {
    pub url: String,
    pub token: Option<String>,
}

/// What `pulumi login` writes.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Credentials {
    current: String,
    access_tokens: HashMap<String, String>,
    accounts: HashMap<String, Account>,
}

#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
struct Account {
    access_token: String,
}

/// The parser's own words are left out, since they could quote a token.
#[derive(Debug, thiserror::Error)]
#[error("{path} cannot be read ({cause}), so private packages may not be found; run `pulumi login`")]
pub struct CredentialsError {
    path: PathBuf,
    cause: io::ErrorKind,
}

impl Backends {
    pub fn from_environment(home: Option<&PulumiHome>) -> Self {
        Self {
            moved_api: variable("PULUMI_API").as_deref().map(normalize),
            chosen: variable("PULUMI_BACKEND_URL").as_deref().map(normalize),
            token: variable("PULUMI_ACCESS_TOKEN"),
            credentials_file: home.map(PulumiHome::credentials_file),
            credentials: OnceLock::new(),
        }
    }

    /// Where public packages are asked for, with no token.
    pub fn public(&self) -> Api {
        Api { url: self.moved_api.as_deref().unwrap_or(PUBLIC_API).to_owned(), token: None }
    }

    /// The backend that Pulumi would use for a project with this `backend.url`, if the user has a token for it.
    pub fn login(&self, of_project: Option<&str>) -> Option<Api> {
        let url = self.url(of_project)?;
        if !may_have_registry(&url) {
            return None;
        }

        let token = match &self.token {
            Some(token) if self.is_users_own(of_project) => token.clone(),
            _ => self.credentials()?.token_for(&url)?.to_owned(),
        };
        Some(Api { url, token: Some(token) })
    }

    /// `None` if it cannot be told.
    pub fn url(&self, of_project: Option<&str>) -> Option<String> {
        if let Some(url) = self.chosen.as_deref().or(of_project) {
            return Some(normalize(url));
        }

        let current = &self.credentials()?.current;
        Some(if current.is_empty() { self.public().url } else { normalize(current) })
    }

    /// Whether `PULUMI_ACCESS_TOKEN` may be used. If the project names another backend, the token goes nowhere: the
    /// project could have named any host, and yet the token is likely that host's.
    pub fn is_users_own(&self, of_project: Option<&str>) -> bool {
        self.url(of_project) == self.url(None)
    }

    /// Whether `PULUMI_ACCESS_TOKEN` is kept from a project's backend that may have a registry, and no login makes up for it.
    pub fn withholds_token(&self, of_project: Option<&str>) -> bool {
        self.token.is_some()
            && of_project.is_some_and(may_have_registry)
            && !self.is_users_own(of_project)
            && self.login(of_project).is_none()
    }

    pub fn credentials_file(&self) -> Option<&PathBuf> {
        self.credentials_file.as_ref()
    }

    pub fn credentials_error(&self) -> Option<&CredentialsError> {
        self.credentials.get()?.as_ref().err()
    }

    fn credentials(&self) -> Option<&Credentials> {
        self.credentials.get_or_init(|| self.read_credentials()).as_ref().ok()
    }

    fn read_credentials(&self) -> Result<Credentials, CredentialsError> {
        let Some(path) = &self.credentials_file else { return Ok(Credentials::default()) };
        let failed = |cause| CredentialsError { path: path.clone(), cause };
        match fs::read(path) {
            Ok(bytes) if bytes.is_empty() => Ok(Credentials::default()),
            Ok(bytes) => serde_json::from_slice(&bytes).map_err(|_| failed(io::ErrorKind::InvalidData)),
            Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(Credentials::default()),
            Err(error) => Err(failed(error.kind())),
        }
    }
}

impl Credentials {
    fn token_for(&self, url: &str) -> Option<&str> {
        let of_accounts = self.accounts.iter().map(|(backend, account)| (backend, &account.access_token));
        let mut all = of_accounts.chain(&self.access_tokens);
        let (_, token) = all.find(|(backend, token)| normalize(backend) == url && !token.is_empty())?;
        Some(token)
    }
}

fn may_have_registry(url: &str) -> bool {
    url.starts_with("https://") || url.starts_with("http://")
}

fn normalize(url: &str) -> String {
    match url.trim_end_matches('/') {
        "https://app.pulumi.com" => PUBLIC_API.to_owned(),
        other => other.to_owned(),
    }
}

//! Why the registry gave no schema, and what the user can do about it.

use serde::{Deserialize, Serialize};

use super::api::{MOST_PAGES, RegistryEntry};
use crate::schema::publisher::{URL, Wanted};
use crate::schema::request::PackageRequest;
use crate::schema::{IndexError, Unavailable};
use crate::store::http::HttpError;

#[derive(Debug, thiserror::Error)]
pub enum RegistryError {
    #[error("the registry has no such package")]
    NotFound(Absence),
    #[error("several private packages have that name: {}", .0.join(", "))]
    Ambiguous(Vec<String>),
    #[error("it is private, and there is no token for the project's backend")]
    NotLoggedIn,
    #[error("asking the registry failed: {0}")]
    Api(HttpError),
    #[error("the registry's answer is not the JSON that was expected")]
    UnexpectedAnswer,
    #[error("the registry's list of packages with that name is longer than the limit of {MOST_PAGES} pages")]
    TooManyPages,
    #[error("the registry's answer names no version")]
    NoVersion,
    #[error("downloading it failed: {0}")]
    Download(HttpError),
    #[error("the download cannot be used: {0}")]
    BadSchema(IndexError),
    #[error("the download cannot be used: it is the schema of `{0}`")]
    OtherPackage(String),
}

/// What the registry has, when it does not have what was asked for.
#[derive(Debug, Default, Serialize, Deserialize)]
pub struct Absence {
    /// The packages that have its name and are not it.
    pub others: Vec<String>,
    /// The private package that is meant, if only the version is missing.
    pub private: Option<String>,
}

impl Absence {
    pub(super) fn of_private_version(meant: &RegistryEntry, entries: &[RegistryEntry]) -> Self {
        let private = meant.address();
        let others = entries.iter().map(RegistryEntry::address).filter(|other| *other != private).collect();
        Self { others, private: Some(private) }
    }
}

fn explain_private_version(private: &str, others: &[String]) -> Unavailable {
    let cause = format!("it is taken for your private package `{private}`, which has no such version");
    if others.is_empty() {
        return Unavailable::failed(cause, "check the version");
    }
    let advice = format!("check the version; if you mean `{}`, name that under `packages:`", others.join("` or `"));
    Unavailable::failed(cause, &advice)
}

impl RegistryError {
    pub fn explain(&self, request: &PackageRequest) -> Unavailable {
        let Self::NotFound(Absence { others, private }) = self else { return Unavailable::failed(self, self.advice()) };
        if let Some(private) = private {
            return explain_private_version(private, others);
        }

        let version = if request.version.is_some() && others.is_empty() { " or version" } else { "" };
        let whose = match Wanted::by(request) {
            // The address may hold anything, so it is not repeated.
            Wanted::Exactly(publisher) if publisher.source == URL => " with that download URL".to_owned(),
            Wanted::Exactly(publisher) => format!(" from `{publisher}`"),
            Wanted::Organisation(name) => format!(" from `{name}`"),
            Wanted::PrivateOrPulumi if others.is_empty() => String::new(),
            Wanted::PrivateOrPulumi => " from Pulumi".to_owned(),
        };
        let cause = format!("{self}{version}{whose}");
        if others.is_empty() {
            return Unavailable::failed(cause, self.advice());
        }

        let advice = format!(
            "if you mean `{}`, name that to `pulumi package add`; if not, pass `--run-plugins`, \
             or put the schema in a folder given to `--schemas`",
            others.join("` or `")
        );
        Unavailable::failed(cause, &advice)
    }

    pub fn is_not_found(&self) -> bool {
        matches!(self, Self::NotFound { .. })
    }

    pub fn is_refusal(&self) -> bool {
        matches!(self, Self::Api(HttpError::Status(401 | 403)))
    }

    fn advice(&self) -> &'static str {
        match self {
            Self::NotFound { .. } => {
                "check the name; for a private package run `pulumi login` or set PULUMI_ACCESS_TOKEN; \
                 else pass `--run-plugins`, or put its schema in a folder given to `--schemas`"
            }
            Self::Ambiguous(_) => "name the one that you mean under `packages:`",
            Self::NotLoggedIn => {
                "run `pulumi login`, or set PULUMI_ACCESS_TOKEN, with PULUMI_BACKEND_URL for a self-hosted backend"
            }
            Self::Api(HttpError::Status(401 | 403)) => {
                "run `pulumi login`, or set PULUMI_ACCESS_TOKEN to a valid token"
            }
            Self::Api(HttpError::Proxy(_)) | Self::Download(HttpError::Proxy(_)) => {
                "correct that variable, or unset it"
            }
            Self::UnexpectedAnswer | Self::TooManyPages => "check PULUMI_API, and any proxy in between",
            Self::BadSchema(_) | Self::OtherPackage(_) => "check any proxy in between, and try again",
            Self::Api(_) | Self::NoVersion | Self::Download(_) => {
                "try again later, or work without the network: see `pulint schema vendor`"
            }
        }
    }
}

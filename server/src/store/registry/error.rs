//! Why the registry gave no schema, and what the user can do about it.

use super::api::MOST_PAGES;
use crate::schema::request::PackageRequest;
use crate::schema::{IndexError, Unavailable};
use crate::store::http::HttpError;

#[derive(Debug, thiserror::Error)]
pub enum RegistryError {
    #[error("the registry has no such package")]
    NotFound,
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

impl RegistryError {
    pub fn explain(&self, request: &PackageRequest) -> Unavailable {
        if matches!(self, Self::NotFound) && request.version.is_some() {
            return Unavailable::failed("the registry has no such package or version", self.advice());
        }
        Unavailable::failed(self, self.advice())
    }

    fn advice(&self) -> &'static str {
        match self {
            Self::NotFound => {
                "check the name; for a private package set PULUMI_ACCESS_TOKEN, \
                 or put its schema in a folder given to `--schemas`"
            }
            Self::Api(HttpError::Status(401 | 403)) => "set PULUMI_ACCESS_TOKEN to a valid token, or unset it",
            Self::UnexpectedAnswer | Self::TooManyPages => "check PULUMI_API, and any proxy in between",
            Self::BadSchema(_) | Self::OtherPackage(_) => "check any proxy in between, and try again",
            Self::Api(_) | Self::NoVersion | Self::Download(_) => {
                "try again later, or work without the network: see `pulint schema vendor`"
            }
        }
    }
}

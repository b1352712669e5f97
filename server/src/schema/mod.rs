//! Provider schemas, indexed once and decoded one member at a time. Nothing here knows where they came from.

mod decode;
pub mod docs;
mod index;
pub mod lint;
mod package;
pub mod request;
pub mod secrets;
pub mod token;
mod types;

use std::sync::Arc;

pub use index::{Index, Section, Stamp};
pub use package::{Lookup, Package};
use semver::Version;
pub use types::{EnumType, Member, MemberKind, ObjectType, Property, Type, Union};

use crate::schema::request::PackageRequest;

/// Where an analysis gets its schemas.
pub trait Schemas: Sync {
    fn obtain(&self, request: &PackageRequest) -> Arc<Binding>;
    /// Any schema of the same major version that needs no download, for a `$ref` into another package.
    fn at_hand(&self, name: &str, like: Option<&Version>) -> Option<Arc<Package>>;
    /// The packages that need no download.
    fn names_at_hand(&self) -> Vec<String>;
}

/// The answer to one request for a package.
pub struct Binding {
    pub request: PackageRequest,
    pub outcome: Result<Arc<Package>, Unavailable>,
    pub choice: Choice,
    /// Where the schema was found, as the summary says it.
    pub source: &'static str,
}

/// Why this version was taken.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    /// The program pins it, or the package has no versions to choose from.
    Exact,
    Locked,
    Newest,
    /// In place of this version, which could not be had.
    StandIn(Version),
}

#[derive(Clone, Debug, PartialEq)]
pub enum Unavailable {
    /// It is being downloaded.
    Pending,
    /// A local or git plugin, whose schema only its code can tell.
    NeedsPlugin,
    Failed {
        cause: String,
        advice: String,
    },
    LockMismatch {
        version: Version,
        source: &'static str,
    },
}

impl Binding {
    pub fn exact(package: Arc<Package>, source: &'static str) -> Self {
        Self { request: PackageRequest::named(&package.name), outcome: Ok(package), choice: Choice::Exact, source }
    }

    pub fn package(&self) -> Option<&Arc<Package>> {
        self.outcome.as_ref().ok()
    }
}

/// Whether two versions share a major, or for 0.x a minor.
pub fn is_compatible(left: &Version, right: &Version) -> bool {
    left.major == right.major && (left.major > 0 || left.minor == right.minor)
}

//! Provider schemas, indexed once and decoded one member at a time. Nothing here knows where they came from.

mod binding;
mod decode;
pub mod docs;
mod index;
pub mod lint;
mod package;
pub mod publisher;
pub mod request;
pub mod secrets;
pub mod token;
mod type_names;
mod types;

use std::sync::Arc;

pub use binding::{Binding, Choice, SchemaSource, Unavailable};
pub use index::{Index, IndexError, Section, Stamp, is_gzip};
pub use package::{Lookup, Package};
use request::PackageRequest;
use semver::Version;
pub use types::{EnumType, Member, MemberKind, ObjectType, Owner, Property, Type, Union};

/// Where an analysis gets its schemas.
pub trait Schemas: Sync {
    fn obtain(&self, request: &PackageRequest) -> Arc<Binding>;
    /// Any schema of the same major version that needs no download, for a `$ref` into another package.
    fn at_hand(&self, name: &str, like: Option<&Version>) -> Option<Arc<Package>>;
    /// The newest version that needs no download, among those of an earlier major (for 0.x, minor) than a binding's.
    fn before(&self, _binding: &Binding) -> Option<Arc<Binding>> {
        None
    }
    /// The packages that need no download.
    fn names_at_hand(&self) -> Vec<String>;
    /// Every schema that needs no download. None is opened.
    fn inventory(&self) -> Vec<SchemaAtHand> {
        Vec::new()
    }
}

pub struct SchemaAtHand {
    pub name: String,
    pub version: Version,
    /// The size of its file, or 0 if it has an index already.
    pub bytes_to_index: u64,
}

/// The newest version at hand of the last few majors before a binding's. Each is opened only when it is reached.
pub fn older_series<'a>(
    schemas: &'a dyn Schemas,
    binding: &Arc<Binding>,
) -> impl Iterator<Item = Arc<Binding>> + use<'a> {
    const TRIED: usize = 3;

    let mut last = binding.clone();
    let next = move || {
        last = schemas.before(&last)?;
        Some(last.clone())
    };
    std::iter::from_fn(next).take(TRIED)
}

/// Whether two versions share a major, or for 0.x a minor.
pub fn is_compatible(left: &Version, right: &Version) -> bool {
    left.major == right.major && (left.major > 0 || left.minor == right.minor)
}

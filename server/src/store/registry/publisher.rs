//! Names in the registry are not unique, so this picks the publisher that a program most likely means.

use std::cmp::Reverse;

use super::api::RegistryEntry;
use crate::schema::request::{Origin, PackageRequest, is_package_name};

/// The first of the entries that fit best.
pub fn most_likely(entries: Vec<RegistryEntry>, request: &PackageRequest) -> Option<RegistryEntry> {
    entries.into_iter().min_by_key(|entry| Reverse(PublisherFit::of(entry, request)))
}

/// Each field outweighs all those after it.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct PublisherFit {
    is_named_by_program: bool,
    has_same_download_url: bool,
    has_same_github_owner: bool,
    is_private: bool,
    /// OpenTofu's providers are bridged on demand, so they suit a parameterized package, and no other.
    has_suitable_source: bool,
    is_pulumi: bool,
    is_pulumiverse: bool,
}

impl PublisherFit {
    fn of(entry: &RegistryEntry, request: &PackageRequest) -> Self {
        let wanted_owner = request.download_url.as_deref().and_then(github_owner);
        let owner = entry.download_url.as_deref().and_then(github_owner);
        Self {
            is_named_by_program: matches!(&request.origin, Origin::Publisher(name) if *name == entry.publisher),
            has_same_download_url: request.download_url.is_some() && entry.download_url == request.download_url,
            has_same_github_owner: wanted_owner
                .is_some_and(|wanted| wanted == entry.publisher || Some(wanted) == owner),
            is_private: entry.source == "private",
            has_suitable_source: (entry.source == "opentofu") == request.base.is_some(),
            is_pulumi: entry.publisher == "pulumi",
            is_pulumiverse: entry.publisher == "pulumiverse",
        }
    }
}

/// The organisation in a GitHub download URL or repository address.
pub fn github_owner(url: &str) -> Option<&str> {
    let rest = url.strip_prefix("github://api.github.com/").or(url.strip_prefix("https://github.com/"))?;
    rest.split('/').next().filter(|owner| is_package_name(owner))
}

//! Names in the registry are not unique, so this finds the one entry that a request means.

use super::RegistryError;
use super::api::RegistryEntry;
use crate::schema::publisher::{Publisher, URL, Wanted};

/// `None` if no entry is the wanted package. A private one comes before a public one.
pub fn wanted_entry<'a>(
    entries: &'a [RegistryEntry],
    wanted: &Wanted,
) -> Result<Option<&'a RegistryEntry>, RegistryError> {
    let fitting = entries.iter().filter(|entry| wanted.accepts(&publisher_as_wanted(entry, wanted)));
    let (private, public): (Vec<_>, Vec<_>) = fitting.partition(|entry| entry.publisher().is_private());

    if private.len() > 1 && *wanted == Wanted::PrivateOrPulumi {
        return Err(RegistryError::Ambiguous(private.into_iter().map(RegistryEntry::address).collect()));
    }
    Ok(private.first().or(public.first()).copied())
}

/// By its download URL, if that is how the package is wanted.
fn publisher_as_wanted(entry: &RegistryEntry, wanted: &Wanted) -> Publisher {
    let mut addresses = entry.download_url.iter().chain(&entry.repository);
    if let Wanted::Exactly(publisher) = wanted
        && publisher.source == URL
        && let Some(url) = addresses.find(|url| !url.is_empty())
    {
        return Publisher::of_address(&entry.name, url);
    }
    entry.publisher()
}

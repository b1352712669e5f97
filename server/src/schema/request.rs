//! What a program asks for when it names a package: the words that programs and the store share.

use std::path::PathBuf;

use semver::Version;

use super::token::PROVIDER_PREFIX;

/// Names and versions become parts of file names.
const LONGEST_NAME_OR_VERSION: usize = 100;

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub struct PackageRequest {
    pub name: String,
    /// The version that the program pins.
    pub version: Option<Version>,
    pub download_url: Option<String>,
    pub origin: Origin,
    /// For a parameterized package, the plugin that serves it.
    pub base: Option<String>,
    /// For a parameterized package, what the plugin is given.
    pub parameters: Parameters,
    /// The project's `backend.url`.
    pub backend: Option<String>,
    /// The arguments of `pulumi package get-schema`, where they are not just the name and version.
    pub command_arguments: Vec<String>,
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Origin {
    /// In the registry, by its name alone.
    #[default]
    Registry,
    /// In the registry, as `[SOURCE/]PUBLISHER/NAME`.
    Publisher {
        source: Option<String>,
        name: String,
    },
    Local(PathBuf),
    /// At this address.
    Git(String),
}

#[derive(Clone, Debug, Default, PartialEq, Eq, Hash)]
pub enum Parameters {
    #[default]
    None,
    /// As under `packages:`.
    Written(Vec<String>),
    /// As in a package declaration or a schema: the plugin's own form of them, in base64.
    Encoded(String),
}

impl PackageRequest {
    pub fn named(name: &str) -> Self {
        Self { name: name.to_owned(), ..Self::default() }
    }

    /// Whether a registry can be expected to have it.
    pub fn is_published(&self) -> bool {
        matches!(self.origin, Origin::Registry | Origin::Publisher { .. })
    }
}

/// Whether a package's name is safe in a file name and a URL.
pub fn is_package_name(name: &str) -> bool {
    name.len() <= LONGEST_NAME_OR_VERSION
        && name.starts_with(|first: char| first.is_ascii_alphanumeric())
        && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || matches!(byte, b'-' | b'_' | b'.'))
}

/// The package that a type or function token belongs to.
pub fn package_of(token: &str) -> &str {
    let token = token.strip_prefix(PROVIDER_PREFIX).unwrap_or(token);
    token.split(':').next().unwrap_or(token)
}

/// Reads a version as leniently as Pulumi does: `v5.1` is 5.1.0.
pub fn parse_version(text: &str) -> Option<Version> {
    let text = text.trim();
    let text = text.strip_prefix('v').unwrap_or(text);
    if text.len() <= LONGEST_NAME_OR_VERSION
        && let Ok(version) = Version::parse(text)
    {
        return Some(version);
    }

    let numbers: Vec<u64> = text.split('.').map(|part| part.parse().ok()).collect::<Option<_>>()?;
    match numbers[..] {
        [major] => Some(Version::new(major, 0, 0)),
        [major, minor] => Some(Version::new(major, minor, 0)),
        [major, minor, patch] => Some(Version::new(major, minor, patch)),
        _ => None,
    }
}

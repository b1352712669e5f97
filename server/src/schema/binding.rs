//! The answer to a request for a package: which schema, from where, and why that one.

use std::fmt;
use std::sync::Arc;

use semver::Version;
use serde::{Serialize, Serializer};

use super::Package;
use super::publisher::Publisher;
use super::request::PackageRequest;

/// The answer to one request for a package.
pub struct Binding {
    pub request: PackageRequest,
    pub outcome: Result<Arc<Package>, Unavailable>,
    pub choice: Choice,
    /// `None` if no schema was found.
    pub found_in: Option<SchemaSource>,
    /// `None` if the place where it was found does not tell.
    pub publisher: Option<Publisher>,
    /// Whether it stands in for the registry's copy in this run only, and so must not be locked or vendored.
    pub is_provisional: bool,
}

/// Why this version was taken.
#[derive(Clone, Debug, PartialEq)]
pub enum Choice {
    /// The program pins it, or the package has no versions to choose from.
    Exact,
    /// The command line asks for this version, or for the newest of a series.
    Wished(Option<Version>),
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
        source: SchemaSource,
    },
}

/// Where a schema was found.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SchemaSource {
    BuiltIn,
    /// Made from the declarations in a `PulumiPlugin.yaml`.
    YamlComponents,
    /// A file beside a local provider's code.
    LocalPlugin,
    /// A folder that `--schemas` or the settings name.
    SchemaFolder,
    Vendored,
    Cache,
    PulumiCache,
    Registry,
    /// The output of `pulumi package get-schema`.
    PluginCommand,
}

impl Binding {
    /// For a package whose schema pulint made from its components.
    pub fn of_components(package: Arc<Package>) -> Self {
        Self {
            request: PackageRequest::named(&package.name),
            outcome: Ok(package),
            choice: Choice::Exact,
            found_in: Some(SchemaSource::YamlComponents),
            publisher: None,
            is_provisional: false,
        }
    }

    /// The one version that was sought, if the program or the command line names it.
    pub fn sought_version(&self) -> Option<&Version> {
        if let Choice::Wished(version) = &self.choice { version.as_ref() } else { self.request.version.as_ref() }
    }

    pub fn package(&self) -> Option<&Arc<Package>> {
        self.outcome.as_ref().ok()
    }
}

impl Unavailable {
    pub fn failed(cause: impl fmt::Display, advice: &str) -> Self {
        Self::Failed { cause: cause.to_string(), advice: advice.to_owned() }
    }
}

impl SchemaSource {
    /// These words are also values in the JSON output, so they must not change.
    pub fn as_str(self) -> &'static str {
        match self {
            Self::BuiltIn => "built in",
            Self::YamlComponents => "YAML components",
            Self::LocalPlugin => "local plugin",
            Self::SchemaFolder => "schema folder",
            Self::Vendored => "vendored",
            Self::Cache => "cache",
            Self::PulumiCache => "Pulumi's cache",
            Self::Registry => "registry",
            Self::PluginCommand => "plugin",
        }
    }
}

impl fmt::Display for SchemaSource {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.as_str())
    }
}

impl Serialize for SchemaSource {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.serialize_str(self.as_str())
    }
}

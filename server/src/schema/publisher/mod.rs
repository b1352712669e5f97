//! Whose package a request means. A name alone does not tell: a package is its source, publisher and name.

mod address;
mod known;

use std::fmt;

pub use address::{GITHUB, repository};
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
pub use known::is_from_pulumiverse;
use serde::{Deserialize, Serialize};
use sha2::{Digest, Sha256};

use super::request::{Origin, PackageRequest, Parameters, is_package_name};

/// The plugin that makes a package of any Terraform provider.
pub const TERRAFORM_PROVIDER: &str = "terraform-provider";

// The registry's sources.
pub const PULUMI: &str = "pulumi";
pub const PRIVATE: &str = "private";
const OPENTOFU: &str = "opentofu";
/// The source of a package that is known by where its plugin is downloaded from.
pub const URL: &str = "url";
/// The source of a package that only its plugin knows.
pub const PLUGIN: &str = "plugin";

#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub struct Publisher {
    pub source: String,
    #[serde(rename = "publisher")]
    pub name: String,
}

/// The publishers that a request could mean.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Wanted {
    Exactly(Publisher),
    /// This organisation's private package, else its public one.
    Organisation(String),
    /// A private package of the user's, else Pulumi's.
    PrivateOrPulumi,
}

impl Wanted {
    pub fn by(request: &PackageRequest) -> Self {
        let name = &request.name;
        match (&request.origin, &request.base, &request.download_url) {
            (Origin::Publisher { source: Some(source), name }, ..) => Self::Exactly(Publisher::new(source, name)),
            (Origin::Publisher { source: None, name }, ..) => Self::Organisation(name.to_lowercase()),
            (Origin::Local(path), ..) => Self::Exactly(Publisher::of_plugin("local", &[path.display().to_string()])),
            (_, Some(base), _) => Self::Exactly(Publisher::of_parameters(name, base, &request.parameters)),
            (Origin::Git(url), ..) | (_, _, Some(url)) if !url.is_empty() => {
                Self::Exactly(Publisher::of_address(name, url))
            }
            _ => Self::by_name(name),
        }
    }

    /// What a program means when it says nothing but the name.
    pub fn by_name(name: &str) -> Self {
        if known::is_from_pulumiverse(name) {
            Self::Exactly(Publisher::new(PULUMI, "pulumiverse"))
        } else if known::is_older_than_registry(name) {
            Self::Exactly(Publisher::new(PULUMI, PULUMI))
        } else {
            Self::PrivateOrPulumi
        }
    }

    pub fn accepts(&self, publisher: &Publisher) -> bool {
        match self {
            Self::Exactly(wanted) => wanted == publisher,
            Self::Organisation(name) => publisher.name == *name && matches!(&*publisher.source, PRIVATE | PULUMI),
            Self::PrivateOrPulumi => publisher.is_private() || *publisher == Publisher::new(PULUMI, PULUMI),
        }
    }

    /// Whether a login could make a difference.
    pub fn may_be_private(&self) -> bool {
        match self {
            Self::Exactly(publisher) => matches!(&*publisher.source, PRIVATE | URL),
            _ => true,
        }
    }

    /// Who it is if it is not private.
    pub fn public(&self) -> Option<Publisher> {
        match self {
            Self::Exactly(publisher) if publisher.is_private() => None,
            Self::Exactly(publisher) => Some(publisher.clone()),
            Self::Organisation(name) => Some(Publisher::new(PULUMI, name)),
            Self::PrivateOrPulumi => Some(Publisher::new(PULUMI, PULUMI)),
        }
    }

    /// Whether it means the public package that the name alone would.
    pub fn is_usual_for(&self, name: &str) -> bool {
        self.public() == Self::by_name(name).public()
    }
}

impl Publisher {
    /// The registry ignores case.
    pub fn new(source: &str, name: &str) -> Self {
        Self { source: source.to_lowercase(), name: name.to_lowercase() }
    }

    pub fn is_private(&self) -> bool {
        self.source == PRIVATE
    }

    pub fn of_parameters(package: &str, base: &str, parameters: &Parameters) -> Self {
        let mut words = match parameters {
            Parameters::None => Vec::new(),
            Parameters::Written(words) => words.clone(),
            Parameters::Encoded(value) => vec![terraform_address(value).unwrap_or_else(|| value.clone())],
        };
        if base != TERRAFORM_PROVIDER {
            return Self::of_plugin(base, &words);
        }

        // The rest is the version and the name, which are held apart from the publisher.
        words.truncate(1);
        let address = words.concat().to_lowercase();
        match address.split('/').collect::<Vec<_>>()[..] {
            [name] if name == package => Self::new(OPENTOFU, "hashicorp"),
            [owner, name] | ["registry.opentofu.org" | "registry.terraform.io", owner, name]
                if name == package && is_package_name(owner) =>
            {
                Self::new(OPENTOFU, owner)
            }
            _ => Self::of_plugin(base, &words),
        }
    }

    /// The words are hashed, since they may hold anything, and this goes into the lock.
    fn of_plugin(plugin: &str, words: &[String]) -> Self {
        let hash = hex::encode(&Sha256::digest(words.join("\n"))[..6]);
        Self::new(PLUGIN, &format!("{plugin}-{hash}"))
    }

    /// Spelling out where a plugin would come from anyway does not make it another package.
    pub fn of_address(package: &str, url: &str) -> Self {
        let place = repository(url, package);
        if place.starts_with("get.pulumi.com/") || place == format!("{GITHUB}pulumi/pulumi-{package}") {
            return Self::new(PULUMI, PULUMI);
        }
        if known::is_from_pulumiverse(package) && place == format!("{GITHUB}pulumiverse/pulumi-{package}") {
            return Self::new(PULUMI, "pulumiverse");
        }
        Self::new(URL, &place)
    }
}

impl fmt::Display for Publisher {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}/{}", self.source, self.name)
    }
}

/// The provider that a parameter of [`TERRAFORM_PROVIDER`] names.
fn terraform_address(parameter: &str) -> Option<String> {
    let value: serde_json::Value = serde_json::from_slice(&BASE64_STANDARD.decode(parameter).ok()?).ok()?;
    Some(value["remote"]["url"].as_str()?.to_owned())
}

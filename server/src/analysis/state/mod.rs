//! What a deployment recorded, as `pulumi stack export` gives it.

mod added;
mod datum;
mod identity;
mod read;
mod recall;
mod secrets;

pub use datum::{Datum, Fields};
pub use identity::Identity;
use identity::Urns;
pub use read::BadState;
pub use recall::{Present, reads_alike};
pub use secrets::SecretTexts;

use crate::base::Text;
use crate::schema::token;

/// It may hold secrets in clear, and is never printed.
#[derive(Default)]
pub struct State {
    /// `None` for a stack that has never been deployed.
    pub owner: Option<Owner>,
    /// Each comes after its parent. The stack's own resource is left out, as is what only waits to be deleted.
    pub records: Vec<Record>,
    pub outputs: Fields,
    /// The names of the resources that an earlier deployment has replaced, and has yet to delete.
    pub doomed: Vec<String>,
    /// The texts of the secrets that it holds in clear.
    pub secrets: Vec<Text>,
    urns: Urns,
}

pub struct Owner {
    pub project: String,
    pub stack: String,
}

/// One resource.
#[derive(Default)]
pub struct Record {
    pub urn: String,
    pub name: String,
    pub token: String,
    pub id: Datum,
    pub inputs: Fields,
    pub outputs: Fields,
    /// These are URNs.
    pub parent: Option<String>,
    pub provider: Option<String>,
    pub dependencies: Vec<String>,
    pub import_id: Option<String>,
    pub trigger: Datum,
    pub is_component: bool,
    /// Whether the stack only looks at it.
    pub is_read: bool,
    pub is_protected: bool,
    pub is_retained: bool,
    /// Whether the next deployment makes it anew, whatever the program says.
    pub is_tainted: bool,
}

impl Record {
    /// The package, if it is a provider.
    pub fn provided_package(&self) -> Option<&str> {
        self.token.strip_prefix(token::PROVIDER_PREFIX)
    }

    /// Whether the engine made it from the stack's config. It is named `default`, or `default_6_1_0` for a version.
    pub fn is_default_provider(&self) -> bool {
        let is_so_named = self.name == "default" || self.name.starts_with("default_");
        self.provided_package().is_some() && is_so_named && self.parent.is_none()
    }
}

/// The parts of `urn:pulumi:STACK::PROJECT::TYPES::NAME`.
pub struct Urn<'a> {
    pub stack: &'a str,
    pub project: &'a str,
    /// From the topmost parent down, joined by `$`.
    pub types: &'a str,
    pub name: &'a str,
}

impl<'a> Urn<'a> {
    pub fn parse(text: &'a str) -> Option<Self> {
        let mut parts = text.strip_prefix("urn:pulumi:")?.splitn(4, "::");
        Some(Self { stack: parts.next()?, project: parts.next()?, types: parts.next()?, name: parts.next()? })
    }

    fn token(&self) -> &'a str {
        self.types.rsplit('$').next().unwrap_or(self.types)
    }
}

//! The dry run: what a program would send, and how two such plans differ.

pub mod build;
pub mod diff;
mod identity;
pub mod mermaid;
pub mod text;

use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

pub use build::shown;

use crate::schema::{Member, Package};

/// Of the format in which a plan is saved.
pub const VERSION: u64 = 1;

/// What an `$unknown` marks in place of a secret that is written in clear. Saved plans hold this text.
pub const WITHHELD: &str = "withheld, since it is a secret in clear";

#[derive(Default, Serialize, Deserialize)]
pub struct Plan {
    pub version: u64,
    pub stack: Option<String>,
    pub resources: Vec<PlannedResource>,
    pub outputs: Map<String, Json>,
    #[serde(default)]
    pub invokes: Vec<PlannedInvoke>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct PlannedResource {
    pub key: String,
    pub name: String,
    #[serde(rename = "type")]
    pub token: String,
    #[serde(default)]
    pub parent: Option<String>,
    pub inputs: Map<String, Json>,
    #[serde(default)]
    pub options: Map<String, Json>,
    #[serde(default)]
    pub dependencies: Vec<String>,
    /// The id, for a resource that is read and not created.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub read: Option<Json>,
    #[serde(skip)]
    pub schema: Option<(Arc<Package>, Arc<Member>)>,
}

/// A call of a provider's function.
#[derive(Serialize, Deserialize)]
pub struct PlannedInvoke {
    /// Its path in the program.
    pub node: String,
    pub function: String,
    pub arguments: Json,
}

impl Plan {
    /// Each resource's place in `resources`, by its key.
    fn places(&self) -> HashMap<&str, usize> {
        self.resources.iter().enumerate().map(|(place, resource)| (resource.key.as_str(), place)).collect()
    }
}

impl PlannedResource {
    fn bool_option(&self, name: &str) -> Option<bool> {
        self.options.get(name)?.as_bool()
    }

    fn list_option(&self, name: &str) -> &[Json] {
        self.options.get(name).and_then(Json::as_array).map_or(&[], Vec::as_slice)
    }
}

/// The marker in a value such as `{"$unknown": "site.url"}`, and what it marks.
pub fn marker(value: &Json) -> Option<(&str, &Json)> {
    let (key, content) = value.as_object()?.iter().next()?;
    match key.as_str() {
        "$unknown" | "$secret" | "$resource" | "$asset" | "$archive" => Some((key, content)),
        _ => None,
    }
}

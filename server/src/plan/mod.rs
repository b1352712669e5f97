//! The dry run: what a program would send, and how two such plans differ.

pub mod build;
pub mod diff;
mod identity;
pub mod mermaid;
pub mod text;

use std::sync::Arc;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

use crate::schema::{Member, Package};

pub const VERSION: u64 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Plan {
    pub version: u64,
    pub stack: Option<String>,
    pub resources: Vec<Resource>,
    pub outputs: Map<String, Json>,
    #[serde(default)]
    pub invokes: Vec<Call>,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Resource {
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
pub struct Call {
    /// Its path in the program.
    pub node: String,
    pub function: String,
    pub arguments: Json,
}

/// The marker in a value such as `{"$unknown": "site.url"}`, and what it marks.
pub fn marker(value: &Json) -> Option<(&str, &Json)> {
    let (key, content) = value.as_object()?.iter().next()?;
    ["$unknown", "$secret", "$resource", "$asset", "$archive"].contains(&key.as_str()).then_some((key, content))
}

pub use build::shown;

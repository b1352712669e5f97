//! The dry run: what a program would send, and how two such plans differ.

pub mod build;
mod dependencies;
pub mod diff;
pub mod graph;
pub mod line;
mod markers;
pub mod mermaid;
pub mod origins;
mod page;
pub mod text;

use std::collections::BTreeMap;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use serde_json::{Map, Value as Json};

pub use build::shown;
use markers::{WITHHELD, marker};

/// Of the format in which a plan is saved.
pub const VERSION: u64 = 1;

#[derive(Default, Serialize, Deserialize)]
pub struct Plan {
    pub version: u64,
    pub stack: Option<String>,
    pub resources: Vec<PlannedResource>,
    pub outputs: Map<String, Json>,
    #[serde(default)]
    pub invokes: Vec<PlannedInvoke>,
    /// What decides a deployment besides the resources. Only a saved plan has it, and none of release 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub settings: Option<Json>,
    /// The SHA-256 of what is at each path of an asset or archive. Only a saved plan has it.
    #[serde(default, skip_serializing_if = "BTreeMap::is_empty")]
    pub contents: BTreeMap<String, String>,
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
    /// The key of the provider resource that serves it, unless the stack's own provider does.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub provider: Option<String>,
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

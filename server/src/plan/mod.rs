//! The dry run: what a program would send, and how two such plans differ.

pub mod build;
pub mod diff;
pub mod mermaid;
pub mod text;

use std::hash::{DefaultHasher, Hash, Hasher};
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

/// A hash of a value, and of the ciphertexts of what is encrypted in it.
fn fingerprint(value: &Json, ciphertexts: &[&str]) -> u64 {
    let mut hasher = DefaultHasher::new();
    (value, ciphertexts).hash(&mut hasher);
    hasher.finish()
}

impl Plan {
    /// Hides the strings of a saved plan that have since become secret. A comparison still tells if they are the same.
    pub fn withhold(&mut self, is_secret: &dyn Fn(&str) -> bool) {
        let of_resources =
            self.resources.iter_mut().flat_map(|each| each.inputs.values_mut().chain(each.options.values_mut()));
        let of_invokes = self.invokes.iter_mut().map(|invoke| &mut invoke.arguments);
        for value in of_resources.chain(of_invokes).chain(self.outputs.values_mut()) {
            withhold(value, is_secret);
        }
    }
}

fn withhold(value: &mut Json, is_secret: &dyn Fn(&str) -> bool) {
    let text = if marker(value).is_some() { value["text"].as_str() } else { value.as_str() };
    if text.is_some_and(is_secret) {
        *value = serde_json::json!({"$unknown": WITHHELD, "fingerprint": fingerprint(value, &[])});
        return;
    }
    if marker(value).is_some_and(|(marker, _)| !matches!(marker, "$asset" | "$archive")) {
        return;
    }
    match value {
        Json::Array(items) => items.iter_mut().for_each(|item| withhold(item, is_secret)),
        Json::Object(fields) => fields.values_mut().for_each(|field| withhold(field, is_secret)),
        _ => {}
    }
}

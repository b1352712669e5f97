//! The paths at which two JSON objects differ.

use serde_json::{Map, Value as Json, json};

use super::PathChange;
use crate::plan::{WITHHELD, fingerprint, marker};
use crate::syntax::interpolation::Accessor;

pub fn changes(old: &Map<String, Json>, new: &Map<String, Json>) -> Vec<PathChange> {
    let mut comparison = ValueWalk::default();
    comparison.objects(old, new);
    comparison.changes
}

/// As [`changes`], with each path starting at `root`.
pub fn changes_under(root: &str, old: &Map<String, Json>, new: &Map<String, Json>) -> Vec<PathChange> {
    let mut comparison = ValueWalk { steps: vec![Accessor::of(root)], changes: Vec::new() };
    comparison.objects(old, new);
    comparison.changes
}

#[derive(Default)]
struct ValueWalk {
    /// The way to the values that are being compared.
    steps: Vec<Accessor>,
    changes: Vec<PathChange>,
}

impl ValueWalk {
    fn values(&mut self, old: &Json, new: &Json) {
        // `1` and `1.0` are one number to Pulumi.
        if old == new || (old.is_number() && old.as_f64() == new.as_f64()) {
            return;
        }

        if is_hidden(old) || is_hidden(new) {
            return self.with_secret(old, new);
        }

        let is_marked = marker(old).is_some() || marker(new).is_some();
        match (old, new) {
            (Json::Object(old), Json::Object(new)) if !is_marked => self.objects(old, new),
            (Json::Array(old), Json::Array(new)) => self.lists(old, new),
            _ => self.note_change(old, new),
        }
    }

    /// What is secret on one side is not shown on the other.
    fn with_secret(&mut self, old: &Json, new: &Json) {
        let is_encrypted = |value: &Json| marker(value).is_some_and(|(marker, _)| marker == "$secret");
        let is_same_content = match (content(old), content(new)) {
            (Some(old), Some(new)) => old == new,
            // A saved plan does not say what its secrets were.
            _ => !old.is_null() && !new.is_null(),
        };
        if is_same_content && is_encrypted(old) == is_encrypted(new) {
            return;
        }

        let withheld = json!({"$unknown": WITHHELD});
        let [old, new] =
            [old, new].map(|value| if is_hidden(value) || !has_content(value) { value } else { &withheld });
        self.note_change(old, new);
    }

    fn objects(&mut self, old: &Map<String, Json>, new: &Map<String, Json>) {
        let removed = old.keys().filter(|name| !new.contains_key(*name));
        for name in new.keys().chain(removed) {
            self.children(Accessor::of(name), old.get(name), new.get(name));
        }
    }

    fn lists(&mut self, old: &[Json], new: &[Json]) {
        for index in 0..old.len().max(new.len()) {
            self.children(Accessor::Index(index as i64), old.get(index), new.get(index));
        }
    }

    /// A child that is missing counts as null.
    fn children(&mut self, step: Accessor, old: Option<&Json>, new: Option<&Json>) {
        self.steps.push(step);
        self.values(old.unwrap_or(&Json::Null), new.unwrap_or(&Json::Null));
        self.steps.pop();
    }

    fn note_change(&mut self, old: &Json, new: &Json) {
        let mut path = String::new();
        for step in &self.steps {
            step.append_to(&mut path);
        }

        self.changes.push(PathChange {
            path,
            old: without_fingerprints(old),
            new: without_fingerprints(new),
            replaces: false,
            steps: self.steps.clone(),
        });
    }
}

fn is_hidden(value: &Json) -> bool {
    marker(value).is_some_and(|(marker, content)| marker == "$secret" || (marker == "$unknown" && content == WITHHELD))
}

/// Whether there is anything in it to give away.
fn has_content(value: &Json) -> bool {
    let is_unknown = marker(value).is_some_and(|(marker, _)| marker == "$unknown") && value.get("text").is_none();
    !value.is_null() && !is_unknown
}

/// A fingerprint of the value, if it can be told.
fn content(value: &Json) -> Option<u64> {
    if is_hidden(value) { value["fingerprint"].as_u64() } else { Some(fingerprint(value, &[])) }
}

/// A fingerprint tells whether a hidden value changed, and must not be shown.
fn without_fingerprints(value: &Json) -> Json {
    match value {
        Json::Array(items) => items.iter().map(without_fingerprints).collect(),
        Json::Object(fields) => {
            let kept = fields.iter().filter(|(name, _)| *name != "fingerprint" || marker(value).is_none());
            kept.map(|(name, field)| (name.as_str(), without_fingerprints(field))).collect()
        }
        other => other.clone(),
    }
}

//! Puts the validator's errors in plain words, at the place to blame.

use foldhash::HashSet;
use jsonschema::error::{TypeKind, ValidationErrorKind};
use jsonschema::{JsonType, ValidationError};
use serde_json::Value;

use super::{Violation, ViolationKind};
use crate::base::{Span, names, wording};
use crate::syntax::{Node, NodeKind};

/// Nothing is said of what a syntax error may have caused.
pub(super) fn explain(error: &ValidationError, schema: &Value, root: &Node) -> Vec<Violation> {
    let subject = Offender::find(root, error.instance_path().as_str());
    if matches!(subject.node.kind, NodeKind::Broken | NodeKind::Alias(_)) {
        return Vec::new();
    }

    match error.kind() {
        ValidationErrorKind::Required { .. } if subject.node.is_damaged_mapping() => Vec::new(),
        ValidationErrorKind::Required { property } => vec![subject.missing_key(property.as_str().unwrap_or_default())],
        ValidationErrorKind::MinLength { .. } | ValidationErrorKind::MinItems { limit: 1 } => {
            vec![subject.violation(format!("{} must not be empty", subject.name))]
        }
        ValidationErrorKind::Type { kind } => vec![subject.wrong_type(kind)],
        ValidationErrorKind::Enum { options } => vec![subject.not_among(options)],
        ValidationErrorKind::AdditionalProperties { unexpected } => {
            subject.unknown_keys(unexpected, &known_keys(error, schema))
        }
        _ => vec![subject.violation(error.masked_with(subject.name.as_str()).to_string())],
    }
}

/// The value that an error is about.
struct Offender<'a> {
    node: &'a Node,
    /// The key that it is under, or else its own first key.
    heading: Span,
    /// What a message calls it.
    name: String,
}

impl<'a> Offender<'a> {
    /// Follows a JSON pointer.
    fn find(root: &'a Node, pointer: &str) -> Self {
        let mut node = root;
        let mut heading = first_key_or_whole(root);
        let mut path = String::new();

        for step in pointer.split('/').skip(1) {
            let step = step.replace("~1", "/").replace("~0", "~");
            if let Some(entry) = node.entry(&step) {
                node = &entry.value;
                heading = entry.key.span;
                path = if path.is_empty() { step } else { format!("{path}.{step}") };
            } else if let Ok(index) = step.parse::<usize>()
                && let Some(item) = node.items().get(index)
            {
                node = item;
                heading = first_key_or_whole(item);
                path = format!("{path}[{step}]");
            }
        }

        let name = if path.is_empty() { "this file".to_owned() } else { format!("`{path}`") };
        Self { node, heading, name }
    }

    /// Blames a scalar itself, and anything larger or unwritten at its heading.
    fn violation(&self, message: String) -> Violation {
        let span = if self.node.is_written_scalar() { self.node.span } else { self.heading };
        Violation::new(span, message)
    }

    fn missing_key(&self, key: &str) -> Violation {
        Violation::new(self.heading, format!("{} needs `{key}`", self.name))
    }

    fn wrong_type(&self, expected: &TypeKind) -> Violation {
        let allowed = allowed_types(expected);
        let kind = if allowed == [JsonType::String] { ViolationKind::NotAString } else { ViolationKind::Other };
        Violation { kind, ..self.violation(format!("{} must be {}", self.name, describe_types(&allowed))) }
    }

    fn not_among(&self, options: &Value) -> Violation {
        let options: Vec<&str> = options.as_array().into_iter().flatten().filter_map(Value::as_str).collect();
        let message = format!("{} must be {}", self.name, wording::list(&options, "or"));
        let nearest = self.node.string().and_then(|written| names::nearest(written, options));
        self.violation(message).suggesting(nearest)
    }

    fn unknown_keys(&self, unexpected: &[String], known: &[&str]) -> Vec<Violation> {
        let unexpected: HashSet<&str> = unexpected.iter().map(String::as_str).collect();
        let mut violations = Vec::new();
        for entry in self.node.entries() {
            let key = entry.name();
            if !unexpected.contains(key) {
                continue;
            }
            violations.push(Violation {
                span: entry.key.span,
                message: format!("{} cannot have `{key}`, only {}", self.name, wording::list(known, "and")),
                suggestion: names::nearest(key, known.iter().copied()).map(str::to_owned),
                kind: ViolationKind::UnknownKey,
            });
        }
        violations
    }
}

fn first_key_or_whole(node: &Node) -> Span {
    node.entries().first().map_or(node.span, |first| first.key.span)
}

/// The `properties` beside the `additionalProperties` that gave the error.
fn known_keys<'a>(error: &ValidationError, schema: &'a Value) -> Vec<&'a str> {
    let pointer = error.schema_path().as_str().strip_suffix("/additionalProperties").unwrap_or_default();
    let Some(properties) = schema.pointer(pointer).and_then(|record| record["properties"].as_object()) else {
        return Vec::new();
    };
    properties.keys().map(String::as_str).collect()
}

/// Null is left out: it only stands for a key that is not set.
fn allowed_types(kind: &TypeKind) -> Vec<JsonType> {
    match kind {
        TypeKind::Single(one) => vec![*one],
        TypeKind::Multiple(several) => several.iter().filter(|one| *one != JsonType::Null).collect(),
    }
}

fn describe_types(types: &[JsonType]) -> String {
    let words = types.iter().map(|allowed| match allowed {
        JsonType::Object => "a mapping",
        JsonType::Array => "a list",
        JsonType::Integer => "an integer",
        JsonType::Boolean => "a boolean",
        JsonType::Number => "a number",
        JsonType::String => "a string",
        JsonType::Null => "null",
    });
    wording::list(words, "or").replace('`', "")
}

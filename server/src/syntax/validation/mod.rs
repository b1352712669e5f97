//! Holds a file against one of our JSON Schemas, and puts each error in plain words at its key.

use std::sync::OnceLock;

use jsonschema::JsonType;
use jsonschema::error::{TypeKind, ValidationErrorKind};
use serde_json::Value;

use crate::base::{Span, names, wording};
use crate::syntax::source::Source;
use crate::syntax::{Node, NodeKind, expand_aliases};

pub struct JsonSchema {
    text: &'static str,
    compiled: OnceLock<(Value, jsonschema::Validator)>,
}

pub static PROJECT: JsonSchema = JsonSchema::new(include_str!("../../../../schemas/project.schema.json"));
pub static STACK: JsonSchema = JsonSchema::new(include_str!("../../../../schemas/stack.schema.json"));
pub static SETTINGS: JsonSchema = JsonSchema::new(include_str!("../../../../schemas/settings.schema.json"));
pub static MOCKS: JsonSchema = JsonSchema::new(include_str!("../../../../schemas/mocks.schema.json"));

#[derive(Debug)]
pub struct Violation {
    pub span: Span,
    pub message: String,
    /// What to write in place of the span.
    pub suggestion: Option<String>,
    pub kind: ViolationKind,
}

#[derive(Debug, PartialEq)]
pub enum ViolationKind {
    /// Only a string will do, and this is something else.
    NotAString,
    /// The key is none of those that its mapping may have.
    UnknownKey,
    Other,
}

impl JsonSchema {
    const fn new(text: &'static str) -> Self {
        Self { text, compiled: OnceLock::new() }
    }

    /// Compiles it on another thread, while the caller finds and parses the file.
    pub fn prepare(&'static self) {
        // Without a thread it is compiled on first use.
        let _ = std::thread::Builder::new().spawn(|| self.compiled());
    }

    fn compiled(&self) -> &(Value, jsonschema::Validator) {
        self.compiled.get_or_init(|| {
            let schema = serde_json::from_str(self.text).expect("our schemas are JSON");
            let validator = jsonschema::draft7::new(&schema).expect("our schemas are valid");
            (schema, validator)
        })
    }

    pub fn violations(&self, root: &Node) -> Vec<Violation> {
        let (schema, validator) = self.compiled();
        let instance = root.to_json();
        let mut violations: Vec<_> =
            validator.iter_errors(&instance).flat_map(|error| explain(&error, schema, root)).collect();
        violations.sort_by_key(|violation| violation.span);
        violations.dedup_by_key(|violation| violation.span);
        violations
    }

    /// The tree of one of pulint's own files, or the first fault in it with its line.
    pub fn accept(&self, source: &Source) -> Result<Option<Node>, String> {
        if let Some(error) = source.first_error() {
            return Err(error);
        }
        let Some((root, failed)) = source.root().map(expand_aliases) else { return Ok(None) };
        let line = |span: Span| source.position(span.start).line;
        if let Some(&alias) = failed.first() {
            return Err(format!("line {}: this alias is undefined or too large", line(alias)));
        }
        match self.violations(&root).into_iter().next() {
            Some(Violation { span, message, suggestion, .. }) => {
                let hint = suggestion.map(|name| format!("; did you mean `{name}`?")).unwrap_or_default();
                Err(format!("line {}: {message}{hint}", line(span)))
            }
            None => Ok(Some(root)),
        }
    }
}

fn explain(error: &jsonschema::ValidationError, schema: &Value, root: &Node) -> Vec<Violation> {
    let (mut node, mut owner, mut path) =
        (root, root.entries().first().map_or(root.span, |first| first.key.span), String::new());
    for step in error.instance_path().as_str().split('/').skip(1) {
        let step = step.replace("~1", "/").replace("~0", "~");
        if let Some(entry) = node.entry(&step) {
            (node, owner) = (&entry.value, entry.key.span);
            path = if path.is_empty() { step } else { format!("{path}.{step}") };
        } else if let Some(item) = step.parse().ok().and_then(|index: usize| node.items().get(index)) {
            (node, owner) = (item, item.entries().first().map_or(item.span, |first| first.key.span));
            path = format!("{path}[{step}]");
        }
    }
    if matches!(node.kind, NodeKind::Broken | NodeKind::Alias(_)) {
        return Vec::new();
    }
    let subject = if path.is_empty() { "this file".to_owned() } else { format!("`{path}`") };
    let at_value = if node.scalar().is_some() && !node.span.is_empty() { node.span } else { owner };
    let one = |span, message| vec![Violation { span, message, suggestion: None, kind: ViolationKind::Other }];
    match error.kind() {
        ValidationErrorKind::Required { .. } if node.mapping().is_some_and(|mapping| mapping.damaged) => Vec::new(),
        ValidationErrorKind::Required { property } => {
            one(owner, format!("{subject} needs `{}`", property.as_str().unwrap_or_default()))
        }
        ValidationErrorKind::MinLength { .. } => one(at_value, format!("{subject} must not be empty")),
        ValidationErrorKind::Type { kind } => {
            let message = format!("{subject} must be {}", describe_types(kind));
            let kind = if allowed_types(kind) == [JsonType::String] {
                ViolationKind::NotAString
            } else {
                ViolationKind::Other
            };
            vec![Violation { span: at_value, message, suggestion: None, kind }]
        }
        ValidationErrorKind::Enum { options } => {
            let options = options.as_array().into_iter().flatten().filter_map(Value::as_str);
            let suggestion =
                node.string().and_then(|written| names::nearest(written, options.clone())).map(str::to_owned);
            vec![Violation {
                span: at_value,
                message: format!("{subject} must be {}", wording::list(options, "or")),
                suggestion,
                kind: ViolationKind::Other,
            }]
        }
        ValidationErrorKind::AdditionalProperties { unexpected } => {
            let pointer = error.schema_path().as_str().trim_end_matches("/additionalProperties");
            let known = schema.pointer(pointer).and_then(|record| record["properties"].as_object());
            let known = known.into_iter().flat_map(|known| known.keys().map(String::as_str));
            let strangers = node.entries().iter().filter(|entry| unexpected.iter().any(|name| name == entry.name()));
            let violation = |entry: &crate::syntax::Entry| Violation {
                span: entry.key.span,
                kind: ViolationKind::UnknownKey,
                message: format!(
                    "{subject} cannot have `{}`, only {}",
                    entry.name(),
                    wording::list(known.clone(), "and")
                ),
                suggestion: names::nearest(entry.name(), known.clone()).map(str::to_owned),
            };
            strangers.map(violation).collect()
        }
        _ => one(at_value, error.masked_with(subject).to_string()),
    }
}

/// Null is left out: it only stands for a key that is not set.
fn allowed_types(kind: &TypeKind) -> Vec<JsonType> {
    match kind {
        TypeKind::Single(one) => vec![*one],
        TypeKind::Multiple(several) => several.iter().filter(|one| *one != JsonType::Null).collect(),
    }
}

fn describe_types(kind: &TypeKind) -> String {
    let words = allowed_types(kind).into_iter().map(|allowed| match allowed {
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

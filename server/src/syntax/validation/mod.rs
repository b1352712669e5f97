//! Holds a file against one of our JSON Schemas, and puts each error in plain words at its key.

mod explain;

use std::cell::LazyCell;

use jsonschema::ErrorIterator;
use serde_json::Value;

use super::source::{Source, SourceError};
use super::{Node, expand_aliases};
use crate::base::Span;

pub struct JsonSchema {
    text: &'static str,
    errors: fn(&Value) -> ErrorIterator,
}

/// The validator is compiled with pulint, since every run needs some and compiling one takes longer than a small check.
macro_rules! schema {
    ($path:literal) => {{
        #[jsonschema::validator(path = $path, methods = { validate = false, evaluate = false })]
        struct Validator;
        JsonSchema { text: include_str!(concat!("../../../../", $path)), errors: Validator::iter_errors }
    }};
}

pub static PROJECT: JsonSchema = schema!("schemas/project.schema.json");
pub static STACK: JsonSchema = schema!("schemas/stack.schema.json");
pub static SETTINGS: JsonSchema = schema!("schemas/settings.schema.json");
pub static MOCKS: JsonSchema = schema!("schemas/mocks.schema.json");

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

/// The first fault in one of pulint's own files. The caller names the file.
#[derive(Debug, thiserror::Error)]
pub enum InvalidFile {
    #[error(transparent)]
    Source(#[from] SourceError),
    #[error("line {line}: this alias is undefined or too large")]
    Alias { line: usize },
    #[error("line {line}: {}{}", .violation.message, .violation.hint())]
    Violation { line: usize, violation: Violation },
}

impl JsonSchema {
    /// At most one for each place, in the order of the text.
    pub fn violations(&self, root: &Node) -> Vec<Violation> {
        let schema = LazyCell::new(|| serde_json::from_str(self.text).expect("our schemas are JSON"));
        let instance = root.to_json();

        let mut violations = Vec::new();
        for error in (self.errors)(&instance) {
            violations.extend(explain::explain(&error, &schema, root));
        }
        violations.sort_by_key(|violation| violation.span);
        violations.dedup_by_key(|violation| violation.span);
        violations
    }

    /// The tree of one of pulint's own files, with its aliases written out. An empty file has none.
    pub fn validate(&self, source: &Source) -> Result<Option<Node>, InvalidFile> {
        let Some(root) = tree(source)? else { return Ok(None) };
        self.accept(&root, source)?;
        Ok(Some(root))
    }

    /// Fails with the first violation.
    pub fn accept(&self, root: &Node, source: &Source) -> Result<(), InvalidFile> {
        match self.violations(root).into_iter().next() {
            Some(violation) => {
                Err(InvalidFile::Violation { line: source.position(violation.span.start).line, violation })
            }
            None => Ok(()),
        }
    }
}

/// As [`JsonSchema::validate`], with no schema.
pub fn tree(source: &Source) -> Result<Option<Node>, InvalidFile> {
    if let Some(error) = source.first_error() {
        return Err(error.into());
    }
    let Some(root) = source.root() else { return Ok(None) };

    let (root, failed_aliases) = expand_aliases(root);
    match failed_aliases.first() {
        Some(alias) => Err(InvalidFile::Alias { line: source.position(alias.start).line }),
        None => Ok(Some(root)),
    }
}

impl Violation {
    pub fn new(span: Span, message: String) -> Self {
        Self { span, message, suggestion: None, kind: ViolationKind::Other }
    }

    pub fn suggesting(self, name: Option<&str>) -> Self {
        Self { suggestion: name.map(str::to_owned), ..self }
    }

    fn hint(&self) -> String {
        match &self.suggestion {
            Some(name) => format!("; did you mean `{name}`?"),
            None => String::new(),
        }
    }
}

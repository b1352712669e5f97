//! YAML text to a tree with byte spans, read as Go's yaml.v3 reads it. Nothing here knows Pulumi.
//!
//! `scan` finds the scalars and logical lines, `blocks` cuts the text between them, and `chunk` parses each piece.

mod alias;
mod blocks;
mod chunk;
mod duplicates;
pub mod edit;
mod encoding;
mod error;
pub mod interpolation;
mod json_lexer;
pub mod json_schema;
mod lines;
#[cfg(test)]
mod properties;
pub mod scalar;
mod scan;
pub mod source;
mod steps;
#[cfg(test)]
mod tests;
mod tree;
pub mod validation;

use crate::base::{FileId, Span, limits};

pub use alias::{count_nodes, expand_aliases};
pub use chunk::ChunkCache;
pub use error::{Cause, SyntaxError};
pub use json_lexer::JsonLexer;
pub use lines::{LineIndex, Position, indent_of};
pub use scalar::{Layout, Scalar, ScalarValue, Style};
pub use steps::Step;
pub use tree::{Entry, Mapping, Node, NodeKind};

/// Parses `text`, which must not begin with a byte order mark. One bad line costs one entry.
pub fn parse(text: &str, file: FileId, cache: Option<&ChunkCache>) -> Document {
    parse_as(Dialect::Yaml, text, file, cache)
}

/// As [`parse`], with the escapes that JSON has and yaml.v3 lacks.
pub fn parse_json(text: &str, file: FileId) -> Document {
    // The cache knows a chunk by its text alone, so it serves one dialect.
    parse_as(Dialect::Json, text, file, None)
}

/// The first document of a file, and whatever was wrong with it.
#[derive(Debug, Default)]
pub struct Document {
    pub root: Option<Node>,
    pub errors: Vec<SyntaxError>,
    /// Keys written twice: the later one, then the first. The tree holds only the first.
    pub duplicates: Vec<(Span, Span)>,
    pub comments: Vec<Span>,
    /// Text that is missing from the tree because of an error.
    pub lost: Vec<Span>,
    /// How much it counts against [`limits::PROJECT_PARTS`].
    pub parts: usize,
}

#[derive(Clone, Copy, PartialEq)]
enum Dialect {
    Yaml,
    /// Also has `\/` and surrogate pairs.
    Json,
}

fn parse_as(dialect: Dialect, text: &str, file: FileId, cache: Option<&ChunkCache>) -> Document {
    let scan = scan::scan(text, file);
    let parts = scan.count_parts(text);
    if parts > limits::FILE_PARTS {
        return refused(text, file);
    }

    let mut document = Document { parts, ..blocks::assemble(text, scan, file, dialect, cache) };
    if let Some(root) = &mut document.root {
        duplicates::remove(root, &mut document.duplicates);
    }
    document.errors.sort_by_key(|error| error.span.start);
    document
}

/// What stands for a text that is too much to parse.
fn refused(text: &str, file: FileId) -> Document {
    let start = Span::new(file, 0..0);
    Document {
        errors: vec![SyntaxError { span: start, cause: Cause::TooManyParts }],
        lost: vec![Span::new(file, 0..text.len())],
        ..Document::default()
    }
}

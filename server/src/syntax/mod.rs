//! YAML text to a tree with byte spans, read as Go's yaml.v3 reads it. Nothing here knows Pulumi.

mod alias;
mod blocks;
mod chunk;
pub mod edit;
pub mod interpolation;
mod lines;
pub mod scalar;
mod scan;
pub mod source;
#[cfg(test)]
mod tests;
mod tree;
pub mod validation;

use crate::base::{FileId, Span, Text};

pub use alias::expand_aliases;
pub use chunk::ChunkCache;
pub use lines::{LineIndex, Position};
pub use scalar::{Layout, Scalar, ScalarValue, Style};
pub use tree::{Entry, Mapping, Node, NodeKind, Step};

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
}

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub span: Span,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq)]
pub enum Cause {
    /// libyaml's own words.
    Parser(Text),
    Unclosed(char),
    Indentation,
    ExpectedKey,
    ExpectedItem,
    UnknownEscape,
    ControlCharacter(char),
    QuestionMarkInFlow,
    BlockScalarHeader,
    TabInBlockScalar,
    Directive,
    TooDeep,
    /// Valid YAML that tree-sitter could not read.
    Unreadable,
}

/// Parses `text`, which must not begin with a byte order mark. One bad line costs one entry.
pub fn parse(text: &str, file: FileId, cache: Option<&ChunkCache>) -> Document {
    finish(blocks::assemble(text, scan::scan(text, file), file, cache))
}

/// As [`parse`], with the escapes that JSON has and yaml.v3 lacks: `\/` and surrogate pairs.
pub fn parse_json(text: &str, file: FileId) -> Document {
    finish(blocks::assemble(text, scan::Scan { is_json: true, ..scan::scan(text, file) }, file, None))
}

fn finish(mut document: Document) -> Document {
    if let Some(root) = &mut document.root {
        root.remove_duplicate_keys(&mut document.duplicates);
    }
    document.errors.sort_by_key(|error| error.span.start);
    document
}

impl std::fmt::Display for Cause {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::Parser(words) => f.write_str(words),
            Self::Unclosed(opener) => write!(f, "this `{opener}` is never closed"),
            Self::Indentation => f.write_str("this line is not indented like the lines around it"),
            Self::ExpectedKey => f.write_str("expected `key: value` here"),
            Self::ExpectedItem => f.write_str("expected a list item, starting with `- `"),
            Self::UnknownEscape => f.write_str("this is not an escape sequence that Pulumi's YAML parser knows"),
            Self::ControlCharacter(found) => write!(f, "control character U+{:04X} is not allowed", *found as u32),
            Self::QuestionMarkInFlow => f.write_str("`?` ends an unquoted value inside `[...]` or `{...}`"),
            Self::BlockScalarHeader => f.write_str("only a comment may follow `|` or `>` on its line"),
            Self::TabInBlockScalar => f.write_str("the first line of a block scalar cannot start with a tab"),
            Self::Directive => f.write_str("Pulumi's YAML parser takes only `%YAML 1.1` and `%TAG`, before `---`"),
            Self::TooDeep => write!(f, "nested more than {} levels deep", crate::base::limits::NESTING),
            Self::Unreadable => f.write_str("pulint cannot read this unusual form of YAML"),
        }
    }
}

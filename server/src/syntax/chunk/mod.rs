//! Parses one self-contained piece of a document. Unless it is plain, libyaml judges it and tree-sitter gives its tree.

mod cache;
mod convert;
mod leaves;
mod plain;

use std::cell::RefCell;
use std::ops::Range;

use serde::de::IgnoredAny;

pub use self::cache::ChunkCache;
use super::scan::Scan;
use super::{Cause, Dialect, Node, NodeKind, SyntaxError};
use crate::base::{FileId, Span};

pub(super) struct Chunk<'a> {
    /// The whole document's.
    pub text: &'a str,
    pub scan: &'a Scan,
    pub dialect: Dialect,
    /// Starts at the beginning of a line.
    pub range: Range<usize>,
    /// The columns before the first token, which may hold the dashes of enclosing lists.
    pub indent: usize,
}

type Parsed = Result<Node, SyntaxError>;

pub(super) fn parse(chunk: &Chunk, file: FileId, cache: Option<&ChunkCache>) -> Parsed {
    let mut parsed = match cache {
        Some(cache) => cache.get_or_parse(chunk),
        None => parse_alone(chunk),
    };

    let offset = chunk.range.start as u32;
    match &mut parsed {
        Ok(node) => relocate(node, file, offset),
        Err(error) => error.span = relocated(error.span, file, offset),
    }
    parsed
}

impl<'a> Chunk<'a> {
    fn own_text(&self) -> &'a str {
        &self.text[self.range.clone()]
    }
}

/// Spans in the result count from the start of the chunk.
fn parse_alone(chunk: &Chunk) -> Parsed {
    let mut skeleton = chunk.scan.skeleton[chunk.range.clone()].to_vec();
    skeleton[..chunk.indent].fill(b' ');

    let Some(node) = plain::read(chunk, &skeleton) else { return with_parsers(chunk, skeleton) };
    if cfg!(any(test, fuzzing)) {
        let parsed = with_parsers(chunk, skeleton).ok();
        assert_eq!(format!("{:?}", Some(&node)), format!("{parsed:?}"), "in {:?}", chunk.own_text());
    }
    Ok(node)
}

fn with_parsers(chunk: &Chunk, mut skeleton: Vec<u8>) -> Parsed {
    if let Err(error) = serde_yaml::from_slice::<IgnoredAny>(&skeleton) {
        return Err(refusal(chunk.own_text(), &skeleton, &error));
    }

    // Comments and tabs have been judged, and would only be in tree-sitter's way.
    for byte in &mut skeleton {
        if matches!(byte, b'#' | b'\t') {
            *byte = b' ';
        }
    }
    let end = skeleton.trim_ascii_end().len();
    skeleton.truncate(end);
    skeleton.push(b'\n');

    let unreadable = || SyntaxError { span: local_span(chunk.indent..end), cause: Cause::Unreadable };
    let tree = PARSER.with_borrow_mut(|parser| parser.parse(&skeleton, None)).ok_or_else(unreadable)?;

    // The content is in a document, which is in a stream.
    let mut cursor = tree.walk();
    let has_content = cursor.goto_first_child() && cursor.goto_first_child();
    if !has_content || tree.root_node().has_error() {
        return Err(unreadable());
    }
    convert::convert(chunk, cursor)
}

thread_local! {
    static PARSER: RefCell<tree_sitter::Parser> = RefCell::new({
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&tree_sitter_yaml::LANGUAGE.into()).expect("the grammar is built for this tree-sitter");
        parser
    });
}

/// libyaml's error, at the character that it blames.
fn refusal(text: &str, skeleton: &[u8], error: &serde_yaml::Error) -> SyntaxError {
    let blamed = error.location().map_or(0, |location| location.index());
    let last = skeleton.trim_ascii_end().len().saturating_sub(1);
    let start = text.floor_char_boundary(blamed.min(last));
    let span = local_span(start..text.ceil_char_boundary(start + 1));

    // serde_yaml gives the cause only as a sentence, with positions that count from the chunk.
    let sentence = error.to_string();
    let words = before(before(&sentence, " at line "), ", while ");
    let cause = if words.contains("more than one document") { Cause::Indentation } else { Cause::Parser(words.into()) };
    SyntaxError { span, cause }
}

fn before<'a>(text: &'a str, separator: &str) -> &'a str {
    text.split_once(separator).map_or(text, |(before, _)| before)
}

/// A span that counts from the start of the chunk, and is in no file yet.
fn local_span(range: Range<usize>) -> Span {
    Span::new(FileId::default(), range)
}

fn relocated(local: Span, file: FileId, offset: u32) -> Span {
    Span { file, start: local.start + offset, end: local.end + offset }
}

fn relocate(node: &mut Node, file: FileId, offset: u32) {
    node.span = relocated(node.span, file, offset);
    match &mut node.kind {
        NodeKind::List { items, .. } => {
            for item in items {
                relocate(item, file, offset);
            }
        }
        NodeKind::Map(mapping) => {
            for entry in &mut mapping.entries {
                relocate(&mut entry.key, file, offset);
                relocate(&mut entry.value, file, offset);
            }
        }
        _ => {}
    }
}

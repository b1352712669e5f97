//! Makes half-typed text parse, by putting a stand-in where the cursor is.

use std::ops::Range;

use crate::base::Span;
use crate::ide::View;
use crate::syntax::{self, Node};

pub const STAND_IN: &str = "pulint-cursor";

pub struct Cursor {
    /// The word at the cursor, in the real text.
    pub word: Span,
    /// The part of it before the cursor.
    pub typed: String,
    /// Whether a key's colon follows the word already.
    pub has_colon: bool,
    pub is_quoted: bool,
    /// Whether nothing but indentation and dashes stands before the word.
    pub starts_line: bool,
    /// The file's tree with the stand-in, which starts where the word does.
    pub root: Node,
}

impl Cursor {
    pub fn new(view: &View, at: Span) -> Option<Self> {
        let source = view.source(at.file);
        let (text, line, offset) = (&source.text, source.line_at(at.start), at.start as usize);
        let word = word_at(text, line.clone(), offset)?;
        let (before, after) = (&text[line.start..word.start], &text[word.end..line.end]);
        let is_quoted = before.ends_with(['"', '\'']);
        let has_colon = after.trim_start_matches(['"', '\'']).starts_with(':');
        let lead = before.trim_start_matches([' ', '-']);
        let in_flow = source
            .steps_to(at)
            .last()
            .is_some_and(|step| step.is_flow() || step.node().mapping().is_some_and(|mapping| mapping.flow));
        let starts_line = lead.is_empty() && !in_flow;
        let colon = if starts_line && !has_colon { ": " } else { "" };
        let is_broken =
            source.document.lost.iter().any(|lost| lost.start as usize <= line.end && line.start <= lost.end as usize);
        let closers = if is_broken { closers(&text[line.clone()]) } else { String::new() };
        let patched = [&text[..word.start], STAND_IN, colon, after, &closers, &text[line.end..]].concat();
        let root = syntax::parse(&patched, at.file, Some(view.chunks)).root?;
        Some(Self {
            typed: text[word.start..offset].to_owned(),
            word: at.at(word),
            has_colon,
            is_quoted,
            starts_line,
            root,
        })
    }

    pub fn stand_in(&self) -> Span {
        Span { end: self.word.start + STAND_IN.len() as u32, ..self.word }
    }
}

/// A word may hold colons, as tokens do, but not the one that ends a key.
fn word_at(text: &str, line: Range<usize>, offset: usize) -> Option<Range<usize>> {
    let is_edge = |found: char| found.is_whitespace() || "\"'{}[],".contains(found);
    let (before, after) = (text.get(line.start..offset)?, text.get(offset..line.end)?);
    let rest = after.split(is_edge).next().unwrap_or_default();
    Some(
        offset - before.rsplit(is_edge).next().unwrap_or_default().len()
            ..offset + rest.strip_suffix(':').unwrap_or(rest).len(),
    )
}

/// What closes the quote and brackets that a line leaves open.
fn closers(line: &str) -> String {
    let mut open = Vec::new();
    for found in line.chars() {
        match (open.last(), found) {
            (Some(&closer), _) if closer == found => drop(open.pop()),
            (Some('"' | '\''), _) => {}
            (_, '"' | '\'') => open.push(found),
            (_, '[') => open.push(']'),
            (_, '{') => open.push('}'),
            _ => {}
        }
    }
    open.into_iter().rev().collect()
}

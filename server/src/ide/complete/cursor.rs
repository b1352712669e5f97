//! Makes half-typed text parse, by putting a stand-in where the cursor is.

use std::ops::Range;

use crate::base::Span;
use crate::ide::View;
use crate::syntax::source::Source;
use crate::syntax::{self, Node, NodeKind, Step, Style, SyntaxError, scalar};

pub const STAND_IN: &str = "pulint-cursor";
const QUOTES: [char; 2] = ['"', '\''];

pub struct Cursor {
    /// The word at the cursor, in the real text.
    pub word: Span,
    /// The part of it before the cursor.
    pub typed: String,
    /// Whether a key's colon follows the word already.
    pub has_colon: bool,
    /// What stands before the word on its line.
    pub lead: String,
    /// Whether nothing but a comment follows the word on its line.
    pub ends_line: bool,
    /// Whether nothing but indentation and dashes stands before the word.
    pub starts_line: bool,
    /// The file's tree with the stand-in.
    pub root: Node,
    stand_in: Span,
}

impl Cursor {
    pub fn new(view: &View, at: Span) -> Option<Self> {
        Self::patch(view, at, None)
    }

    /// The cursor as it would be with `lead` in place of what stands before its word. That may break the line.
    pub fn after_lead(view: &View, at: Span, lead: &str) -> Option<Self> {
        Self::patch(view, at, Some(lead))
    }

    fn patch(view: &View, at: Span, lead: Option<&str>) -> Option<Self> {
        let source = view.source(at.file);
        let text = &source.text;
        let line = source.line_at(at.start);
        let offset = at.start as usize;

        let word = word_at(text, &line, offset)?;
        let lead = lead.unwrap_or(&text[line.start..word.start]);
        let after = &text[word.end..line.end];
        let has_colon = after.trim_start_matches(QUOTES).starts_with(':');
        let own_lead = lead.rsplit('\n').next().unwrap_or_default();
        let starts_line = own_lead.trim_start_matches([' ', '-']).is_empty() && !is_in_flow(source, at);
        let ends_line = after.trim().is_empty() || after.trim_start().starts_with('#');

        // A word that starts its line is taken for a key.
        let colon = if starts_line && !has_colon { ": " } else { "" };
        if !colon.is_empty() && !ends_line {
            return None;
        }
        let closers = if is_broken(source, &line) { closers(&text[line.clone()]) } else { String::new() };
        let patched_line = [lead, STAND_IN, colon, after, &closers].concat();
        let patched = [&text[..line.start], &patched_line, &text[line.end..]].concat();
        let document = syntax::parse(&patched, at.file, Some(view.chunks));

        // Where the stand-in cannot be, nothing can.
        let own_line = line.start..line.start + patched_line.len();
        let is_caused = |error: &SyntaxError| source.is_sound() || own_line.contains(&(error.span.start as usize));
        if document.errors.iter().any(is_caused) {
            return None;
        }

        let start = line.start + lead.len();
        Some(Self {
            typed: text[word.start..offset].to_owned(),
            word: at.at(word),
            has_colon,
            lead: own_lead.to_owned(),
            ends_line,
            starts_line,
            root: document.root?,
            stand_in: at.at(start..start + STAND_IN.len()),
        })
    }

    pub fn is_quoted(&self) -> bool {
        self.lead.ends_with(QUOTES)
    }

    /// The way from the root to the stand-in.
    pub fn steps(&self) -> Vec<Step<'_>> {
        self.root.steps_to(self.stand_in)
    }
}

/// Text as it is written between quotes of a style.
pub fn within_quotes(text: &str, style: Style) -> String {
    match style {
        Style::SingleQuoted => text.replace('\'', "''"),
        Style::DoubleQuoted => {
            let quoted = scalar::quote(text);
            quoted[1..quoted.len() - 1].to_owned()
        }
        Style::Plain | Style::Block => text.to_owned(),
    }
}

/// A word may hold colons, as tokens do, but not the one that ends a key.
fn word_at(text: &str, line: &Range<usize>, offset: usize) -> Option<Range<usize>> {
    let is_edge = |character: char| character.is_whitespace() || "\"'{}[],".contains(character);
    let head = text.get(line.start..offset)?.rsplit(is_edge).next().unwrap_or_default();
    let tail = text.get(offset..line.end)?.split(is_edge).next().unwrap_or_default();
    let tail = tail.strip_suffix(':').unwrap_or(tail);
    Some(offset - head.len()..offset + tail.len())
}

fn is_in_flow(source: &Source, at: Span) -> bool {
    let Some(&step) = source.steps_to(at).last() else { return false };
    let is_flow_list = matches!(step.node().kind, NodeKind::List { flow: true, .. });
    step.is_flow() || is_flow_list || step.node().mapping().is_some_and(|mapping| mapping.flow)
}

/// Whether the parser had to skip some of a line.
fn is_broken(source: &Source, line: &Range<usize>) -> bool {
    source.document.lost.iter().any(|lost| lost.start as usize <= line.end && line.start <= lost.end as usize)
}

/// What closes the quote and brackets that a line leaves open.
fn closers(line: &str) -> String {
    let mut awaited = Vec::new();
    for character in line.chars() {
        if awaited.last() == Some(&character) {
            awaited.pop();
            continue;
        }

        let is_in_quotes = awaited.last().is_some_and(|closer| QUOTES.contains(closer));
        match character {
            _ if is_in_quotes => {}
            '"' | '\'' => awaited.push(character),
            '[' => awaited.push(']'),
            '{' => awaited.push('}'),
            _ => {}
        }
    }
    awaited.into_iter().rev().collect()
}

//! Moving a value, with its comments and its style, to a field that is being added.

use super::{Edit, line_break};
use crate::base::Span;
use crate::syntax::indent_of;
use crate::syntax::source::Source;
use crate::syntax::{NodeKind, Step};

/// A value that is taken from its place.
pub struct Cutting<'a> {
    source: &'a Source,
    step: Step<'a>,
    /// The value, and the comments that go with it.
    span: Span,
}

impl<'a> Cutting<'a> {
    /// The comment after a value of one line stays where it is.
    pub fn new(source: &'a Source, step: Step<'a>) -> Self {
        let value = step.node().span;
        let is_one_line = source.line_at(step.span().start) == source.line_at(value.end);
        let mut range = value.range();
        if !is_one_line && !step.is_flow() {
            range.end = source.line_at(value.end).end;
            if let Step::Entry(_, entry) = step {
                let after_key = entry.key.span.end as usize;
                range.start = source.text[after_key..].find(':').map_or(range.start, |colon| after_key + colon + 1);
            }
        }
        Self { source, step, span: value.at(range) }
    }

    /// Puts a string in its place.
    pub fn replace_with(&self, text: &str) -> Edit {
        let written = if self.step.is_flow() { super::flow_string(self.source, text) } else { text.to_owned() };
        let gap = if self.starts_at_colon() { " " } else { "" };
        Edit::new(self.span, format!("{gap}{written}"))
    }

    /// As `replace_with`, for a value that goes nowhere else: its comments stay.
    pub fn overwrite(&self, text: &str) -> Edit {
        let value = self.step.node().span;
        let mut edit = Self { span: value, ..*self }.replace_with(text);

        // The header of a block scalar may have one.
        let comments = &self.source.document.comments;
        let next = comments.get(comments.partition_point(|comment| comment.start < value.start));
        if let Some(comment) = next.filter(|comment| value.contains(**comment)) {
            edit.text = format!("{} {}", edit.text, &self.source.text[comment.range()]);
        }
        edit
    }

    /// Fills the null that ends a block of new fields in `target`. `None` if they are in flow style.
    pub fn graft(&self, target: &Source, addition: &Edit) -> Option<Edit> {
        let before = addition.text.strip_suffix(" null")?;
        let (_, last_line) = before.rsplit_once(['\n', '\r'])?;
        let indent = indent_of(last_line);

        let value = self.step.node();
        let is_block = match &value.kind {
            NodeKind::Map(mapping) => !mapping.flow,
            NodeKind::List { flow, .. } => !flow,
            _ => false,
        };
        let (gap, from, to) = match self.step {
            Step::Entry(_, entry) if self.starts_at_colon() => {
                (String::new(), self.source.column(entry.key.span.start), indent)
            }
            _ if is_block => {
                let inner = indent + target.indent_width();
                (line_break(target, inner), self.source.column(value.span.start), inner)
            }
            _ => (" ".to_owned(), indent_of(&self.source.text[self.source.line_at(value.span.start)]), indent),
        };

        let moved = reindented(&self.source.text[self.span.range()], from, to, target.newline());
        Some(Edit::new(addition.span, format!("{before}{gap}{moved}")))
    }

    fn starts_at_colon(&self) -> bool {
        self.span.start < self.step.node().span.start
    }
}

/// `text` with its later lines moved from one column to another.
fn reindented(text: &str, from: usize, to: usize, newline: &str) -> String {
    let mut lines = text.lines();
    let mut moved = lines.next().unwrap_or_default().to_owned();
    for line in lines {
        moved.push_str(newline);
        if !line.is_empty() {
            moved.push_str(&" ".repeat(to));
            moved.push_str(&line[indent_of(line).min(from)..]);
        }
    }
    moved
}

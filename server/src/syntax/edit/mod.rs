//! Small text edits that keep a file's comments, layout and line endings.

mod graft;
mod proof;
mod removal;

use std::ops::Range;

use serde_json::Value as Json;

pub use self::graft::Cutting;
pub use self::proof::{Claim, Effect, apply_proven};
pub use self::removal::remove_entry;
use super::source::{Source, has_json_extension};
use super::{Entry, Layout, Node, Step, Style, scalar};
use crate::base::Span;

#[derive(Clone, Debug, PartialEq)]
pub struct Edit {
    pub span: Span,
    pub text: String,
}

impl Edit {
    pub fn new(span: Span, text: impl Into<String>) -> Self {
        Self { span, text: text.into() }
    }

    pub fn insert(file_of: Span, at: usize, text: impl Into<String>) -> Self {
        Self::new(file_of.at(at..at), text)
    }
}

/// `text` with the edits. `None` if they overlap, or one is out of range or splits a character or a line ending.
pub fn apply<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> Option<String> {
    let mut edits: Vec<_> = edits.into_iter().collect();
    edits.sort_by_key(|edit| edit.span);

    let mut result = String::with_capacity(text.len());
    let mut at = 0;
    for edit in edits {
        let Range { start, end } = edit.span.range();
        if start > end || !is_boundary(text, start) || !is_boundary(text, end) {
            return None;
        }
        result.push_str(text.get(at..start)?);
        result.push_str(&edit.text);
        at = end;
    }
    result.push_str(&text[at..]);
    Some(result)
}

fn is_boundary(text: &str, offset: usize) -> bool {
    let Some((before, after)) = text.split_at_checked(offset) else { return false };
    !(before.ends_with('\r') && after.starts_with('\n'))
}

/// Adds fields at the end of a mapping, or of an entry that has no value yet. `node` is the value of `owner`.
pub fn add_fields(source: &Source, owner: Option<&Entry>, node: &Node, fields: &Json) -> Option<Edit> {
    if let Some(last) = node.entries().last() {
        return Some(add_fields_after(source, node, last, fields));
    }
    if node.mapping().is_some() {
        return Some(Edit::new(node.span, flow_text(source, fields)));
    }

    let is_in_flow = source.steps_to(node.span).last().is_some_and(|step| step.is_flow());
    if is_in_flow || !node.span.is_empty() {
        return None;
    }
    Some(on_next_line(source, node.span, indent_under(source, owner?), fields))
}

pub fn add_fields_after(source: &Source, mapping: &Node, entry: &Entry, fields: &Json) -> Edit {
    if mapping.mapping().is_some_and(|mapping| mapping.flow) {
        let text = flow_text(source, fields);
        let without_braces = &text[1..text.len() - 1];
        return Edit::insert(mapping.span, entry.span().end as usize, format!(", {without_braces}"));
    }
    on_next_line(source, entry.span(), source.column(mapping.span.start), fields)
}

fn on_next_line(source: &Source, after: Span, indent: usize, fields: &Json) -> Edit {
    let text = line_break(source, indent) + &block_text(source, fields, indent);
    Edit::insert(after, source.line_at(after.end).end, text)
}

/// Replaces the scalar that holds `span` with a mapping, in the style of what is around it.
pub fn replace_scalar(source: &Source, span: Span, fields: &Json) -> Option<Vec<Edit>> {
    let step = *source.steps_to(span).last()?;
    step.node().scalar()?;

    let scalar = step.node().span;
    let edit = match step {
        _ if step.is_flow() => Edit::new(scalar, flow_text(source, fields)),
        Step::Entry(_, entry) if source.line_at(entry.key.span.start) == source.line_at(scalar.start) => {
            replace_beside_key(source, entry, fields)
        }
        _ => Edit::new(scalar, block_text(source, fields, source.column(scalar.start))),
    };
    Some(vec![edit])
}

/// Replaces a value that starts on its key's line with fields below the key.
fn replace_beside_key(source: &Source, entry: &Entry, fields: &Json) -> Edit {
    let value = entry.value.span;
    let start = source.text[..value.start as usize].trim_end().len();
    let line_end = source.line_at(value.end).end;

    // A comment stays on the key's line.
    let comment = &source.text[value.end as usize..line_end];
    let indent = indent_under(source, entry);
    let text = format!("{comment}{}{}", line_break(source, indent), block_text(source, fields, indent));
    Edit::new(value.at(start..line_end), text)
}

/// Moves entries of a block mapping under its key `section`, which is added if need be.
pub fn move_under(source: &Source, mapping: &Node, moved: &[&Entry], section: &str) -> Option<Vec<Edit>> {
    if !mapping.is_block_mapping() || mapping.entries().iter().any(|entry| needs_its_place(source, &entry.value)) {
        return None;
    }
    let column = source.column(mapping.entries().first()?.key.span.start);

    let mut inserted = String::new();
    let indent = match mapping.get(section) {
        Some(target) if can_take(target, moved) => source.column(target.span.start),
        Some(_) => return None,
        None => {
            inserted = format!("{}{section}:", line_break(source, column));
            column + source.indent_width()
        }
    };
    let shift = indent.checked_sub(column)?;

    let mut edits = Vec::new();
    for entry in moved {
        let lines = lines_of(source, entry);
        let with_break = end_of_line_before(source, lines.start)?..lines.end;
        inserted.push_str(&shifted_lines(&source.text[with_break.clone()], shift));
        edits.push(Edit::new(mapping.span.at(with_break), ""));
    }

    let stays = |entry: &&Entry| moved.iter().all(|moved| moved.key.span != entry.key.span);
    let after = mapping.entry(section).or(mapping.entries().iter().rfind(stays))?;
    edits.push(Edit::insert(mapping.span, lines_of(source, after).end, inserted));

    // Editors want an insertion before a removal that starts at the same place.
    edits.sort_by_key(|edit| edit.span);
    Some(edits)
}

/// Where the line ending before `line_start` begins. Each line may have an ending of its own.
fn end_of_line_before(source: &Source, line_start: usize) -> Option<usize> {
    Some(source.line_at(line_start.checked_sub(1)? as u32).end)
}

/// Whether a value ends in a block scalar whose text would change with the lines that follow it: one that keeps its
/// blank lines, or one that could come to, or leave, an end of the file that has no line ending.
fn needs_its_place(source: &Source, node: &Node) -> bool {
    if let Some(last) = node.entries().last().map(|entry| &entry.value).or(node.items().last()) {
        return needs_its_place(source, last);
    }
    if node.scalar().is_none_or(|scalar| scalar.style != Style::Block) {
        return false;
    }

    let header = source.text[node.span.range()].split_whitespace().next().unwrap_or_default();
    header.contains('+') || !source.text.ends_with(['\n', '\r'])
}

fn can_take(target: &Node, moved: &[&Entry]) -> bool {
    target.is_block_mapping() && moved.iter().all(|entry| target.get(entry.name()).is_none())
}

/// The whole lines of an entry and of the comments directly above it, without the last ending.
fn lines_of(source: &Source, entry: &Entry) -> Range<usize> {
    let key = entry.key.span.start;
    let mut start = source.line_at(key).start;

    let comments = &source.document.comments;
    let earlier = &comments[..comments.partition_point(|comment| comment.start < key)];
    for comment in earlier.iter().rev() {
        let line = source.line_at(comment.start);
        let stands_alone = source.text[line.start..comment.start as usize].trim().is_empty();
        let ends_block_above = source.column(comment.start) > source.column(key);
        if source.next_line(comment.start) != start || !stands_alone || ends_block_above {
            break;
        }
        start = line.start;
    }
    start..source.line_at(entry.span().end).end
}

/// `lines` with all but the empty ones `shift` columns further right. They keep their endings.
fn shifted_lines(lines: &str, shift: usize) -> String {
    let mut text = String::new();
    for line in lines.split_inclusive(['\n', '\r']) {
        if !line.starts_with(['\n', '\r']) {
            text.push_str(&" ".repeat(shift));
        }
        text.push_str(line);
    }
    text
}

/// The column for the fields of an entry's value.
fn indent_under(source: &Source, entry: &Entry) -> usize {
    source.column(entry.key.span.start) + source.indent_width()
}

/// A line ending, and the indentation of the next line.
fn line_break(source: &Source, indent: usize) -> String {
    format!("{}{}", source.newline(), " ".repeat(indent))
}

/// The first line is not indented, since it goes on from where it is put.
fn block_text(source: &Source, fields: &Json, indent: usize) -> String {
    let Some(fields) = fields.as_object() else { return String::new() };

    let mut entries = Vec::new();
    for (key, value) in fields {
        let key = scalar::write(key, Layout::Block);
        entries.push(match value {
            Json::Object(nested) if !nested.is_empty() => {
                let inner = indent + source.indent_width();
                format!("{key}:{}{}", line_break(source, inner), block_text(source, value, inner))
            }
            Json::String(text) => format!("{key}: {}", scalar::write(text, Layout::Block)),
            other => format!("{key}: {other}"),
        });
    }
    entries.join(&line_break(source, indent))
}

fn flow_text(source: &Source, value: &Json) -> String {
    match value {
        Json::Object(fields) => {
            let mut entries = Vec::new();
            for (key, value) in fields {
                entries.push(format!("{}: {}", flow_string(source, key), flow_text(source, value)));
            }
            format!("{{{}}}", entries.join(", "))
        }
        Json::String(text) => flow_string(source, text),
        other => other.to_string(),
    }
}

fn flow_string(source: &Source, text: &str) -> String {
    if has_json_extension(&source.path) { scalar::quote(text) } else { scalar::write(text, Layout::Flow) }
}

//! Small text edits that keep a file's comments, layout and line endings.

use std::ops::Range;

use serde_json::Value as Json;

use super::source::{Source, has_json_extension};
use super::{Entry, Layout, Node, Step, scalar};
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

/// `text` with edits that do not overlap.
pub fn apply<'a>(text: &str, edits: impl IntoIterator<Item = &'a Edit>) -> String {
    let mut edits: Vec<_> = edits.into_iter().collect();
    edits.sort_by_key(|edit| edit.span);

    let mut result = String::with_capacity(text.len());
    let mut at = 0;
    for edit in edits {
        result.push_str(text.get(at..edit.span.start as usize).unwrap_or_default());
        result.push_str(&edit.text);
        at = at.max(edit.span.end as usize);
    }
    result.push_str(text.get(at..).unwrap_or_default());
    result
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
    if !is_block_mapping(mapping) {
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
        inserted.push_str(&shifted_lines(source, lines.clone(), shift));

        let break_before = lines.start.checked_sub(source.newline().len())?;
        edits.push(Edit::new(mapping.span.at(break_before..lines.end), ""));
    }

    let stays = |entry: &&Entry| moved.iter().all(|moved| moved.key.span != entry.key.span);
    let after = mapping.entry(section).or(mapping.entries().iter().rfind(stays))?;
    edits.push(Edit::insert(mapping.span, lines_of(source, after).end, inserted));
    Some(edits)
}

fn is_block_mapping(node: &Node) -> bool {
    node.mapping().is_some_and(|mapping| !mapping.flow)
}

fn can_take(target: &Node, moved: &[&Entry]) -> bool {
    is_block_mapping(target) && moved.iter().all(|entry| target.get(entry.name()).is_none())
}

/// The whole lines that an entry lies on, without the last ending.
fn lines_of(source: &Source, entry: &Entry) -> Range<usize> {
    source.line_at(entry.key.span.start).start..source.line_at(entry.span().end).end
}

/// Each of the lines after a line break, and `shift` columns further right.
fn shifted_lines(source: &Source, lines: Range<usize>, shift: usize) -> String {
    let mut text = String::new();
    for line in source.text[lines].split(source.newline()) {
        let indent = if line.is_empty() { 0 } else { shift };
        text.push_str(&line_break(source, indent));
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

//! Small text edits that keep a file's comments, layout and line endings.

use serde_json::Value as Json;

use crate::base::Span;
use crate::syntax::source::Source;
use crate::syntax::{Entry, Layout, Node, Step, scalar};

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
    let (mut result, mut at) = (String::with_capacity(text.len()), 0);
    for edit in edits {
        result.extend([text.get(at..edit.span.start as usize).unwrap_or_default(), &edit.text]);
        at = at.max(edit.span.end as usize);
    }
    result + text.get(at..).unwrap_or_default()
}

/// Adds fields at the end of a mapping, or of an entry that has no value yet.
pub fn add_fields(source: &Source, owner: Option<&Entry>, node: &Node, fields: &Json) -> Option<Edit> {
    let is_in_block = !source.steps_to(node.span).last().is_some_and(|step| step.is_flow());
    match (node.mapping(), node.entries().last(), owner.filter(|_| is_in_block)) {
        (_, Some(last), _) => Some(add_fields_after(source, node, last, fields)),
        (Some(_), None, _) => Some(Edit::new(node.span, flow(source, fields))),
        (None, None, Some(owner)) if node.span.is_empty() => {
            Some(on_next_line(source, node.span, source.column(owner.key.span.start) + source.indent_width(), fields))
        }
        _ => None,
    }
}

pub fn add_fields_after(source: &Source, mapping: &Node, entry: &Entry, fields: &Json) -> Edit {
    if mapping.mapping().is_some_and(|mapping| mapping.flow) {
        let text = flow(source, fields);
        return Edit::insert(mapping.span, entry.span().end as usize, format!(", {}", &text[1..text.len() - 1]));
    }
    on_next_line(source, entry.span(), source.column(mapping.span.start), fields)
}

fn on_next_line(source: &Source, after: Span, indent: usize, fields: &Json) -> Edit {
    let text = format!("{}{}{}", source.newline(), " ".repeat(indent), block(source, fields, indent));
    Edit::insert(after, source.line_at(after.end).end, text)
}

/// Replaces the scalar that holds `span` with a mapping, in the style of what is around it.
pub fn replace_scalar(source: &Source, span: Span, fields: &Json) -> Option<Vec<Edit>> {
    let step = *source.steps_to(span).last()?;
    let scalar = Some(step.node()).filter(|node| node.scalar().is_some())?.span;
    Some(match step {
        _ if step.is_flow() => vec![Edit::new(scalar, flow(source, fields))],
        Step::Entry(_, entry) if source.line_at(entry.key.span.start) == source.line_at(scalar.start) => {
            let indent = source.column(entry.key.span.start) + source.indent_width();
            let start = source.text[..scalar.start as usize].trim_end().len();
            let line_end = source.line_at(scalar.end).end;
            // A comment stays on the key's line.
            let comment = &source.text[scalar.end as usize..line_end];
            let text = format!("{comment}{}{}{}", source.newline(), " ".repeat(indent), block(source, fields, indent));
            vec![Edit::new(scalar.at(start..line_end), text)]
        }
        _ => vec![Edit::new(scalar, block(source, fields, source.column(scalar.start)))],
    })
}

/// Moves entries of a block mapping under its key `section`, which is added if need be.
pub fn move_under(source: &Source, mapping: &Node, moved: &[&Entry], section: &str) -> Option<Vec<Edit>> {
    let column = source.column(mapping.mapping().filter(|mapping| !mapping.flow)?.entries.first()?.key.span.start);
    let lines = |entry: &Entry| source.line_at(entry.key.span.start).start..source.line_at(entry.span().end).end;
    let target = mapping.get(section);
    let indent = match target {
        Some(target)
            if target.mapping().is_none_or(|inner| inner.flow)
                || moved.iter().any(|entry| target.get(entry.name()).is_some()) =>
        {
            return None;
        }
        Some(target) => source.column(target.span.start),
        None => column + source.indent_width(),
    };
    let (newline, shift) = (source.newline(), " ".repeat(indent.checked_sub(column)?));
    let mut text = if target.is_some() { String::new() } else { format!("{newline}{}{section}:", " ".repeat(column)) };
    let mut edits = Vec::new();
    for entry in moved {
        let range = lines(entry);
        for line in source.text[range.clone()].split(newline) {
            text.extend([newline, if line.is_empty() { "" } else { &shift }, line]);
        }
        edits.push(Edit::new(mapping.span.at(range.start.checked_sub(newline.len())?..range.end), ""));
    }
    let stays = |entry: &&Entry| moved.iter().all(|moved| moved.key.span != entry.key.span);
    let after = mapping.entry(section).or(mapping.entries().iter().rfind(stays))?;
    edits.push(Edit::insert(mapping.span, lines(after).end, text));
    Some(edits)
}

/// The first line is not indented, since it goes on from where it is put.
fn block(source: &Source, fields: &Json, indent: usize) -> String {
    let break_to = |indent| format!("{}{}", source.newline(), " ".repeat(indent));
    let line = |(key, value): (&String, &Json)| {
        let (key, inner) = (scalar::write(key, Layout::Block), indent + source.indent_width());
        match value {
            Json::Object(nested) if !nested.is_empty() => {
                format!("{key}:{}{}", break_to(inner), block(source, value, inner))
            }
            Json::String(text) => format!("{key}: {}", scalar::write(text, Layout::Block)),
            other => format!("{key}: {other}"),
        }
    };
    fields.as_object().into_iter().flatten().map(line).collect::<Vec<_>>().join(&break_to(indent))
}

fn flow(source: &Source, value: &Json) -> String {
    let is_json = source.path.extension().is_some_and(|extension| extension == "json");
    let string = |text: &str| if is_json { Json::from(text).to_string() } else { scalar::write(text, Layout::Flow) };
    match value {
        Json::Object(fields) => {
            let fields: Vec<_> =
                fields.iter().map(|(key, value)| format!("{}: {}", string(key), flow(source, value))).collect();
            format!("{{{}}}", fields.join(", "))
        }
        Json::String(text) => string(text),
        other => other.to_string(),
    }
}

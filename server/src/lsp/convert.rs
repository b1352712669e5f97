//! Spans, edits, findings and errors in LSP's terms, and positions back to spans.

use std::collections::HashMap;

use tower_lsp::jsonrpc::{self, ErrorCode};
use tower_lsp::lsp_types as lsp;

use super::features::FETCH_TITLE;
use super::world::World;
use crate::base::{FileId, Span};
use crate::diagnostics::{Diagnostic, Remedy, Severity, Tag};
use crate::syntax::edit::Edit;
use crate::syntax::source::{Source, Sources};
use crate::workspace::settings::SETTINGS_FILE;

pub fn range(source: &Source, span: Span) -> lsp::Range {
    lsp::Range::new(position(source, span.start), position(source, span.end))
}

fn position(source: &Source, offset: u32) -> lsp::Position {
    let (line, column) = source.lines().utf16_position(&source.text, offset as usize);
    lsp::Position::new(line as u32, column as u32)
}

pub fn span(source: &Source, file: FileId, range: lsp::Range) -> Span {
    let start = offset(source, range.start);
    let end = offset(source, range.end);
    Span::new(file, start..end.max(start))
}

/// A column past the end of its line means the end.
fn offset(source: &Source, position: lsp::Position) -> usize {
    let line = source.lines().line(&source.text, position.line as usize);

    let mut units = 0;
    for (at, character) in source.text[line.clone()].char_indices() {
        units += character.len_utf16();
        if units > position.character as usize {
            return line.start + at;
        }
    }
    line.end
}

pub fn location(world: &World, sources: &Sources, span: Span) -> Option<lsp::Location> {
    location_in(world, sources.get(span.file), span)
}

pub fn location_in(world: &World, source: &Source, span: Span) -> Option<lsp::Location> {
    Some(lsp::Location::new(world.uri(&source.path)?, range(source, span)))
}

/// Each edit comes with its file, since they may be of several projects.
pub fn workspace_edit<'a>(world: &World, edits: impl Iterator<Item = (&'a Source, Edit)>) -> lsp::WorkspaceEdit {
    let mut changes = HashMap::<lsp::Url, Vec<lsp::TextEdit>>::new();
    for (source, edit) in edits {
        let Some(lsp::Location { uri, range }) = location_in(world, source, edit.span) else { continue };
        changes.entry(uri).or_default().push(lsp::TextEdit::new(range, edit.text));
    }
    lsp::WorkspaceEdit::new(changes)
}

pub fn diagnostic(world: &World, diagnostic: &Diagnostic) -> lsp::Diagnostic {
    let finding = &diagnostic.finding;
    let help = match &finding.remedy {
        Some(Remedy::FetchSchema { near }) => Some(schema_advice(world, near.as_deref())),
        _ => finding.help.clone(),
    };
    let message = match help {
        Some(help) => format!("{}\n{help}", finding.message),
        None => finding.message.clone(),
    };

    lsp::Diagnostic {
        range: range(diagnostic.source(), finding.span),
        severity: Some(severity(finding.severity)),
        code: Some(lsp::NumberOrString::String(finding.rule.name.into())),
        source: Some("pulint".into()),
        message,
        related_information: related_information(world, diagnostic),
        tags: tags(world, diagnostic),
        ..lsp::Diagnostic::default()
    }
}

/// In place of the command line's advice, whose flags are of no use in an editor.
fn schema_advice(world: &World, near: Option<&str>) -> String {
    let guess = near.map(|near| format!("did you mean `{near}`? If not, ")).unwrap_or_default();
    let fetch = if world.workspace.store.is_offline() {
        "turn off pulint's offline mode, and the schema is fetched".to_owned()
    } else {
        format!(
            "check the name, the version and, for a private package, your `pulumi login`; then choose \"{FETCH_TITLE}\""
        )
    };
    format!("{guess}{fetch}. Or put the schema in a folder listed under `schemas` in `{SETTINGS_FILE}`")
}

fn related_information(world: &World, diagnostic: &Diagnostic) -> Option<Vec<lsp::DiagnosticRelatedInformation>> {
    if !world.client_support.diagnostics.related_information {
        return None;
    }

    let mut related = Vec::new();
    for (span, label) in &diagnostic.finding.related {
        if let Some(location) = location(world, &diagnostic.sources, *span) {
            related.push(lsp::DiagnosticRelatedInformation { location, message: label.clone() });
        }
    }
    if related.is_empty() { None } else { Some(related) }
}

fn severity(severity: Severity) -> lsp::DiagnosticSeverity {
    match severity {
        Severity::Error => lsp::DiagnosticSeverity::ERROR,
        Severity::Warning => lsp::DiagnosticSeverity::WARNING,
        Severity::Note => lsp::DiagnosticSeverity::INFORMATION,
    }
}

fn tags(world: &World, diagnostic: &Diagnostic) -> Option<Vec<lsp::DiagnosticTag>> {
    let tag = match diagnostic.finding.rule.tag? {
        Tag::Deprecated => lsp::DiagnosticTag::DEPRECATED,
        Tag::Unnecessary => lsp::DiagnosticTag::UNNECESSARY,
    };
    if world.client_support.diagnostics.tags.contains(&tag) { Some(vec![tag]) } else { None }
}

/// The answer to a request that is well formed, and refused.
pub fn refusal(reason: impl std::error::Error) -> jsonrpc::Error {
    const REQUEST_FAILED: i64 = -32803;
    jsonrpc::Error { code: ErrorCode::ServerError(REQUEST_FAILED), message: reason.to_string().into(), data: None }
}

//! Spans to LSP's positions and back.

use std::collections::HashMap;

use tower_lsp::lsp_types as lsp;

use super::job::World;
use crate::base::{FileId, Span};
use crate::diagnostics::{Diagnostic, Severity, Tag};
use crate::syntax::edit::Edit;
use crate::syntax::source::{Source, Sources};

pub fn position(source: &Source, offset: u32) -> lsp::Position {
    let (line, column) = source.lines().locate(&source.text, offset as usize, |before| before.encode_utf16().count());
    lsp::Position::new(line as u32, column as u32)
}

pub fn range(source: &Source, span: Span) -> lsp::Range {
    lsp::Range::new(position(source, span.start), position(source, span.end))
}

pub fn span(source: &Source, file: FileId, range: lsp::Range) -> Span {
    let offset = |position: lsp::Position| {
        let (line, mut units) = (source.lines().line(&source.text, position.line as usize), 0);
        let is_reached = |&(_, found): &(usize, char)| {
            units += found.len_utf16();
            units > position.character as usize
        };
        source.text[line.clone()].char_indices().find(is_reached).map_or(line.end, |(at, _)| line.start + at)
    };
    Span::new(file, offset(range.start)..offset(range.end).max(offset(range.start)))
}

pub fn location(world: &World, sources: &Sources, span: Span) -> Option<lsp::Location> {
    let source = sources.get(span.file);
    Some(lsp::Location::new(world.uri(&source.path)?, range(source, span)))
}

pub fn workspace_edit(world: &World, sources: &Sources, edits: &[Edit]) -> lsp::WorkspaceEdit {
    let mut changes = HashMap::<lsp::Url, Vec<lsp::TextEdit>>::new();
    for (edit, place) in edits.iter().filter_map(|edit| Some((edit, location(world, sources, edit.span)?))) {
        changes.entry(place.uri).or_default().push(lsp::TextEdit::new(place.range, edit.text.clone()));
    }
    lsp::WorkspaceEdit::new(changes)
}

pub fn diagnostic(world: &World, diagnostic: &Diagnostic) -> lsp::Diagnostic {
    let finding = &diagnostic.finding;
    let related = |(span, label): &(Span, String)| {
        Some(lsp::DiagnosticRelatedInformation {
            location: location(world, &diagnostic.sources, *span)?,
            message: label.clone(),
        })
    };
    let tag = finding.rule.tag.map(|tag| match tag {
        Tag::Deprecated => lsp::DiagnosticTag::DEPRECATED,
        Tag::Unnecessary => lsp::DiagnosticTag::UNNECESSARY,
    });
    lsp::Diagnostic {
        range: range(diagnostic.source(), finding.span),
        severity: Some(match finding.severity {
            Severity::Error => lsp::DiagnosticSeverity::ERROR,
            Severity::Warning => lsp::DiagnosticSeverity::WARNING,
            Severity::Note => lsp::DiagnosticSeverity::INFORMATION,
        }),
        code: Some(lsp::NumberOrString::String(finding.rule.name.into())),
        source: Some("pulint".into()),
        message: finding
            .help
            .as_ref()
            .map_or_else(|| finding.message.clone(), |help| format!("{}\n{help}", finding.message)),
        related_information: Some(finding.related.iter().filter_map(related).collect::<Vec<_>>())
            .filter(|all| !all.is_empty()),
        tags: tag.map(|tag| vec![tag]),
        ..lsp::Diagnostic::default()
    }
}

pub fn markdown(value: String) -> lsp::MarkupContent {
    lsp::MarkupContent { kind: lsp::MarkupKind::Markdown, value }
}

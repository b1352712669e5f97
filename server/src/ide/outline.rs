//! Symbols, links and semantic tokens.

use std::path::PathBuf;

use super::View;
use crate::base::{FileId, Span};
use crate::files;
use crate::program::{Body, Declaration, Project, Target, Template};
use crate::syntax::interpolation::Accessor;

#[derive(Clone, Copy, PartialEq)]
pub enum SymbolKind {
    Section,
    Component,
    Config,
    Variable,
    Resource,
    Output,
}

pub struct OutlineItem {
    pub name: String,
    pub detail: Option<String>,
    pub kind: SymbolKind,
    pub span: Span,
    pub key: Span,
    pub children: Vec<OutlineItem>,
}

pub fn item(declaration: &Declaration) -> OutlineItem {
    let (kind, detail) = match &declaration.body {
        Body::Config(key) => (SymbolKind::Config, key.declared.as_ref().map(ToString::to_string)),
        Body::Variable(_) | Body::Setting(_) => (SymbolKind::Variable, None),
        Body::Resource(resource) => (SymbolKind::Resource, resource.token.as_ref().map(|token| token.text.to_string())),
        Body::Output(_) => (SymbolKind::Output, None),
    };
    OutlineItem {
        name: declaration.name.to_string(),
        detail,
        kind,
        span: declaration.span,
        key: declaration.key,
        children: Vec::new(),
    }
}

/// A file's declarations, under their sections or components; for a stack file, its keys.
pub fn document_symbols(project: &Project, file: FileId) -> Vec<OutlineItem> {
    let source = project.sources.get(file);
    let group = |name: &str, kind, key: Span, children| {
        let span = source.steps_to(key).last().map_or(key, |step| step.span());
        OutlineItem { name: name.to_owned(), detail: None, kind, span, key, children }
    };
    let within = |template: &Template, span: Span| {
        template.declarations.iter().filter(|each| span.contains(each.key)).map(item).collect::<Vec<_>>()
    };
    let sections = project.program.iter().flat_map(|program| {
        source.root().into_iter().flat_map(|root| root.entries()).map(move |section| (program, section))
    });
    let sections = sections.map(|(program, section)| {
        group(section.name(), SymbolKind::Section, section.key.span, within(program, section.span()))
    });
    let components = project.templates().filter(|template| template.file == file).filter_map(|template| {
        let name = template.component.as_ref()?;
        Some(group(&name.text, SymbolKind::Component, name.span, template.declarations.iter().map(item).collect()))
    });
    let stored = project.stacks.iter().filter(|stack| stack.file == file).flat_map(|stack| &stack.entries);
    let stored = stored.map(|entry| group(&entry.key.text, SymbolKind::Config, entry.key.span, Vec::new()));
    sections.filter(|section| !section.children.is_empty()).chain(components).chain(stored).collect()
}

/// The declarations whose names answer a query.
pub fn search(project: &Project, query: &str) -> Vec<OutlineItem> {
    let declarations = project.templates().flat_map(|template| &template.declarations);
    declarations.filter(|each| super::complete::token::score(query, &each.name).is_some()).map(item).collect()
}

/// The files that built-ins name.
pub fn links(view: &View, file: FileId) -> Vec<(Span, PathBuf)> {
    let calls = view
        .declarations_in(file)
        .flat_map(|(template, declaration)| declaration.calls.iter().map(move |call| (template, call)));
    let paths = calls.filter(|(_, call)| call.builtin.takes_path()).filter_map(|(template, call)| {
        let folder = &view.project().program.as_ref().unwrap_or(template).folder;
        Some((call.arguments[0].span, files::normalize(&folder.join(&**call.arguments[0].string()?))))
    });
    paths.filter(|(_, path)| view.files.kind(path).is_some()).collect()
}

#[derive(Clone, Copy, PartialEq)]
pub enum TokenKind {
    Delimiter,
    Builtin,
    Config,
    Variable,
    Resource,
    Property,
    Index,
}

/// The parts of each `${...}`, in order.
pub fn semantic_tokens(view: &View, file: FileId) -> Vec<(Span, TokenKind)> {
    let mut tokens = Vec::new();
    for (template, reference) in view
        .declarations_in(file)
        .flat_map(|(template, declaration)| declaration.references.iter().map(move |reference| (template, reference)))
    {
        let root = match template.resolve(&reference.root.text) {
            Target::Pulumi => TokenKind::Builtin,
            Target::Declaration(index) if template.declarations[index].resource().is_some() => TokenKind::Resource,
            Target::Declaration(index) if template.declarations[index].config().is_none() => TokenKind::Variable,
            _ => TokenKind::Config,
        };
        let whole = reference.span;
        tokens.extend([(Span { end: whole.start + 2, ..whole }, TokenKind::Delimiter), (reference.root.span, root)]);
        tokens.extend(reference.path.iter().map(|segment| {
            (
                segment.span,
                if matches!(segment.accessor, Accessor::Index(_)) { TokenKind::Index } else { TokenKind::Property },
            )
        }));
        tokens.push((Span { start: whole.end.saturating_sub(1), ..whole }, TokenKind::Delimiter));
    }
    tokens.sort_by_key(|(span, _)| *span);
    tokens.dedup_by(|later, earlier| later.0.start < earlier.0.end);
    tokens
}

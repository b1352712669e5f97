//! The outline of a file, and the search for a declaration by its name.

use super::fuzzy;
use crate::base::{FileId, Span};
use crate::program::{Body, Declaration, Project};
use crate::syntax::source::Source;

pub struct OutlineItem {
    pub name: String,
    pub detail: Option<String>,
    pub kind: OutlineKind,
    /// The key with its value.
    pub span: Span,
    pub key: Span,
    pub children: Vec<OutlineItem>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum OutlineKind {
    Section,
    Component,
    Config,
    Variable,
    Resource,
    Output,
}

/// A file's declarations, under their sections or components; for a stack file, its keys.
pub fn document_symbols(project: &Project, file: FileId) -> Vec<OutlineItem> {
    let source = project.sources.get(file);
    let mut items = sections(project, source);

    for template in project.templates().filter(|template| template.file == file) {
        let Some(name) = &template.component else { continue };
        let children = template.declarations.iter().map(of_declaration).collect();
        items.push(OutlineItem { children, ..of_entry(source, &name.text, name.span, OutlineKind::Component) });
    }

    for stack in project.stacks.iter().filter(|stack| stack.file == file) {
        for entry in &stack.entries {
            items.push(of_entry(source, &entry.key.text, entry.key.span, OutlineKind::Config));
        }
    }
    items
}

/// The declarations whose names answer a query.
pub fn search(project: &Project, query: &str) -> Vec<OutlineItem> {
    let declarations = project.templates().flat_map(|template| &template.declarations);
    declarations.filter(|each| fuzzy::matches(query, &each.name)).map(of_declaration).collect()
}

/// The top-level keys of a file that hold some of the program's declarations.
fn sections(project: &Project, source: &Source) -> Vec<OutlineItem> {
    let Some(program) = &project.program else { return Vec::new() };
    let Some(root) = source.root() else { return Vec::new() };

    let mut items = Vec::new();
    for section in root.entries() {
        let span = section.span();
        let within = program.declarations.iter().filter(|each| span.contains(each.key));
        let children: Vec<_> = within.map(of_declaration).collect();
        if !children.is_empty() {
            let item = of_entry(source, section.name(), section.key.span, OutlineKind::Section);
            items.push(OutlineItem { children, ..item });
        }
    }
    items
}

fn of_entry(source: &Source, name: &str, key: Span, kind: OutlineKind) -> OutlineItem {
    let span = source.steps_to(key).last().map_or(key, |step| step.span());
    OutlineItem { name: name.to_owned(), detail: None, kind, span, key, children: Vec::new() }
}

fn of_declaration(declaration: &Declaration) -> OutlineItem {
    let kind = match &declaration.body {
        Body::Config(_) => OutlineKind::Config,
        Body::Variable(_) | Body::Setting(_) => OutlineKind::Variable,
        Body::Resource(_) => OutlineKind::Resource,
        Body::Output(_) => OutlineKind::Output,
    };
    let detail = match &declaration.body {
        Body::Config(key) => key.declared.as_ref().map(ToString::to_string),
        Body::Resource(resource) => resource.token.as_ref().map(|token| token.text.to_string()),
        _ => None,
    };

    let name = declaration.name.to_string();
    OutlineItem { name, detail, kind, span: declaration.span, key: declaration.key, children: Vec::new() }
}

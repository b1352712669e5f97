//! Colours for the parts of each `${...}`, which YAML's own grammar takes for plain text.

use super::View;
use super::view::DeclarationIn;
use crate::base::{FileId, Span};
use crate::program::{Body, Reference, Target, Template};
use crate::syntax::interpolation::Accessor;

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

/// In order, and none over another.
pub fn semantic_tokens(view: &View, file: FileId) -> Vec<(Span, TokenKind)> {
    let mut tokens = Vec::new();
    for DeclarationIn { template, declaration } in view.declarations_in(file) {
        for reference in &declaration.references {
            add_parts(&mut tokens, template, reference);
        }
    }

    tokens.sort_by_key(|(span, _)| *span);
    tokens.dedup_by(|(later, _), (earlier, _)| later.start < earlier.end);
    tokens
}

fn add_parts(tokens: &mut Vec<(Span, TokenKind)>, template: &Template, reference: &Reference) {
    let whole = reference.span;
    tokens.push((Span { end: whole.start + 2, ..whole }, TokenKind::Delimiter));
    tokens.push((reference.root.span, root_kind(template, reference)));

    for segment in &reference.path {
        let kind = if matches!(segment.accessor, Accessor::Index(_)) { TokenKind::Index } else { TokenKind::Property };
        tokens.push((segment.span, kind));
    }
    tokens.push((Span { start: whole.end.saturating_sub(1), ..whole }, TokenKind::Delimiter));
}

fn root_kind(template: &Template, reference: &Reference) -> TokenKind {
    match template.resolve(&reference.root.text) {
        Target::Pulumi => TokenKind::Builtin,
        Target::Outside(_) => TokenKind::Config,
        Target::Declaration(index) => match template.declarations[index].body {
            Body::Resource(_) => TokenKind::Resource,
            Body::Config(_) => TokenKind::Config,
            _ => TokenKind::Variable,
        },
    }
}

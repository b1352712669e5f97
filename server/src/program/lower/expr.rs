//! Syntax to expressions: scalars, `${...}`, lists and objects.

use std::sync::Arc;

use super::shape::{is_read_in_part, strays};
use super::{Lowering, literal};
use crate::base::Span;
use crate::program::language::{self, Record};
use crate::program::{Expr, ExprKind, Field, Literal, LoadProblem, Part, Reference, Segment};
use crate::syntax::interpolation::{self, Accessor, Piece};
use crate::syntax::{Entry, Node, NodeKind, Scalar, ScalarValue};

/// Where an expression stands, which decides whether a default provider reaches an invoke.
#[derive(Clone, Copy, PartialEq)]
pub enum Placement {
    WholeVariable,
    Elsewhere,
}

/// Whether `${...}` is evaluated in a mapping's keys. It is, except in a resource's own property names.
#[derive(Clone, Copy, PartialEq)]
pub enum KeyReading {
    Interpolated,
    Verbatim,
}

impl Lowering<'_> {
    pub(super) fn expr(&mut self, node: &Node) -> Expr {
        self.expr_at(node, Placement::Elsewhere)
    }

    pub(super) fn variable(&mut self, node: &Node) -> Expr {
        self.expr_at(node, Placement::WholeVariable)
    }

    fn expr_at(&mut self, node: &Node, placement: Placement) -> Expr {
        let kind = match &node.kind {
            NodeKind::Scalar(scalar) => self.scalar(scalar, node.span),
            NodeKind::List { items, .. } => ExprKind::List(items.iter().map(|item| self.expr(item)).collect()),
            NodeKind::Map(_) => self.call_or_object(node, placement),
            NodeKind::Alias(_) => {
                self.problems.push(LoadProblem::Alias(node.span));
                ExprKind::Invalid
            }
            NodeKind::Broken => ExprKind::Invalid,
        };
        Expr { span: node.span, kind }
    }

    fn scalar(&mut self, scalar: &Scalar, span: Span) -> ExprKind {
        match scalar.value {
            ScalarValue::Null => ExprKind::Null,
            ScalarValue::Bool(value) => ExprKind::Bool(value),
            ScalarValue::Integer(value) => ExprKind::Number(value as f64),
            ScalarValue::Float(value) => ExprKind::Number(value),
            ScalarValue::String | ScalarValue::Timestamp => self.string(scalar, span),
        }
    }

    fn call_or_object(&mut self, node: &Node, placement: Placement) -> ExprKind {
        let Some(call) = node.entries().iter().find(|entry| is_call(entry)) else {
            return self.object(node, KeyReading::Interpolated).kind;
        };
        if node.entries().len() == 1 {
            return self.call(call, placement);
        }

        let sibling = node.entries().iter().find(|entry| entry.key.span != call.key.span).unwrap_or(call);
        self.problems.push(LoadProblem::CrowdedBuiltin { key: literal(&call.key), sibling: literal(&sibling.key) });
        // Its values still use the names that they mention.
        self.object(node, KeyReading::Verbatim);
        ExprKind::Invalid
    }

    /// A mapping as data.
    pub(super) fn object(&mut self, node: &Node, keys: KeyReading) -> Expr {
        let entries = self.usable_entries(node);
        let partial = is_read_in_part(node, entries.len());

        let mut fields = Vec::with_capacity(entries.len());
        for entry in entries {
            let key = self.key(&entry.key, keys);
            let value = self.expr(&entry.value);
            fields.push(Field { key, value });
        }
        Expr { span: node.span, kind: ExprKind::Object { fields, partial } }
    }

    fn key(&mut self, key: &Node, reading: KeyReading) -> Expr {
        let Literal { text, span } = literal(key);
        let kind = match key.scalar() {
            Some(scalar) if reading == KeyReading::Interpolated => self.string(scalar, key.span),
            _ => ExprKind::String(text),
        };
        Expr { span, kind }
    }

    fn string(&mut self, scalar: &Scalar, span: Span) -> ExprKind {
        if !scalar.text.contains('$') {
            return ExprKind::String(scalar.text.clone());
        }
        let pieces = match interpolation::parse(&scalar.text) {
            Ok(pieces) => pieces,
            Err((fault, range)) => {
                self.problems.push(LoadProblem::Malformed { span: scalar.locate(span, range), fault });
                return ExprKind::Invalid;
            }
        };

        let parts = self.parts(pieces, scalar, span);
        match &parts[..] {
            [Part::Text(text)] => ExprKind::String(text.clone()),
            [Part::Reference(reference)] => ExprKind::Reference(reference.clone()),
            _ => ExprKind::Interpolation(parts),
        }
    }

    /// Turns ranges in the string's text into spans in its file.
    fn parts(&mut self, pieces: Vec<Piece>, scalar: &Scalar, span: Span) -> Vec<Part> {
        let is_whole = pieces.len() == 1;
        let segment = |(accessor, range)| Segment { accessor, span: scalar.locate(span, range) };

        let mut parts = Vec::with_capacity(pieces.len());
        for piece in pieces {
            match piece {
                Piece::Text(text) => parts.push(Part::Text(text.into())),
                Piece::Access { range, path } => {
                    let mut path: Vec<Segment> = path.into_iter().map(segment).collect();
                    let first = path.remove(0);
                    let root = Literal { text: first.accessor.name().cloned().unwrap_or_default(), span: first.span };
                    let is_root_quoted = matches!(first.accessor, Accessor::Quoted(_));

                    let span = scalar.locate(span, range);
                    let reference = Arc::new(Reference { span, root, is_root_quoted, path, is_whole });
                    self.mentions.references.push(reference.clone());
                    parts.push(Part::Reference(reference));
                }
            }
        }
        parts
    }

    /// What stands under a misspelt key still uses the names that it mentions.
    pub(super) fn note_references_in_strays(&mut self, node: &Node, record: &'static Record) {
        let earlier_problems = self.problems.len();
        let earlier_invokes = self.mentions.invokes.len();

        for stray in strays(node, record) {
            self.expr(&stray.value);
        }

        self.problems.truncate(earlier_problems);
        self.mentions.invokes.truncate(earlier_invokes);
    }
}

fn is_call(entry: &Entry) -> bool {
    language::has_builtin_prefix(entry.name()) && !language::is_foreign_function(entry.name())
}

//! Expressions.

use std::sync::Arc;

use super::Options;
use super::language::Builtin;
use crate::base::{Span, Text};
use crate::syntax::interpolation::Accessor;

#[derive(Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Debug)]
pub enum ExprKind {
    Null,
    Bool(bool),
    Number(f64),
    String(Text),
    /// A string that is one `${...}` and nothing else, which keeps the value's type.
    Reference(Arc<Reference>),
    Interpolation(Vec<Part>),
    List(Vec<Expr>),
    /// `partial` if a syntax error may have cost it a field.
    Object {
        fields: Vec<Field>,
        partial: bool,
    },
    Call(Arc<Call>),
    Invoke(Arc<Invoke>),
    /// Its fault has been reported.
    Invalid,
}

/// A piece of a string that holds `${...}`.
#[derive(Debug)]
pub enum Part {
    Text(Text),
    Reference(Arc<Reference>),
}

#[derive(Debug)]
pub struct Field {
    pub key: Expr,
    pub value: Expr,
}

/// One `${...}`.
#[derive(Debug)]
pub struct Reference {
    pub span: Span,
    pub root: Literal,
    /// Whether the root is written `["name"]`.
    pub is_root_quoted: bool,
    pub path: Vec<Segment>,
    /// Whether it is the whole string. The engine checks only those.
    pub is_whole: bool,
}

/// One step of a reference's path, such as `.arn` or `[0]`.
#[derive(Clone, Debug)]
pub struct Segment {
    pub accessor: Accessor,
    pub span: Span,
}

/// A string that is written out. The span leaves out its quotes.
#[derive(Clone, Debug)]
pub struct Literal {
    pub text: Text,
    pub span: Span,
}

/// A call of any built-in but `fn::invoke`.
#[derive(Debug)]
pub struct Call {
    pub builtin: Builtin,
    pub key: Span,
    pub arguments: Vec<Expr>,
}

/// A call of a provider's function.
#[derive(Debug)]
pub struct Invoke {
    pub key: Span,
    pub token: Literal,
    /// Always an object.
    pub arguments: Expr,
    pub options: Options,
    pub returns: Option<Literal>,
    /// Whether it is written `fn::PACKAGE:MODULE:NAME`.
    pub is_short: bool,
    /// Whether it is the whole value of a variable, the only place that a default provider reaches.
    pub is_variable: bool,
}

impl Expr {
    pub fn string(&self) -> Option<&Text> {
        if let ExprKind::String(text) = &self.kind { Some(text) } else { None }
    }

    pub fn items(&self) -> &[Expr] {
        if let ExprKind::List(items) = &self.kind { items } else { &[] }
    }

    pub fn fields(&self) -> &[Field] {
        if let ExprKind::Object { fields, .. } = &self.kind { fields } else { &[] }
    }

    /// The name in an expression that is just `${name}`.
    pub fn bare_reference(&self) -> Option<&Text> {
        match &self.kind {
            ExprKind::Reference(reference) if reference.path.is_empty() => Some(&reference.root.text),
            _ => None,
        }
    }
}

impl Reference {
    /// The root and the first `segments` of the path, as they would be written.
    pub fn prefix(&self, segments: usize) -> String {
        let mut text = Accessor::of(&self.root.text).after("");
        for segment in self.path.iter().take(segments) {
            segment.accessor.append_to(&mut text);
        }
        text
    }

    pub fn text(&self) -> String {
        self.prefix(self.path.len())
    }
}

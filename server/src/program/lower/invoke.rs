//! Calls of providers' functions, in the long form and the short.

use std::sync::Arc;

use super::expr::Placement;
use super::shape::{is_read_in_part, strays};
use super::{KnownField, Lowering, literal};
use crate::base::Span;
use crate::program::language::{BUILTIN_PREFIX, Builtin, INVOKE, INVOKE_OPTIONS};
use crate::program::{Area, Expr, ExprKind, Invoke, Literal, Options};
use crate::syntax::{Entry, Node, NodeKind};

impl Lowering<'_> {
    /// `fn::invoke`, with `function` and the rest under it.
    pub(super) fn invoke(&mut self, call: &Entry, placement: Placement) -> ExprKind {
        let key = literal(&call.key).span;
        let fields = self.record(call, &INVOKE, Area::Builtin);
        let is_partial = is_read_in_part(&call.value, fields.len());

        let mut token = None;
        let mut returns = None;
        let mut options = Options::default();
        let mut arguments = if is_partial { unreadable_arguments(key) } else { no_arguments(key) };
        for &KnownField { keyword, entry } in &fields {
            match keyword.name {
                "function" => token = self.literal_string(entry, Area::Builtin),
                "return" => returns = self.literal_string(entry, Area::Builtin),
                "options" => options = self.options(entry, &INVOKE_OPTIONS),
                "arguments" => arguments = self.invoke_arguments(entry),
                _ => {}
            }
        }
        self.note_references_in_strays(&call.value, &INVOKE);

        if !is_partial && fields.iter().all(|field| field.keyword.name != "function") {
            self.bad_argument(key, Builtin::Invoke, "a mapping with `function`, and perhaps `arguments` and `return`");
        }
        let Some(token) = token else { return ExprKind::Invalid };

        let is_variable = placement == Placement::WholeVariable;
        let invoke = self.note_invoke(Invoke { key, token, arguments, options, returns, is_short: false, is_variable });

        // A misspelt `return` would change the value's type, and so bring more findings.
        if strays(&call.value, &INVOKE).any(|stray| stray.value.scalar().is_some()) {
            return ExprKind::Invalid;
        }
        invoke
    }

    /// `fn::TOKEN`, with the arguments right under it.
    pub(super) fn short_invoke(&mut self, call: &Entry, token: &str, placement: Placement) -> ExprKind {
        let key = literal(&call.key).span;
        let token_start = (key.start + BUILTIN_PREFIX.len() as u32).min(key.end);
        let arguments = if is_blank(&call.value) { no_arguments(key) } else { self.invoke_arguments(call) };

        self.note_invoke(Invoke {
            key,
            token: Literal { text: token.into(), span: Span { start: token_start, ..key } },
            arguments,
            options: Options::default(),
            returns: None,
            is_short: true,
            is_variable: placement == Placement::WholeVariable,
        })
    }

    fn invoke_arguments(&mut self, owner: &Entry) -> Expr {
        let value = self.expr(&owner.value);
        match value.kind {
            ExprKind::Object { .. } => return value,
            ExprKind::Invalid => {}
            _ => self.misshapen(owner, Area::Builtin, "a mapping of arguments, written in place"),
        }
        unreadable_arguments(owner.key.span)
    }

    fn note_invoke(&mut self, invoke: Invoke) -> ExprKind {
        let invoke = Arc::new(invoke);
        self.mentions.invokes.push(invoke.clone());
        ExprKind::Invoke(invoke)
    }
}

/// Null, `""` or `[]`.
fn is_blank(node: &Node) -> bool {
    match &node.kind {
        NodeKind::List { items, .. } => items.is_empty(),
        _ => node.is_null() || node.string().is_some_and(|text| text.is_empty()),
    }
}

fn no_arguments(span: Span) -> Expr {
    Expr { span, kind: ExprKind::Object { fields: Vec::new(), partial: false } }
}

/// Stands for arguments that a reported fault hides, so that none of them counts as missing.
fn unreadable_arguments(span: Span) -> Expr {
    Expr { span, kind: ExprKind::Object { fields: Vec::new(), partial: true } }
}

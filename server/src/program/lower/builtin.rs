//! Calls of built-ins, and the shapes of their arguments.

use std::sync::Arc;

use super::expr::Placement;
use super::{Lowering, literal};
use crate::base::Span;
use crate::program::language::{self, Builtin};
use crate::program::{Area, Call, Expr, ExprKind, Field, LoadProblem};
use crate::syntax::Entry;

impl Lowering<'_> {
    /// The only entry of a mapping, whose key starts with `fn::`.
    pub(super) fn call(&mut self, entry: &Entry, placement: Placement) -> ExprKind {
        let key = literal(&entry.key);
        let Some(builtin) = Builtin::find(&key.text) else {
            if let Some(token) = language::short_invoke(&key.text) {
                return self.short_invoke(entry, token, placement);
            }
            self.problems.push(LoadProblem::UnknownBuiltin(key));
            // Its argument still uses the names that it mentions.
            self.expr(&entry.value);
            return ExprKind::Invalid;
        };

        if builtin.name() != &*key.text {
            self.problems.push(LoadProblem::Miscased { written: key.clone(), right: builtin.name() });
        }
        if builtin == Builtin::Invoke {
            return self.invoke(entry, placement);
        }

        let Some(arguments) = self.builtin_arguments(builtin, entry) else { return ExprKind::Invalid };
        let call = Arc::new(Call { builtin, key: key.span, arguments });
        self.mentions.calls.push(call.clone());
        ExprKind::Call(call)
    }

    /// `None` if a fault in them has been reported.
    fn builtin_arguments(&mut self, builtin: Builtin, entry: &Entry) -> Option<Vec<Expr>> {
        let argument = self.expr(&entry.value);
        if matches!(argument.kind, ExprKind::Invalid) {
            return None;
        }

        if let Some(expected) = builtin.pair() {
            if let ExprKind::List(items) = argument.kind
                && is_pair_for(builtin, &items)
            {
                return Some(items);
            }
            self.bad_argument(entry.blame(), builtin, expected);
            return None;
        }

        if builtin == Builtin::AssetArchive
            && let Some(span) = misfit_in_archive(&argument, entry)
        {
            self.bad_argument(span, builtin, "a mapping of names to assets and archives, each written in place");
            return None;
        }
        Some(vec![argument])
    }

    pub(super) fn bad_argument(&mut self, span: Span, builtin: Builtin, expected: &'static str) {
        let subject = format!("the argument of `{}`", builtin.name());
        self.problems.push(LoadProblem::shape(span, Area::Builtin, subject, expected));
    }
}

fn is_pair_for(builtin: Builtin, items: &[Expr]) -> bool {
    let [first, _] = items else { return false };
    builtin != Builtin::StackReference || first.string().is_some()
}

fn misfit_in_archive(argument: &Expr, owner: &Entry) -> Option<Span> {
    let ExprKind::Object { fields, .. } = &argument.kind else { return Some(owner.blame()) };
    let misfit = fields.iter().find(|field| !fits_in_archive(field))?;
    Some(misfit.key.span)
}

fn fits_in_archive(field: &Field) -> bool {
    match &field.value.kind {
        ExprKind::Call(call) => {
            field.key.string().is_some() && (call.builtin.makes_asset() || call.builtin.makes_archive())
        }
        ExprKind::Invalid => true,
        _ => false,
    }
}

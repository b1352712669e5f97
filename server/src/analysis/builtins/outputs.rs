//! The built-ins that do not wait for an output, and what the runtime holds as one.

use crate::analysis::evaluator::Evaluator;
use crate::analysis::{Fact, Secrecy, Value, ValueKind};
use crate::program::language::Builtin;
use crate::program::{Body, Call, Declaration, Expr, ExprKind, Part, Reference, Target};

impl Evaluator<'_> {
    /// `argument` is the value of the call's first.
    pub(super) fn note_unawaited(&mut self, call: &Call, argument: &Value) {
        let builtin = call.builtin;
        let written = &call.arguments[0];
        if matches!(builtin, Builtin::ResourceName | Builtin::ResourceType) && self.is_output(written, argument) {
            self.facts.push(Fact::UnawaitedArgument { builtin, value: argument.clone() });
        }
        if builtin != Builtin::AssetArchive {
            return;
        }

        for field in written.fields() {
            if let ExprKind::Call(member) = &field.value.kind
                && member.builtin != Builtin::AssetArchive
                && let Some(blob) = field.key.string().and_then(|name| argument.get(name))
                && let ValueKind::Blob(_, content) = &blob.kind
                && self.is_output(&member.arguments[0], content)
            {
                self.facts.push(Fact::UnawaitedArgument { builtin, value: Value::clone(content) });
            }
        }
    }

    /// Whether the runtime holds the declaration's `value` as an output.
    pub fn declares_output(&self, declaration: &Declaration, value: &Value) -> bool {
        match &declaration.body {
            // Whatever a component's caller gives arrives as an output.
            Body::Config(_) => value.handover().is_some(),
            Body::Variable(expr) => !value.is_from_config() && self.is_output(expr, value),
            _ => false,
        }
    }

    /// The value shows only some outputs: one whose content is known leaves no mark on what is made from it.
    fn is_output(&self, written: &Expr, value: &Value) -> bool {
        value.summary().secrecy == Secrecy::Secret || value.read_from().is_some() || self.makes_output(written)
    }

    fn makes_output(&self, expr: &Expr) -> bool {
        match &expr.kind {
            ExprKind::Invoke(_) => true,
            ExprKind::Reference(reference) => self.reads_output(reference),
            ExprKind::Interpolation(parts) => {
                parts.iter().any(|part| matches!(part, Part::Reference(reference) if self.reads_output(reference)))
            }
            ExprKind::List(items) => items.iter().any(|item| self.makes_output(item)),
            ExprKind::Object { fields, .. } => {
                fields.iter().any(|field| self.makes_output(&field.key) || self.makes_output(&field.value))
            }
            ExprKind::Call(call) => match call.builtin {
                Builtin::Secret | Builtin::Unsecret | Builtin::StackReference => true,
                Builtin::AssetArchive | Builtin::ResourceName | Builtin::ResourceType => false,
                _ => call.arguments.iter().any(|argument| self.makes_output(argument)),
            },
            _ => false,
        }
    }

    /// Reading any part of a variable waits for all of it.
    fn reads_output(&self, reference: &Reference) -> bool {
        let Target::Declaration(index) = self.template.resolve(&reference.root.text) else { return false };
        let Some(result) = &self.results[index] else { return false };
        result.is_output || (result.value.resource().is_some() && !reference.path.is_empty())
    }
}

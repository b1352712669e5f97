//! What the runtime holds as an output, even if all of it is known.

use std::sync::Arc;

use super::{Evaluated, Run, Secrecy, Value};
use crate::base::Span;
use crate::program::language::Builtin;
use crate::program::{Expr, ExprKind, Part, Reference, Target, Template};

/// What makes a value an output.
#[derive(Clone, Copy)]
pub struct OutputSource {
    pub span: Span,
    pub kind: OutputKind,
}

#[derive(Clone, Copy)]
pub enum OutputKind {
    Attribute,
    FunctionResult,
    OtherStack,
    Secret,
    SecretConfig,
    /// Whatever a component's caller gives.
    Input,
}

impl OutputSource {
    /// For a value that config or a component's caller supplies to the declaration at `key`.
    pub(super) fn of_supplied(value: &Value, key: Span) -> Option<Self> {
        if value.handover().is_some() {
            Some(OutputKind::Input.at(key))
        } else if value.secrecy == Secrecy::Secret {
            Some(OutputKind::SecretConfig.at(key))
        } else {
            None
        }
    }
}

impl OutputKind {
    fn at(self, span: Span) -> OutputSource {
        OutputSource { span, kind: self }
    }
}

impl Run {
    pub fn output_source(&self, written: &Expr) -> Option<OutputSource> {
        Outputs { template: &self.template, results: &self.results }.in_expr(written)
    }
}

/// Finds outputs among the declarations that have been evaluated.
pub(super) struct Outputs<'a> {
    pub template: &'a Template,
    pub results: &'a [Option<Arc<Evaluated>>],
}

impl Outputs<'_> {
    /// `value` is that of `written`. It shows what the text does not, such as a resource that is read through a mapping.
    pub fn in_value(&self, written: &Expr, value: &Value) -> Option<OutputSource> {
        if let Some(source) = self.in_expr(written) {
            Some(source)
        } else if value.read_from().is_some() {
            Some(OutputKind::Attribute.at(written.span))
        } else if value.summary().secrecy == Secrecy::Secret {
            Some(OutputKind::Secret.at(written.span))
        } else {
            None
        }
    }

    fn in_expr(&self, expr: &Expr) -> Option<OutputSource> {
        match &expr.kind {
            ExprKind::Invoke(invoke) => Some(OutputKind::FunctionResult.at(invoke.key)),
            ExprKind::Reference(reference) => self.in_reference(reference),
            ExprKind::Interpolation(parts) => parts.iter().find_map(|part| match part {
                Part::Reference(reference) => self.in_reference(reference),
                _ => None,
            }),
            ExprKind::List(items) => items.iter().find_map(|item| self.in_expr(item)),
            ExprKind::Object { fields, .. } => {
                fields.iter().find_map(|field| self.in_expr(&field.key).or_else(|| self.in_expr(&field.value)))
            }
            ExprKind::Call(call) => match call.builtin {
                Builtin::Secret | Builtin::Unsecret => Some(OutputKind::Secret.at(call.key)),
                Builtin::StackReference => Some(OutputKind::OtherStack.at(call.key)),
                Builtin::AssetArchive | Builtin::ResourceName | Builtin::ResourceType => None,
                _ => call.arguments.iter().find_map(|argument| self.in_expr(argument)),
            },
            _ => None,
        }
    }

    /// Reading any part of a variable waits for all of it.
    fn in_reference(&self, reference: &Reference) -> Option<OutputSource> {
        let Target::Declaration(index) = self.template.resolve(&reference.root.text) else { return None };
        let result = self.results[index].as_ref()?;
        let reads_attribute = result.value.resource().is_some() && !reference.path.is_empty();
        if reads_attribute { Some(OutputKind::Attribute.at(reference.span)) } else { result.output }
    }
}

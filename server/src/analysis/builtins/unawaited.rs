//! The built-ins that do not wait for an output.

use crate::analysis::evaluator::Evaluator;
use crate::analysis::{Fact, Value, ValueKind};
use crate::program::language::Builtin;
use crate::program::{Call, Expr, ExprKind};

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

    fn is_output(&self, written: &Expr, value: &Value) -> bool {
        self.outputs().in_value(written, value).is_some()
    }
}

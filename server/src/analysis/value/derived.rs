//! What a value takes over from those that it is made of.

use super::{Attribute, Certainty, Derivation, SchemaType, Summary, Supplier, Value, ValueKind};
use crate::base::Span;
use crate::schema::Type;

/// A known value made from `arguments`, and as secret as any of them.
pub fn derive(kind: ValueKind, arguments: &[Value], span: Span) -> Value {
    let summary = Summary::of(arguments);
    let derivation = if summary.has_external {
        Derivation::External
    } else {
        Derivation::Composed { has_config: arguments.iter().any(has_config) }
    };

    let handed = arguments.iter().find(|argument| argument.summary().has_handover);
    Value::new(kind, span, derivation)
        .with_secrecy(summary.secrecy)
        .with_exposure(arguments.iter().find_map(exposure).cloned())
        .inheriting(handed.and_then(Value::handover_within))
}

/// An unknown of type `ty` made from `arguments`, which waits for what they wait for.
pub fn derive_unknown(ty: Type, arguments: &[Value], span: Span) -> Value {
    let awaits = arguments.iter().find_map(Value::waits_for).cloned().unwrap_or_else(|| Supplier::PrintedObject.into());
    derive(ValueKind::unknown(awaits), arguments, span)
        .with_type(SchemaType { certainty: Certainty::Answer, ..SchemaType::of(ty) })
}

fn has_config(value: &Value) -> bool {
    matches!(value.derivation, Derivation::Config(_) | Derivation::Composed { has_config: true })
        || value.children().any(has_config)
}

fn exposure(value: &Value) -> Option<&Attribute> {
    value.exposes().or_else(|| value.children().filter(|child| child.summary().has_external).find_map(exposure))
}

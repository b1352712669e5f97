//! Strings that are put together: `${...}` in text, `fn::join` and `fn::toJSON`.

use std::sync::Arc;

use super::evaluator::Evaluator;
use super::value::{Pieces, derive, derive_unknown};
use super::{Derivation, Fact, Failure, Supplier, Value, ValueKind, Wants, go};
use crate::base::{Span, Text};
use crate::program::Part;
use crate::program::language::Builtin;
use crate::schema::Type;

impl Evaluator<'_> {
    pub fn literal_string(&mut self, text: &Text, span: Span) -> Value {
        let value = self.admit(Value::new(ValueKind::String(text.clone()), span, Derivation::Literal));
        self.with_written_document(value, text, &[])
    }

    pub fn interpolation(&mut self, parts: &[Part], span: Span) -> Value {
        let mut values = Vec::with_capacity(parts.len());
        for part in parts {
            match part {
                Part::Text(text) => values.push(Value::new(ValueKind::String(text.clone()), span, Derivation::Literal)),
                Part::Reference(reference) => {
                    let value = with_integer_as_digits(self.reference(reference));
                    if value.string().is_none() || value.is_from_config() {
                        self.facts.push(Fact::Interpolated(value.clone()));
                    }
                    values.push(value);
                }
            }
        }

        let value = self.concatenate(&values, "", &values, span);
        let value = self.withhold_if_flagged(value);
        match parts.first() {
            Some(Part::Text(start)) => self.with_written_document(value, start, &values),
            _ => value,
        }
    }

    /// The items as Go prints them, with `separator` between. Unknown ones leave the result partly known.
    pub fn concatenate(&mut self, items: &[Value], separator: &str, made_from: &[Value], span: Span) -> Value {
        let size = |item: &Value| item.string().map_or_else(|| item.summary().size, |text| text.len());
        if !self.spend(items.iter().map(|item| size(item) + separator.len()).sum(), span) {
            return Value::faulty(span);
        }

        let mut pieces = Pieces::default();
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                pieces.push_text(separator);
            }
            if let Some(text) = item.string() {
                pieces.push_text(text);
            } else if !item.summary().has_dropped_secrets
                && let Some(plain) = item.reveal()
            {
                pieces.push_text(&go::printed(&plain));
            } else {
                pieces.push_unknown(item);
            }
        }
        self.string_of(pieces, made_from, span)
    }

    pub fn encode_json(&mut self, value: &Value, span: Span) -> Value {
        let summary = value.summary();
        if summary.has_dropped_secrets {
            self.note_dropped_secrets(value, None);
            return Value::unknown(Type::String, Supplier::JsonWithSecrets, span).with_secrecy(summary.secrecy);
        }
        if !self.spend(summary.size + escape_bytes(value), span) {
            return Value::faulty(span);
        }

        let mut pieces = Pieces::default();
        if let Some(json) = value.reveal().or_else(|| with_empty_blobs(value).reveal()) {
            pieces.push_text(&go::marshalled(&json));
        } else if let Some(resource) = first_resource(value) {
            self.facts.push(Fact::BadArgument { builtin: Builtin::ToJson, value: resource, wants: Wants::Data });
            return Value::faulty(span).with_secrecy(summary.secrecy);
        } else if sketch(value, &mut pieces).is_none() {
            return self.fail_on(value, span, Failure::NotJson);
        }

        let encoded = self.string_of(pieces, std::slice::from_ref(value), span);
        if value.is_collection() { encoded.with_document(value.clone()) } else { encoded }
    }

    fn string_of(&self, pieces: Pieces, made_from: &[Value], span: Span) -> Value {
        if let Some(text) = pieces.known_text() {
            return derive(ValueKind::String(text.into()), made_from, span);
        }

        let mut value = derive_unknown(Type::String, made_from, span);
        // Once a value has been refused, what is built on it must not grow to the limit all over again.
        if let ValueKind::Unknown(unknown) = &mut value.kind
            && !self.has_overgrown
        {
            Arc::make_mut(unknown).pieces = Some(Arc::new(pieces));
        }
        value
    }

    fn note_dropped_secrets(&mut self, value: &Value, reached_by: Option<Span>) {
        if value.dropped_secrets().is_some() {
            let value = reached_by.map_or_else(|| value.clone(), |span| value.clone().via(span));
            self.facts.push(Fact::Serialized(value));
            return;
        }

        let reached_by = if reached_by.is_none() && value.has_travelled() { Some(value.span) } else { reached_by };
        for child in value.children().filter(|child| child.summary().has_dropped_secrets) {
            self.note_dropped_secrets(child, reached_by);
        }
    }
}

/// Unlike a float, an integer has no exponent in a string.
fn with_integer_as_digits(mut value: Value) -> Value {
    if let ValueKind::Number(number) = value.kind
        && value.is_go_integer()
    {
        value.kind = ValueKind::String(number.to_string().into());
    }
    value
}

/// The runtime writes an asset or an archive as `{}`.
fn with_empty_blobs(value: &Value) -> Value {
    if matches!(value.kind, ValueKind::Blob(..)) {
        return Value::new(ValueKind::empty_object(), value.span, Derivation::Literal);
    }
    value.clone().map_children(with_empty_blobs)
}

/// A whole resource in the value, placed at the outermost reference that brings it in.
fn first_resource(value: &Value) -> Option<Value> {
    if value.resource().is_some() {
        return Some(value.clone());
    }
    let resource = value.children().find_map(first_resource)?;
    Some(if value.has_travelled() { resource.via(value.span).inheriting(value.handover()) } else { resource })
}

/// The bytes that JSON's escapes add to a value's strings.
fn escape_bytes(value: &Value) -> usize {
    match (value.string(), value.pieces()) {
        (Some(text), _) => go::escape_bytes(text),
        (None, Some(pieces)) => pieces.escape_bytes(),
        (None, None) => value.children().map(escape_bytes).sum(),
    }
}

/// Appends the JSON of a partly known value. `None` if it has a number that JSON lacks.
fn sketch(value: &Value, out: &mut Pieces) -> Option<()> {
    match &value.kind {
        ValueKind::List(list) => {
            out.push_text("[");
            for (index, item) in list.items.iter().enumerate() {
                out.push_text(if index == 0 { "" } else { "," });
                sketch(item, out)?;
            }
            out.push_text("]");
        }
        ValueKind::Object(object) => {
            out.push_text("{");
            for (index, field) in object.fields.iter().enumerate() {
                out.push_text(if index == 0 { "" } else { "," });
                out.push_text(&format!("{}:", serde_json::Value::from(&*field.name)));
                sketch(&field.value, out)?;
            }
            out.push_text("}");
        }
        ValueKind::Blob(..) => out.push_text("{}"),
        ValueKind::Unknown(_) => {
            let mut inner = Pieces::default();
            inner.push_unknown(value);
            out.push_quoted(&inner);
        }
        _ => out.push_text(&value.reveal()?.to_string()),
    }
    Some(())
}

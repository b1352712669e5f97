//! Plain data to values, and back.

use serde_json::Value as Json;

use super::{Derivation, Extent, FieldValue, Value, ValueKind};
use crate::analysis::go;
use crate::base::Span;
use crate::syntax::{Entry, Node, NodeKind, Scalar, ScalarValue};

impl Value {
    /// Data from a file, with no `${...}` evaluated. `special` may give a node another meaning.
    pub fn from_node(node: &Node, derivation: &Derivation, special: &dyn Fn(&Node) -> Option<Self>) -> Self {
        if let Some(value) = special(node) {
            return value;
        }

        let child = |node| Self::from_node(node, derivation, special);
        let kind = match &node.kind {
            NodeKind::Scalar(scalar) => of_scalar(scalar),
            NodeKind::List { items, .. } => ValueKind::list(items.iter().map(child).collect()),
            NodeKind::Map(mapping) => {
                let fields = mapping.entries.iter().map(|entry| FieldValue::of_entry(entry, child(&entry.value)));
                ValueKind::object(fields.collect(), if mapping.damaged { Extent::Open } else { Extent::Complete })
            }
            NodeKind::Alias(_) | NodeKind::Broken => return Self::faulty(node.span),
        };
        Self::new(kind, node.span, derivation.clone())
    }

    /// Every part of it is placed at `span`.
    pub fn from_json(json: &Json, span: Span, derivation: &Derivation) -> Self {
        let child = |json| Self::from_json(json, span, derivation);
        let kind = match json {
            Json::Null => ValueKind::Null,
            Json::Bool(value) => ValueKind::Bool(*value),
            Json::Number(value) => ValueKind::Number(value.as_f64().unwrap_or_default()),
            Json::String(text) => ValueKind::String(text.as_str().into()),
            Json::Array(items) => ValueKind::list(items.iter().map(child).collect()),
            Json::Object(fields) => {
                let fields = fields.iter().map(|(name, value)| FieldValue {
                    name: name.as_str().into(),
                    key: span,
                    value: child(value),
                });
                ValueKind::object(fields.collect(), Extent::Complete)
            }
        };
        Self::new(kind, span, derivation.clone())
    }

    /// The content as JSON, secrets included, if it is all known and all plain data.
    pub fn reveal(&self) -> Option<Json> {
        match &self.kind {
            ValueKind::Null => Some(Json::Null),
            ValueKind::Bool(value) => Some((*value).into()),
            ValueKind::Number(value) => go::json_number(*value),
            ValueKind::String(text) => Some((**text).into()),
            ValueKind::List(list) => list.items.iter().map(Self::reveal).collect(),
            ValueKind::Object(object) => {
                object.fields.iter().map(|field| Some((&*field.name, field.value.reveal()?))).collect()
            }
            ValueKind::Blob(..) | ValueKind::Resource(_) | ValueKind::Unknown(_) => None,
        }
    }
}

impl FieldValue {
    pub fn of_entry(entry: &Entry, value: Value) -> Self {
        Self { name: entry.name().into(), key: entry.key.span, value }
    }
}

fn of_scalar(scalar: &Scalar) -> ValueKind {
    match scalar.value {
        ScalarValue::Null => ValueKind::Null,
        ScalarValue::Bool(value) => ValueKind::Bool(value),
        ScalarValue::Integer(value) => ValueKind::Number(value as f64),
        ScalarValue::Float(value) => ValueKind::Number(value),
        ScalarValue::String | ScalarValue::Timestamp => ValueKind::String(scalar.text.clone()),
    }
}

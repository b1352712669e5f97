//! Lists and objects, and what is true of a value as a whole.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::{Derivation, Secrecy, Value, ValueKind};
use crate::base::{NameIndex, Span, Text};

/// What one value counts for against the size limits, besides its text.
pub const VALUE_WEIGHT: usize = 128;
/// An object with this many fields gets an index by name.
const INDEXED_FIELDS: usize = 32;

pub struct List {
    pub items: Vec<Value>,
    summary: Summary,
}

pub struct Object {
    pub fields: Vec<FieldValue>,
    pub extent: Extent,
    summary: Summary,
    by_name: OnceLock<HashMap<Text, usize>>,
    /// Made only once a field has been missed.
    names: OnceLock<Box<NameIndex<Text>>>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Extent {
    Complete,
    /// It may have more fields than those that can be seen.
    Open,
}

#[derive(Clone)]
pub struct FieldValue {
    pub name: Text,
    pub key: Span,
    pub value: Value,
}

/// What is true of a value and everything in it, so that nothing has to walk it to find out.
#[derive(Clone, Copy, Default)]
pub struct Summary {
    pub size: usize,
    pub depth: usize,
    pub secrecy: Secrecy,
    pub has_unknown: bool,
    pub has_dropped_secrets: bool,
    pub has_external: bool,
    pub has_handover: bool,
}

impl ValueKind {
    pub fn list(items: Vec<Value>) -> Self {
        Self::List(Arc::new(List { summary: Summary::of(&items), items }))
    }

    pub fn object(fields: Vec<FieldValue>, extent: Extent) -> Self {
        let mut summary = Summary::of(fields.iter().map(|field| &field.value));
        summary.size += fields.iter().map(|field| field.name.len()).sum::<usize>();
        Self::Object(Arc::new(Object { fields, extent, summary, by_name: OnceLock::new(), names: OnceLock::new() }))
    }

    pub fn empty_object() -> Self {
        Self::object(Vec::new(), Extent::Complete)
    }
}

impl Value {
    pub fn summary(&self) -> Summary {
        let leaf = |text: usize| Summary { size: VALUE_WEIGHT + text, depth: 1, ..Summary::default() };
        let inner = match &self.kind {
            ValueKind::List(list) => list.summary,
            ValueKind::Object(object) => object.summary,
            ValueKind::Blob(_, argument) => Summary::of([&**argument]),
            ValueKind::String(text) => leaf(text.len()),
            ValueKind::Unknown(unknown) => Summary { has_unknown: true, ..leaf(unknown.size()) },
            ValueKind::Null | ValueKind::Bool(_) | ValueKind::Number(_) | ValueKind::Resource(_) => leaf(0),
        };

        Summary {
            secrecy: inner.secrecy.max(self.secrecy),
            has_dropped_secrets: inner.has_dropped_secrets || self.dropped_secrets().is_some(),
            has_external: inner.has_external || self.derivation == Derivation::External,
            has_handover: inner.has_handover || self.handover().is_some(),
            ..inner
        }
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.kind, ValueKind::List(_) | ValueKind::Object(_))
    }

    pub fn is_open_object(&self) -> bool {
        matches!(&self.kind, ValueKind::Object(object) if object.extent == Extent::Open)
    }

    pub fn items(&self) -> &[Self] {
        if let ValueKind::List(list) = &self.kind { &list.items } else { &[] }
    }

    pub fn fields(&self) -> &[FieldValue] {
        if let ValueKind::Object(object) = &self.kind { &object.fields } else { &[] }
    }

    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.items().iter().chain(self.fields().iter().map(|field| &field.value))
    }

    pub fn field(&self, name: &str) -> Option<&FieldValue> {
        let ValueKind::Object(object) = &self.kind else { return None };
        if object.fields.len() < INDEXED_FIELDS {
            return object.fields.iter().find(|field| *field.name == *name);
        }

        let index = || object.fields.iter().map(|field| field.name.clone()).zip(0..).collect();
        object.by_name.get_or_init(index).get(name).map(|&place| &object.fields[place])
    }

    pub fn get(&self, name: &str) -> Option<&Self> {
        self.field(name).map(|field| &field.value)
    }

    /// The names of its fields; of very many, only those that may be meant by `written`.
    pub fn names_near(&self, written: &str) -> Vec<&str> {
        let ValueKind::Object(object) = &self.kind else { return Vec::new() };
        let index = || Box::new(object.fields.iter().map(|field| field.name.clone()).collect());
        object.names.get_or_init(index).candidates(written).into_iter().map(|name| &**name).collect()
    }

    /// The same collection with each item or field changed.
    pub fn map_children(mut self, change: impl Fn(&Self) -> Self) -> Self {
        self.kind = match &self.kind {
            ValueKind::List(list) => ValueKind::list(list.items.iter().map(change).collect()),
            ValueKind::Object(object) => {
                let changed = |field: &FieldValue| FieldValue { value: change(&field.value), ..field.clone() };
                ValueKind::object(object.fields.iter().map(changed).collect(), object.extent)
            }
            _ => return self,
        };
        self
    }
}

impl Summary {
    /// The summary of a collection of these values.
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        let mut all = Self { size: VALUE_WEIGHT, depth: 1, ..Self::default() };
        for one in values.into_iter().map(Value::summary) {
            all.size = all.size.saturating_add(one.size);
            all.depth = all.depth.max(one.depth + 1);
            all.secrecy = all.secrecy.max(one.secrecy);
            all.has_unknown |= one.has_unknown;
            all.has_dropped_secrets |= one.has_dropped_secrets;
            all.has_external |= one.has_external;
            all.has_handover |= one.has_handover;
        }
        all
    }
}

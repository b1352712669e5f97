//! Values: known, unknown with a type, or partly known. Each remembers where it came from.

use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use crate::base::{Span, Text};
use crate::program::Reference;
use crate::program::language::Builtin;
use crate::schema::secrets::NestedSecret;
use crate::schema::{Binding, Member, Type};
use crate::syntax::{self, Node, ScalarValue};

/// What one value counts for against the size limits, besides its text.
pub const VALUE_WEIGHT: usize = 128;
/// How many steps of a value's way are kept. The origin always is.
const TRAIL_LENGTH: u8 = 4;

#[derive(Clone)]
pub struct Value {
    pub kind: ValueKind,
    /// The expression that last gave it.
    pub span: Span,
    trail: Option<Arc<Trail>>,
    pub secrecy: Secrecy,
    pub derivation: Derivation,
    /// Set where a schema or declaration, rather than the content, gives the type. An unknown always has it.
    pub typed: Option<Arc<Typed>>,
}

#[derive(Clone)]
pub enum ValueKind {
    Null,
    Bool(bool),
    Number(f64),
    String(Text),
    List(Arc<List>),
    Object(Arc<Object>),
    /// An asset or archive: the built-in that made it, and its argument.
    Blob(Builtin, Arc<Value>),
    Resource(Arc<Handle>),
    /// For a string that is partly known, its text with `${...}` for the rest.
    Unknown(Option<Text>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    #[default]
    Public,
    /// The engine would not mark it, but it is a secret all the same.
    Withheld,
    Secret,
}

#[derive(Clone, PartialEq)]
pub enum Derivation {
    Literal,
    /// The key's name.
    Config(Text),
    /// Built from literals, and perhaps config.
    Composed {
        has_config: bool,
    },
    /// A file, a function or a resource.
    External,
}

struct Trail {
    span: Span,
    before: Option<Arc<Trail>>,
    length: u8,
}

pub struct List {
    pub items: Vec<Value>,
    summary: Summary,
}

pub struct Object {
    pub fields: Vec<FieldValue>,
    /// It may have more fields than these.
    pub is_open: bool,
    summary: Summary,
    by_name: OnceLock<HashMap<Text, usize>>,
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
    pub has_loss: bool,
    pub has_external: bool,
}

pub struct Handle {
    pub key: Text,
    pub name: Text,
    /// The schema's token, else the written one.
    pub token: Text,
    pub member: Option<Arc<Member>>,
    pub binding: Option<Arc<Binding>>,
    pub declaration: usize,
}

#[derive(Clone, Default)]
pub struct Typed {
    pub ty: Type,
    /// What it is, or waits for, as in `site.websiteEndpoint`.
    pub path: Text,
    pub provenance: Provenance,
    pub binding: Option<Arc<Binding>>,
    /// Whether its content is a mock's or a function's true answer, and not a guess that an input is echoed.
    pub is_answer: bool,
    /// Whether a field on the way to it is optional.
    pub may_be_absent: bool,
    pub loss: Option<Arc<DroppedSecrets>>,
    /// A function's secret output that it is, or is made from.
    pub exposes: Option<Text>,
}

#[derive(Clone, Copy, Default, PartialEq)]
pub enum Provenance {
    #[default]
    Other,
    Resource,
    Invoke,
}

/// The secrets that the runtime drops when an output object is read whole.
pub struct DroppedSecrets {
    /// The reference that read it, and the type that it had there.
    pub reference: Arc<Reference>,
    pub read_type: Type,
    /// Empty if the value is itself one of them.
    pub secrets: Arc<[NestedSecret]>,
    pub is_certain: bool,
}

impl Value {
    pub fn new(kind: ValueKind, span: Span, derivation: Derivation) -> Self {
        Self { kind, span, trail: None, secrecy: Secrecy::Public, derivation, typed: None }
    }

    pub fn unknown(ty: Type, waits_for: impl Into<Text>, span: Span) -> Self {
        Self::new(ValueKind::Unknown(None), span, Derivation::External).with_type(Typed {
            ty,
            path: waits_for.into(),
            ..Typed::default()
        })
    }

    /// What stands in for an expression whose fault has been reported.
    pub fn faulty(span: Span) -> Self {
        Self::unknown(Type::Any, "an error", span)
    }

    pub fn with_type(self, typed: Typed) -> Self {
        Self { typed: Some(Arc::new(typed)), ..self }
    }

    pub fn with_secrecy(self, secrecy: Secrecy) -> Self {
        Self { secrecy: self.secrecy.max(secrecy), ..self }
    }

    /// The same value, given again by the expression at `span`.
    pub fn via(self, span: Span) -> Self {
        let trail = match self.trail {
            Some(trail) if trail.length >= TRAIL_LENGTH => trail,
            before => Arc::new(Trail {
                span: self.span,
                length: before.as_ref().map_or(1, |before| before.length + 1),
                before,
            }),
        };
        Self { span, trail: Some(trail), ..self }
    }

    /// The places that it passed before `span`, the latest first.
    pub fn trail(&self) -> impl Iterator<Item = Span> {
        std::iter::successors(self.trail.as_deref(), |trail| trail.before.as_deref()).map(|trail| trail.span)
    }

    pub fn origin(&self) -> Span {
        self.trail().last().unwrap_or(self.span)
    }

    pub fn has_travelled(&self) -> bool {
        self.trail.is_some()
    }

    pub fn summary(&self) -> Summary {
        let leaf = |text: usize| Summary { size: VALUE_WEIGHT + text, depth: 1, ..Summary::default() };
        let inner = match &self.kind {
            ValueKind::List(list) => list.summary,
            ValueKind::Object(object) => object.summary,
            ValueKind::Blob(_, argument) => Summary::of([&**argument]),
            ValueKind::String(text) => leaf(text.len()),
            ValueKind::Unknown(pattern) => {
                Summary { has_unknown: true, ..leaf(pattern.as_ref().map_or(0, |text| text.len())) }
            }
            _ => leaf(0),
        };
        Summary {
            secrecy: inner.secrecy.max(self.secrecy),
            has_loss: inner.has_loss || self.loss().is_some(),
            has_external: inner.has_external || self.derivation == Derivation::External,
            ..inner
        }
    }

    pub fn string(&self) -> Option<&Text> {
        if let ValueKind::String(text) = &self.kind { Some(text) } else { None }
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
        if object.fields.len() < 32 {
            return object.fields.iter().find(|field| *field.name == *name);
        }
        let by_name =
            object.by_name.get_or_init(|| object.fields.iter().map(|field| field.name.clone()).zip(0..).collect());
        by_name.get(name).map(|&index| &object.fields[index])
    }

    pub fn get(&self, name: &str) -> Option<&Self> {
        self.field(name).map(|field| &field.value)
    }

    pub fn is_unknown(&self) -> bool {
        matches!(self.kind, ValueKind::Unknown(_))
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, ValueKind::Null)
    }

    pub fn is_collection(&self) -> bool {
        matches!(self.kind, ValueKind::List(_) | ValueKind::Object(_))
    }

    pub fn ty(&self) -> Option<&Type> {
        self.typed.as_ref().map(|typed| &typed.ty)
    }

    pub fn loss(&self) -> Option<&Arc<DroppedSecrets>> {
        self.typed.as_ref()?.loss.as_ref()
    }

    pub fn binding(&self) -> Option<&Arc<Binding>> {
        if let ValueKind::Resource(handle) = &self.kind {
            handle.binding.as_ref()
        } else {
            self.typed.as_ref()?.binding.as_ref()
        }
    }

    pub fn provenance(&self) -> Provenance {
        self.typed.as_ref().map_or(Provenance::Other, |typed| typed.provenance)
    }

    /// The first thing that it, or a part of it, waits for.
    pub fn waits_for(&self) -> Option<&Text> {
        match &self.kind {
            ValueKind::Unknown(_) => self.typed.as_ref().map(|typed| &typed.path),
            ValueKind::Blob(_, argument) => argument.waits_for(),
            _ => self.children().find(|child| child.summary().has_unknown)?.waits_for(),
        }
    }

    /// The type that a schema gives it, else the type of its content.
    pub fn static_type(&self) -> Type {
        match (self.ty(), &self.kind) {
            (Some(ty), _) => ty.clone(),
            (_, ValueKind::Bool(_)) => Type::Bool,
            (_, ValueKind::Number(_)) => Type::Number,
            (_, ValueKind::String(_)) => Type::String,
            (_, ValueKind::List(_)) => Type::list_of(Type::Any),
            (_, ValueKind::Object(_)) => Type::Map(Arc::default()),
            (_, ValueKind::Blob(builtin, _)) if builtin.makes_asset() => Type::Asset,
            (_, ValueKind::Blob(..)) => Type::Archive,
            (_, ValueKind::Resource(handle)) => handle.member.clone().map_or(Type::Any, Type::Resource),
            (_, ValueKind::Null | ValueKind::Unknown(_)) => Type::Any,
        }
    }

    /// Data from a file, with no `${...}` evaluated. `special` may give a node another meaning.
    pub fn from_node(node: &Node, derivation: &Derivation, special: &dyn Fn(&Node) -> Option<Self>) -> Self {
        special(node).unwrap_or_else(|| {
            let kind = match &node.kind {
                syntax::NodeKind::Scalar(scalar) => match scalar.value {
                    ScalarValue::Null => ValueKind::Null,
                    ScalarValue::Bool(value) => ValueKind::Bool(value),
                    ScalarValue::Integer(value) => ValueKind::Number(value as f64),
                    ScalarValue::Float(value) => ValueKind::Number(value),
                    ScalarValue::String | ScalarValue::Timestamp => ValueKind::String(scalar.text.clone()),
                },
                syntax::NodeKind::List { items, .. } => {
                    ValueKind::list(items.iter().map(|item| Self::from_node(item, derivation, special)).collect())
                }
                syntax::NodeKind::Map(mapping) => {
                    let field = |entry: &syntax::Entry| FieldValue {
                        name: entry.name().into(),
                        key: entry.key.span,
                        value: Self::from_node(&entry.value, derivation, special),
                    };
                    ValueKind::object(mapping.entries.iter().map(field).collect(), mapping.damaged)
                }
                syntax::NodeKind::Alias(_) | syntax::NodeKind::Broken => return Self::faulty(node.span),
            };
            Self::new(kind, node.span, derivation.clone())
        })
    }

    pub fn from_json(json: &serde_json::Value, span: Span, derivation: &Derivation) -> Self {
        use serde_json::Value as Json;
        let kind = match json {
            Json::Null => ValueKind::Null,
            Json::Bool(value) => ValueKind::Bool(*value),
            Json::Number(value) => ValueKind::Number(value.as_f64().unwrap_or_default()),
            Json::String(text) => ValueKind::String(text.as_str().into()),
            Json::Array(items) => {
                ValueKind::list(items.iter().map(|item| Self::from_json(item, span, derivation)).collect())
            }
            Json::Object(fields) => {
                let field = |(name, value): (&String, _)| FieldValue {
                    name: name.as_str().into(),
                    key: span,
                    value: Self::from_json(value, span, derivation),
                };
                ValueKind::object(fields.iter().map(field).collect(), false)
            }
        };
        Self::new(kind, span, derivation.clone())
    }

    /// The content as JSON, secrets included, if it is all known and all plain data.
    pub fn reveal(&self) -> Option<serde_json::Value> {
        Some(match &self.kind {
            ValueKind::Null => serde_json::Value::Null,
            ValueKind::Bool(value) => (*value).into(),
            ValueKind::Number(value) => super::go::json_number(*value)?,
            ValueKind::String(text) => (**text).into(),
            ValueKind::List(list) => list.items.iter().map(Self::reveal).collect::<Option<_>>()?,
            ValueKind::Object(object) => {
                object.fields.iter().map(|field| Some((&*field.name, field.value.reveal()?))).collect::<Option<_>>()?
            }
            ValueKind::Blob(..) | ValueKind::Resource(_) | ValueKind::Unknown(_) => return None,
        })
    }
}

impl ValueKind {
    pub fn list(items: Vec<Value>) -> Self {
        Self::List(Arc::new(List { summary: Summary::of(&items), items }))
    }

    pub fn object(fields: Vec<FieldValue>, is_open: bool) -> Self {
        let mut summary = Summary::of(fields.iter().map(|field| &field.value));
        summary.size += fields.iter().map(|field| field.name.len()).sum::<usize>();
        Self::Object(Arc::new(Object { fields, is_open, summary, by_name: OnceLock::new() }))
    }
}

impl Summary {
    /// The summary of a collection of these values.
    pub fn of<'a>(values: impl IntoIterator<Item = &'a Value>) -> Self {
        let empty = Self { size: VALUE_WEIGHT, depth: 1, ..Self::default() };
        values.into_iter().map(Value::summary).fold(empty, |all, one| Self {
            size: all.size.saturating_add(one.size),
            depth: all.depth.max(one.depth + 1),
            secrecy: all.secrecy.max(one.secrecy),
            has_unknown: all.has_unknown || one.has_unknown,
            has_loss: all.has_loss || one.has_loss,
            has_external: all.has_external || one.has_external,
        })
    }
}

//! Values: known, unknown with a type, or partly known. Each remembers where it came from.

mod annotations;
mod attribute;
mod collection;
mod convert;
mod derived;
mod recipe;
mod unknown;

use std::sync::Arc;

use annotations::Annotations;
pub use annotations::{Certainty, DroppedSecrets, Handover, SchemaType};
pub use attribute::{Attribute, Handle, Supplier};
pub use collection::{Extent, FieldValue, List, Object, Summary, VALUE_WEIGHT};
pub use derived::{derive, derive_unknown};
pub use recipe::{Read, Recipe};
pub use unknown::{Pieces, StringPiece, Unknown, escaped, gap_label};

use crate::base::{Span, Text};
use crate::program::language::Builtin;
use crate::schema::Type;

/// How many steps of a value's way are kept. The origin always is.
const TRAIL_LENGTH: u8 = 4;

#[derive(Clone)]
pub struct Value {
    pub kind: ValueKind,
    /// The expression that last gave it.
    pub span: Span,
    pub secrecy: Secrecy,
    pub derivation: Derivation,
    trail: Option<Arc<Trail>>,
    annotations: Option<Arc<Annotations>>,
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
    Unknown(Arc<Unknown>),
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum Secrecy {
    #[default]
    Public,
    /// The engine would not mark it, but it is a secret all the same.
    Withheld,
    Secret,
}

/// What a value is made from.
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

impl Value {
    pub fn new(kind: ValueKind, span: Span, derivation: Derivation) -> Self {
        Self { kind, span, secrecy: Secrecy::Public, derivation, trail: None, annotations: None }
    }

    pub fn unknown(ty: Type, awaits: impl Into<Attribute>, span: Span) -> Self {
        Self::new(ValueKind::unknown(awaits.into()), span, Derivation::External).with_type(SchemaType::of(ty))
    }

    /// What stands in for an expression whose fault has been noted.
    pub fn faulty(span: Span) -> Self {
        Self::unknown(Type::Any, Supplier::Fault, span)
    }

    pub fn with_secrecy(self, secrecy: Secrecy) -> Self {
        Self { secrecy: self.secrecy.max(secrecy), ..self }
    }

    /// The engine waits for all of a collection at once, so one secret in it marks the whole.
    pub fn with_inner_secrets(self) -> Self {
        let secrecy = self.summary().secrecy.as_marked();
        self.with_secrecy(secrecy)
    }

    /// The same value, given again by the expression at `span`.
    pub fn via(self, span: Span) -> Self {
        let length = self.trail.as_ref().map_or(0, |trail| trail.length);
        if length >= TRAIL_LENGTH {
            return Self { span, ..self };
        }
        let trail = Trail { span: self.span, before: self.trail, length: length + 1 };
        Self { span, trail: Some(Arc::new(trail)), ..self }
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

    /// Where to report it: on itself, or for a block or a blank on the key that owns it.
    pub fn site(&self, key: Option<Span>) -> Span {
        let is_block = self.is_collection() && !self.has_travelled();
        if !is_block && !self.span.is_empty() {
            return self.span;
        }
        let first_key = self.fields().first().map(|field| field.key);
        key.or(first_key).unwrap_or(self.span)
    }

    pub fn string(&self) -> Option<&Text> {
        if let ValueKind::String(text) = &self.kind { Some(text) } else { None }
    }

    pub fn resource(&self) -> Option<&Arc<Handle>> {
        if let ValueKind::Resource(handle) = &self.kind { Some(handle) } else { None }
    }

    pub fn is_null(&self) -> bool {
        matches!(self.kind, ValueKind::Null)
    }

    pub fn is_from_config(&self) -> bool {
        matches!(self.derivation, Derivation::Config(_))
    }

    /// The type that a schema gives it, else the type of its content.
    pub fn static_type(&self) -> Type {
        if let Some(ty) = self.ty() {
            return ty.clone();
        }
        match &self.kind {
            ValueKind::Bool(_) => Type::Bool,
            ValueKind::Number(_) => Type::Number,
            ValueKind::String(_) => Type::String,
            ValueKind::List(_) => Type::list_of(Type::Any),
            ValueKind::Object(_) => Type::Map(Arc::default()),
            ValueKind::Blob(builtin, _) if builtin.makes_asset() => Type::Asset,
            ValueKind::Blob(..) => Type::Archive,
            ValueKind::Resource(handle) => handle.member.clone().map_or(Type::Any, Type::Resource),
            ValueKind::Null | ValueKind::Unknown(_) => Type::Any,
        }
    }
}

impl Secrecy {
    /// As far as the engine knows of it.
    pub fn as_marked(self) -> Self {
        if self == Self::Secret { self } else { Self::Public }
    }
}

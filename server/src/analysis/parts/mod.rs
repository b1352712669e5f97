//! Holds a value against the type that takes it, part by part.

mod keys;
mod leaves;
mod walk;

use std::sync::Arc;

pub use walk::take_apart;

use super::{Clash, Secrecy, SnakeCase, Value};
use crate::base::{Span, Text};
use crate::schema::{EnumType, ObjectType, Property, Type};
use crate::syntax::interpolation::Accessor;

/// One part of what is sent.
#[derive(Clone)]
pub struct SentPart {
    pub parent: Option<usize>,
    /// How many parts lie within it, at any depth. They come right after it.
    pub descendants: u32,
    pub step: Option<Accessor>,
    /// Its key, wherever that is written.
    pub key: Option<Span>,
    /// Where to report the value: on it, on the key that owns its block, or on the reference that brought it.
    pub site: Span,
    /// Whether it is a part of something that a reference brought, so that `site` is that reference.
    pub is_carried: bool,
    pub value: Value,
    /// Resolved; of a union, the member that suits it.
    pub expected: Type,
    pub property: Option<Arc<Property>>,
    /// Its own, or that of anything that holds it.
    pub secrecy: Secrecy,
    pub fit: Fit,
    /// The required property that is not set, and that its unknown key seems to be meant as.
    pub stands_for: Option<Arc<Property>>,
}

#[derive(Clone)]
pub enum Fit {
    Fits,
    Mismatch(Clash),
    NotInEnum(Arc<EnumType>),
    /// The object type has no such key.
    Stranger(Arc<ObjectType>, Hint),
    /// Required properties that no key is even an attempt at.
    Lacks(Vec<Arc<Property>>),
    /// It is required, but null, which the engine drops.
    Blank,
    /// Its key is either spelling of a name left in snake_case.
    SnakeCase(SnakeCase),
}

/// What a key that the type does not have may have been meant as.
#[derive(Clone, PartialEq)]
pub enum Hint {
    Miscased(Text),
    Near(Text),
    /// It belongs under this property.
    Below(Text),
    /// It belongs to the object that holds this one.
    Above,
    None,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Strictness {
    /// The engine checks this value, and demands every required field.
    Engine,
    /// Only the provider checks it, and that fills in defaults.
    Unchecked,
    /// As `Unchecked`, and the provider parses text that it is given for a number or a boolean.
    Parsed,
    /// Any field may be left out.
    Partial,
}

impl SentPart {
    fn whole(value: &Value, expected: &Type, owner: Span) -> Self {
        Self {
            parent: None,
            descendants: 0,
            step: None,
            key: None,
            site: value.site(Some(owner)),
            is_carried: false,
            value: value.clone(),
            expected: expected.clone(),
            property: None,
            secrecy: value.secrecy,
            fit: Fit::Fits,
            stands_for: None,
        }
    }

    /// An item or field of this part, which is at `index` among the parts.
    fn child(&self, index: usize, step: Accessor, key: Option<Span>, value: &Value) -> Self {
        let is_carried = self.is_carried || self.value.has_travelled();
        let expected = if let Type::List(item) | Type::Map(item) = &self.expected { item } else { &Type::Any };
        Self {
            parent: Some(index),
            step: Some(step),
            key,
            site: if is_carried { self.site } else { value.site(key) },
            is_carried,
            secrecy: self.secrecy.max(value.secrecy),
            ..Self::whole(value, expected, self.site)
        }
    }

    pub fn name(&self) -> Option<&Text> {
        self.step.as_ref()?.name()
    }

    /// Where to report its key.
    pub fn key_site(&self) -> Span {
        match self.key {
            Some(key) if !self.is_carried => key,
            _ => self.site,
        }
    }

    pub fn is_faulty(&self) -> bool {
        !matches!(self.fit, Fit::Fits | Fit::SnakeCase(_))
    }
}

impl Hint {
    fn property(&self) -> Option<&Text> {
        match self {
            Self::Miscased(name) | Self::Near(name) | Self::Below(name) => Some(name),
            Self::Above | Self::None => None,
        }
    }
}

impl Strictness {
    fn demands(self, property: &Property) -> bool {
        match self {
            Self::Engine => property.is_required,
            Self::Unchecked | Self::Parsed => provider_needs(property),
            Self::Partial => false,
        }
    }
}

fn provider_needs(property: &Property) -> bool {
    property.is_required && !property.has_default && property.constant.is_none()
}

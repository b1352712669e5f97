//! Reads of what a value does not have.

use std::sync::Arc;

use super::Value;
use crate::program::Segment;
use crate::schema::{ObjectType, Type};

/// `segment` cannot be read from `receiver`.
pub struct Missed {
    pub receiver: Value,
    /// The receiver as it is written.
    pub before: String,
    pub segment: Segment,
    pub miss: Miss,
}

pub enum Miss {
    /// The object or resource has no such field.
    NotInType(Arc<ObjectType>),
    NotInValue,
    /// A whole reference ends in a field that data does not have, which gives null.
    Unset,
    /// It is the wrong kind of value for this kind of access.
    WrongKind(Type),
    /// The engine's checker takes `["name"]` only on a map.
    NeedsDot,
}

/// How a program spells a name that a bridged schema leaves in snake_case.
#[derive(Clone, Copy, PartialEq)]
pub enum SnakeCase {
    AsInSchema,
    /// As the provider does, where the engine does not check it.
    CamelUnchecked,
    /// As the provider does, where the engine checks it.
    CamelRefused,
}

impl Missed {
    /// The name that was read; empty for an index.
    pub fn name(&self) -> &str {
        self.segment.accessor.name().map_or("", |name| name)
    }

    /// The names that could have been read; of very many, those near the one that was.
    pub fn candidates(&self) -> Vec<&str> {
        let own: &[&str] = match self.receiver.static_type() {
            Type::Resource(member) if member.is_component => &["urn"],
            Type::Resource(_) => &["id", "urn"],
            _ => &[],
        };
        match &self.miss {
            Miss::NotInType(object) => object.names().chain(own.iter().copied()).collect(),
            Miss::NotInValue | Miss::Unset => self.receiver.names_near(self.name()),
            Miss::WrongKind(_) | Miss::NeedsDot => Vec::new(),
        }
    }
}

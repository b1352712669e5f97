//! A JSON Schema that a user wrote, read strictly and kept as a tree.
//!
//! A validator says only yes or no of a whole document. What holds a partly known value against a schema needs its
//! keywords one by one.

mod assertions;
mod keywords;
mod read;
mod references;

pub use assertions::{Bound, JsonKind, ScalarTest};
use foldhash::HashSet;
use serde_json::Value as Json;

use super::Node;
use super::validation::Violation;
use crate::base::{Span, Text};

pub struct UserSchema {
    /// The root is the first.
    subschemas: Vec<Subschema>,
}

/// A place among the subschemas of a [`UserSchema`].
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct SchemaId(usize);

/// A value fits if it meets every keyword.
pub type Subschema = Vec<Keyword>;

/// A keyword, or several that mean something only together.
pub enum Keyword {
    /// The schema `false`.
    Never,
    Type(Vec<JsonKind>),
    /// `enum` or `const`.
    Among(Vec<Json>),
    Scalar(ScalarTest),
    /// The size of a string, a list or a mapping.
    Size(JsonKind, Bound),
    Range(Bound),
    Required(Vec<Name>),
    Properties(Properties),
    PropertyNames(SchemaId),
    /// What holds if a mapping has this key.
    Dependent(Name, SchemaId),
    Items {
        first: Vec<SchemaId>,
        rest: Option<SchemaId>,
    },
    Contains {
        schema: SchemaId,
        least: usize,
        most: Option<usize>,
    },
    UniqueItems,
    /// `allOf`, or `$ref`.
    AllOf(Vec<SchemaId>),
    AnyOf(Vec<SchemaId>),
    OneOf(Vec<SchemaId>),
    Not(SchemaId),
    If {
        condition: SchemaId,
        then: Option<SchemaId>,
        otherwise: Option<SchemaId>,
    },
}

pub struct Properties {
    pub named: Vec<(Name, SchemaId)>,
    pub by_pattern: Vec<(ScalarTest, SchemaId)>,
    pub others: Option<SchemaId>,
}

/// The name of a property, and where the schema has it.
pub struct Name {
    pub text: Text,
    pub span: Span,
}

impl UserSchema {
    pub const ROOT: SchemaId = SchemaId(0);

    /// Whatever a validator would pass over in silence, such as a misspelt keyword, is a fault.
    pub fn read(root: &Node) -> Result<Self, Vec<Violation>> {
        read::read(root)
    }

    pub fn keywords(&self, id: SchemaId) -> &[Keyword] {
        &self.subschemas[id.0]
    }

    pub fn size(&self) -> usize {
        self.subschemas.len()
    }

    /// The keywords that a subschema holds against the value itself: its own, and those of its `allOf` and the like.
    pub fn keywords_in_place(&self, id: SchemaId) -> Vec<&Keyword> {
        let mut keywords = Vec::new();
        let mut seen = HashSet::default();
        let mut pending = vec![id];
        while let Some(id) = pending.pop() {
            if seen.insert(id) {
                keywords.extend(self.keywords(id));
                pending.extend(self.keywords(id).iter().flat_map(Keyword::applied_in_place));
            }
        }
        keywords
    }
}

impl Keyword {
    /// The names that it gives to the value's properties.
    pub fn names(&self) -> Vec<&Name> {
        match self {
            Self::Required(names) => names.iter().collect(),
            Self::Properties(properties) => properties.named.iter().map(|(name, _)| name).collect(),
            Self::Dependent(name, _) => vec![name],
            _ => Vec::new(),
        }
    }

    /// The schemas that it holds against the value itself, and not against a part.
    fn applied_in_place(&self) -> Vec<SchemaId> {
        match self {
            Self::AllOf(all) | Self::AnyOf(all) | Self::OneOf(all) => all.clone(),
            Self::Not(one) | Self::Dependent(_, one) => vec![*one],
            Self::If { condition, then, otherwise } => {
                [Some(*condition), *then, *otherwise].into_iter().flatten().collect()
            }
            _ => Vec::new(),
        }
    }
}

//! The outline of a value that an item writes: its required fields and its first item, with holes for the rest.

use crate::base::Text;
use crate::program::language::{Builtin, Keyword, Takes};
use crate::schema::{Member, ObjectType, Schemas, Type};

/// Types may require themselves.
const DEEPEST: usize = 6;

pub(super) enum Shape {
    /// A value for which completion has offers.
    Hole,
    /// A value of the user's own.
    Free,
    /// A value that is selected, so that typing replaces it.
    Preset(&'static str),
    Fixed(&'static str),
    /// A mapping whose keys the user makes up.
    Names,
    /// With no fields, a mapping whose keys completion offers.
    Fields(Vec<(Text, Shape)>),
    List(Vec<Shape>),
}

impl Shape {
    pub fn of_type(ty: &Type, schemas: &dyn Schemas) -> Self {
        Self::of_type_at(ty, schemas, 0)
    }

    pub fn of_inputs(member: &Member, schemas: &dyn Schemas) -> Self {
        Self::of_object(&member.inputs, schemas, 0)
    }

    fn of_type_at(ty: &Type, schemas: &dyn Schemas, depth: usize) -> Self {
        match &ty.alternatives(schemas)[..] {
            _ if depth > DEEPEST => Self::Hole,
            [Type::Object(object)] => Self::of_object(object, schemas, depth),
            [Type::List(item)] => Self::List(vec![Self::of_type_at(item, schemas, depth + 1)]),
            [Type::Map(_)] => Self::Names,
            [Type::Object(_) | Type::Asset | Type::Archive, others @ ..] if !others.iter().any(Type::is_scalar) => {
                Self::Fields(Vec::new())
            }
            _ => Self::Hole,
        }
    }

    fn of_object(object: &ObjectType, schemas: &dyn Schemas, depth: usize) -> Self {
        let required = object.properties.iter().filter(|property| property.is_required);
        Self::Fields(required.map(|each| (each.name.clone(), Self::of_type_at(&each.ty, schemas, depth + 1))).collect())
    }

    /// `member` is the resource or function that the keyword is about.
    pub fn of_keyword(word: &Keyword, member: Option<&Member>, schemas: &dyn Schemas) -> Self {
        match (word.name, word.takes) {
            ("runtime", _) => Self::Fixed("yaml"),
            ("properties" | "arguments", _) if let Some(member) = member => Self::of_inputs(member, schemas),
            ("get", _) => Self::Fields(vec![("id".into(), Self::Free)]),
            ("config" | "variables" | "resources" | "outputs" | "components" | "inputs" | "packages", _)
            | (_, Takes::StringMap) => Self::Names,
            (_, Takes::Mapping | Takes::Timeouts) => Self::Fields(Vec::new()),
            (_, Takes::LiteralStrings | Takes::Resources | Takes::Providers | Takes::Aliases) => {
                Self::List(vec![Self::Hole])
            }
            ("type" | "function" | "return" | "version", _) => Self::Hole,
            (_, Takes::LiteralString | Takes::Anything) => Self::Free,
            _ => Self::Hole,
        }
    }

    pub fn of_builtin(builtin: Builtin) -> Self {
        match builtin {
            Builtin::Invoke => Self::Fields(vec![("function".into(), Self::Hole)]),
            Builtin::Join => Self::List(vec![Self::Preset("\",\""), Self::List(vec![Self::Hole])]),
            Builtin::Split => Self::List(vec![Self::Preset("\",\""), Self::Hole]),
            Builtin::Select => Self::List(vec![Self::Preset("0"), Self::Hole]),
            Builtin::StackReference => Self::List(vec![Self::Hole, Self::Hole]),
            Builtin::ToJson | Builtin::AssetArchive => Self::Names,
            Builtin::RemoteAsset | Builtin::RemoteArchive => Self::Free,
            _ => Self::Hole,
        }
    }

    /// Whether it starts on the line below its key, in block style.
    pub fn is_collection(&self) -> bool {
        matches!(self, Self::Names | Self::Fields(_) | Self::List(_))
    }

    /// Whether completion has offers where the cursor lands.
    pub fn leads_on(&self) -> bool {
        match self {
            Self::Hole => true,
            Self::Fields(fields) => fields.first().is_none_or(|(_, shape)| shape.leads_on()),
            Self::List(items) => items.first().is_some_and(Self::leads_on),
            _ => false,
        }
    }

    pub fn count_stops(&self) -> usize {
        match self {
            Self::Fixed(_) => 0,
            Self::Fields(fields) if !fields.is_empty() => fields.iter().map(|(_, shape)| shape.count_stops()).sum(),
            Self::List(items) => items.iter().map(Self::count_stops).sum(),
            _ => 1,
        }
    }
}

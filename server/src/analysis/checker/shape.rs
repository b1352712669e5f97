//! The types that the checker gives to expressions.

use std::collections::BTreeMap;
use std::mem::discriminant;
use std::rc::Rc;

use crate::base::{Span, Text};
use crate::schema::{Property, Type};

/// A shape of more parts, or more levels, is not followed. Variables that hold each other can make any number.
const MOST_PARTS: usize = 2000;
const MOST_LEVELS: usize = 64;

#[derive(Clone)]
pub enum Shape {
    /// The checker lets it pass anywhere, or what it would say is not known.
    Unchecked,
    Schema(SchemaShape),
    List(Rc<Shape>, Size),
    /// A mapping that is written in the program.
    Object(Rc<BTreeMap<Text, Shape>>, Size),
    /// An item of a list that is written in the program: it may be any of them.
    AnyOf(Rc<[Shape]>, Size),
}

#[derive(Clone)]
pub struct SchemaShape {
    pub ty: Type,
    pub is_optional: bool,
    /// The dotted key of a map at which the checker stopped reading, so that this is not the value's true type.
    pub stopped_at: Option<Span>,
}

#[derive(Clone, Copy)]
pub struct Size {
    parts: usize,
    levels: usize,
}

impl Shape {
    pub fn of(ty: Type) -> Self {
        Self::Schema(SchemaShape { ty, is_optional: false, stopped_at: None })
    }

    pub(super) fn of_property(property: &Property) -> Self {
        Self::Schema(SchemaShape { ty: property.ty.clone(), is_optional: !property.is_required, stopped_at: None })
    }

    pub(super) fn list(items: Vec<Self>) -> Self {
        let item = Self::any_of(items);
        Size::holding([&item]).map_or(Self::Unchecked, |size| Self::List(Rc::new(item), size))
    }

    pub(super) fn object(fields: Vec<(Text, Self)>) -> Self {
        let size = Size::holding(fields.iter().map(|(_, shape)| shape));
        size.map_or(Self::Unchecked, |size| Self::Object(Rc::new(fields.into_iter().collect()), size))
    }

    pub(super) fn any_of(mut members: Vec<Self>) -> Self {
        members.dedup_by(|one, other| one.is_same_scalar(other));
        if members.len() < 2 {
            return members.pop().unwrap_or(Self::Unchecked);
        }
        Size::holding(&members).map_or(Self::Unchecked, |size| Self::AnyOf(members.into(), size))
    }

    /// For a list, the shape of its items.
    pub(super) fn item(&self) -> Option<Self> {
        match self {
            Self::List(item, _) => Some((**item).clone()),
            Self::Schema(list @ SchemaShape { ty: Type::List(item), .. }) => Some(list.part(item)),
            _ => None,
        }
    }

    fn is_same_scalar(&self, other: &Self) -> bool {
        let (Self::Schema(one), Self::Schema(other)) = (self, other) else { return false };
        matches!(one.ty, Type::String | Type::Number | Type::Integer | Type::Bool)
            && discriminant(&one.ty) == discriminant(&other.ty)
    }

    fn size(&self) -> Size {
        match self {
            Self::Unchecked | Self::Schema(_) => Size { parts: 1, levels: 1 },
            Self::List(_, size) | Self::Object(_, size) | Self::AnyOf(_, size) => *size,
        }
    }
}

impl SchemaShape {
    /// An item of it, or a member of its union.
    pub(super) fn part(&self, ty: &Type) -> Shape {
        Shape::Schema(Self { ty: ty.clone(), is_optional: false, stopped_at: self.stopped_at })
    }
}

impl Size {
    /// The size of what holds these shapes, if that is within the limits.
    fn holding<'a>(shapes: impl IntoIterator<Item = &'a Shape>) -> Option<Self> {
        let mut all = Self { parts: 1, levels: 1 };
        for one in shapes.into_iter().map(Shape::size) {
            all.parts += one.parts;
            all.levels = all.levels.max(one.levels + 1);
        }
        if all.parts <= MOST_PARTS && all.levels <= MOST_LEVELS { Some(all) } else { None }
    }
}

//! Which property a key names, or is meant for.

use std::sync::Arc;

use super::walk::Walk;
use super::{Fit, Hint, SentPart, Strictness, provider_needs};
use crate::analysis::{FieldValue, SnakeCase, Value};
use crate::base::{Text, names};
use crate::schema::{ObjectType, Type};

impl Walk<'_> {
    /// Gives the part its property. If its key is not that of a property, returns the name that it is an attempt at.
    pub fn identify(
        &self,
        part: &mut SentPart,
        field: &FieldValue,
        object: &Arc<ObjectType>,
        siblings: &Value,
    ) -> Option<Text> {
        let Some(property) = object.property(&field.name).or_else(|| object.snake_case_twin(&field.name)) else {
            let hint = self.hint(part, &field.name, object, siblings);
            let meant = hint.property().cloned();
            let property = meant.as_ref().and_then(|name| object.property(name));
            part.stands_for = property.filter(|property| self.lacks(siblings, property)).cloned();
            part.fit = Fit::Stranger(object.clone(), hint);
            return meant;
        };

        part.expected = property.ty.clone();
        part.property = Some(property.clone());
        if property.name == field.name {
            if object.is_left_in_snake_case(&property.name) {
                part.fit = Fit::SnakeCase(SnakeCase::AsInSchema);
            }
            let is_blank = field.value.is_null() && field.value.ty().is_none();
            if is_blank && self.strictness != Strictness::Partial && provider_needs(property) {
                part.fit = Fit::Blank;
            }
            return None;
        }
        let is_checked = self.strictness == Strictness::Engine;
        part.fit = Fit::SnakeCase(if is_checked { SnakeCase::CamelRefused } else { SnakeCase::CamelUnchecked });
        Some(property.name.clone())
    }

    fn hint(&self, part: &SentPart, name: &str, object: &ObjectType, siblings: &Value) -> Hint {
        if let Some(right) = object.names().find(|right| names::same_but_for_casing(right, name)) {
            return Hint::Miscased(right.into());
        }
        let absent = object.names().filter(|other| siblings.get(other).is_none());
        if let Some(near) = names::nearest(name, absent.clone()) {
            return Hint::Near(near.into());
        }

        let holds_it = |ty: &Type| ty.fields(self.schemas).iter().any(|inner| inner.property(name).is_some());
        if let Some(below) = object.properties.iter().find(|below| !below.ty.is_scalar() && holds_it(&below.ty)) {
            return Hint::Below(below.name.clone());
        }
        let holders = std::iter::successors(part.parent, |&holder| self.parts[holder].parent);
        let mut outer_types = holders.skip(1).map(|holder| &self.parts[holder].expected);
        if outer_types.find(|ty| matches!(ty, Type::Object(_))).is_some_and(holds_it) {
            return Hint::Above;
        }

        names::related(name, absent).map_or(Hint::None, |near| Hint::Near(near.into()))
    }
}

//! What a schema says of the field or item that an access reads.

use std::sync::Arc;

use super::Access;
use crate::analysis::evaluator::Evaluator;
use crate::analysis::{Fact, Miss, SnakeCase, Value};
use crate::program::Segment;
use crate::schema::{ObjectType, Property, Type};
use crate::syntax::interpolation::Accessor;

#[derive(Default)]
pub(super) struct Described {
    pub ty: Type,
    pub property: Option<Arc<Property>>,
}

impl Evaluator<'_> {
    /// Of a union, any member that has what is read will do.
    pub(super) fn describe(&mut self, ty: &Type, receiver: &Value, access: Access) -> Result<Described, Miss> {
        let mut best = None;
        for alternative in ty.alternatives(self.inputs.schemas) {
            let next = self.describe_in(&alternative, receiver, access);
            best = Some(match (best, next) {
                (Some(Ok(Described { ty, .. })), Ok(other)) if ty.to_string() != other.ty.to_string() => {
                    Ok(Described::default())
                }
                (Some(best @ Ok(_)), _) | (Some(best @ Err(Miss::NotInType(_))), Err(_)) => best,
                (_, next) => next,
            });
        }
        best.unwrap_or_else(|| Ok(Described::default()))
    }

    fn describe_in(&mut self, ty: &Type, receiver: &Value, access: Access) -> Result<Described, Miss> {
        let of_type = |ty| Ok(Described { ty, property: None });
        match (ty, &access.segment.accessor) {
            (Type::Any, _) => of_type(Type::Any),
            (Type::List(item), Accessor::Index(_)) | (Type::Map(item), Accessor::Name(_) | Accessor::Quoted(_)) => {
                of_type((**item).clone())
            }
            (Type::Resource(_), Accessor::Name(name)) if &**name == "urn" => of_type(Type::String),
            (Type::Resource(member), Accessor::Name(name)) if &**name == "id" && !member.is_component => {
                of_type(Type::String)
            }
            (Type::Resource(member), Accessor::Quoted(name))
                if &**name == "urn" || (&**name == "id" && !member.is_component) =>
            {
                // Inside a longer string it is looked up among the outputs, where most providers repeat the id.
                if access.is_whole || &**name == "urn" { Err(Miss::NeedsDot) } else { of_type(Type::String) }
            }
            (Type::Resource(member), _) => {
                self.describe_property(&member.output_fields().cloned().unwrap_or_default(), receiver, access)
            }
            (Type::Object(object), _) => self.describe_property(object, receiver, access),
            _ => Err(Miss::WrongKind(ty.clone())),
        }
    }

    fn describe_property(
        &mut self,
        object: &Arc<ObjectType>,
        receiver: &Value,
        access: Access,
    ) -> Result<Described, Miss> {
        let Segment { accessor, span } = access.segment;
        let Some(name) = accessor.name() else { return Err(Miss::WrongKind(Type::Object(object.clone()))) };
        let Some(property) = object.property(name).or_else(|| object.snake_case_twin(name)) else {
            return Err(Miss::NotInType(object.clone()));
        };
        if access.is_whole && matches!(accessor, Accessor::Quoted(_)) {
            return Err(Miss::NeedsDot);
        }

        if object.is_left_in_snake_case(&property.name) {
            let spelling = if property.name == *name {
                SnakeCase::AsInSchema
            } else if access.is_whole {
                SnakeCase::CamelRefused
            } else {
                SnakeCase::CamelUnchecked
            };
            let binding = receiver.binding().cloned();
            self.facts.push(Fact::SnakeCase { span: *span, name: property.name.clone(), spelling, binding });
        }
        Ok(Described { ty: property.ty.clone(), property: Some(property.clone()) })
    }
}

impl Described {
    pub fn is_secret(&self) -> bool {
        self.property.as_ref().is_some_and(|property| property.is_secret)
    }

    pub fn is_optional(&self) -> bool {
        self.property.as_ref().is_some_and(|property| !property.is_required)
    }
}

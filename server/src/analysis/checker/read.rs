//! How the checker follows the path of a `${...}`.

use std::sync::Arc;

use super::shape::{SchemaShape, Shape};
use crate::base::Span;
use crate::program::Reference;
use crate::schema::{ObjectType, Schemas, Type};
use crate::syntax::interpolation::Accessor;

/// A step of a path that the checker refuses.
pub struct BadRead {
    pub reference: Arc<Reference>,
    /// Its place in the path.
    pub step: usize,
    pub cause: ReadCause,
}

#[derive(Clone, Copy)]
pub enum ReadCause {
    /// `["name"]`, on what is no map.
    QuotedKey,
    /// Some item of the list lacks it.
    NotInEveryItem,
    /// Some member of the schema's union lacks it.
    NotInEveryMember,
    OptionalUnion,
    /// An earlier path was not followed beyond this dotted key of a map.
    StoppedAt(Span),
    Absent,
}

/// The shape that the path gives, from `step` on.
pub fn path(shape: &Shape, reference: &Arc<Reference>, step: usize, schemas: &dyn Schemas) -> Result<Shape, BadRead> {
    let mut shape = shape.clone();
    for (step, segment) in reference.path.iter().enumerate().skip(step) {
        let refusal = |cause| BadRead { reference: reference.clone(), step, cause };
        shape = match (&shape, &segment.accessor) {
            (Shape::Unchecked, _) => break,
            (Shape::AnyOf(items, _), _) => return in_each(items, ReadCause::NotInEveryItem, reference, step, schemas),
            (Shape::List(item, _), Accessor::Index(_)) => (**item).clone(),
            (Shape::Object(fields, _), Accessor::Name(name)) => {
                fields.get(name).cloned().ok_or_else(|| refusal(ReadCause::Absent))?
            }
            (Shape::Object(..), Accessor::Quoted(_)) => return Err(refusal(ReadCause::QuotedKey)),
            (Shape::List(..) | Shape::Object(..), _) => return Err(refusal(ReadCause::Absent)),
            (Shape::Schema(outer), accessor) => match (outer.ty.resolve(schemas), accessor) {
                (Type::Union(_), _) if outer.is_optional => return Err(refusal(ReadCause::OptionalUnion)),
                (Type::Union(union), _) => {
                    let members: Vec<Shape> = union.members.iter().map(|member| outer.part(member)).collect();
                    return in_each(&members, ReadCause::NotInEveryMember, reference, step, schemas);
                }
                (Type::Map(item), Accessor::Name(_)) if step + 1 < reference.path.len() => {
                    return Ok(SchemaShape { stopped_at: Some(segment.span), ..outer.clone() }.part(&item));
                }
                (ty, _) => in_schema(outer, &ty, accessor)
                    .map_err(|cause| refusal(outer.stopped_at.map_or(cause, ReadCause::StoppedAt)))?,
            },
        };
    }
    Ok(shape)
}

/// The rest of the path must hold for every member.
fn in_each(
    members: &[Shape],
    if_absent: ReadCause,
    reference: &Arc<Reference>,
    step: usize,
    schemas: &dyn Schemas,
) -> Result<Shape, BadRead> {
    let shapes: Result<_, _> = members.iter().map(|member| path(member, reference, step, schemas)).collect();
    shapes.map(Shape::any_of).map_err(|bad_read| match bad_read.cause {
        ReadCause::Absent => BadRead { cause: if_absent, ..bad_read },
        _ => bad_read,
    })
}

/// `ty` is that of `outer`, resolved.
fn in_schema(outer: &SchemaShape, ty: &Type, accessor: &Accessor) -> Result<Shape, ReadCause> {
    match (ty, accessor) {
        (Type::Any, _) => Ok(Shape::Unchecked),
        (Type::List(item), Accessor::Index(_)) | (Type::Map(item), Accessor::Name(_) | Accessor::Quoted(_)) => {
            Ok(outer.part(item))
        }
        (Type::Resource(_), Accessor::Name(name)) if matches!(&**name, "id" | "urn") => Ok(Shape::of(Type::String)),
        (Type::Resource(member), Accessor::Name(name)) => {
            member.output_fields().map_or(Ok(Shape::Unchecked), |outputs| field(outputs, name))
        }
        (Type::Object(object), Accessor::Name(name)) => field(object, name),
        (Type::Object(_) | Type::Resource(_), Accessor::Quoted(_)) => Err(ReadCause::QuotedKey),
        _ => Err(ReadCause::Absent),
    }
}

fn field(object: &ObjectType, name: &str) -> Result<Shape, ReadCause> {
    // The evaluator notes the other spelling of a name that is left in snake_case.
    let property = object.property(name).or_else(|| object.snake_case_twin(name));
    property.map(|property| Shape::of_property(property)).ok_or(ReadCause::Absent)
}

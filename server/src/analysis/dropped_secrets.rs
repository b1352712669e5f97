//! The runtime's fault behind `secret-object`: an output object read whole has `{}` for each secret in it.

use std::sync::Arc;

use super::value::Typed;
use super::{Derivation, DroppedSecrets, FieldValue, Secrecy, Value, ValueKind};
use crate::program::Reference;
use crate::schema::{Property, Schemas, Type, secrets};
use crate::syntax::interpolation::Accessor;

/// Only a type that requires itself could go deeper.
const EXPANDED_LEVELS: usize = 12;

/// What `reference` gives, if it ends on an output of a resource.
pub fn read_whole(value: Value, reference: &Arc<Reference>, schemas: &dyn Schemas) -> Value {
    let Some(typed) = value.typed.as_deref().filter(|typed| !typed.ty.is_scalar()) else { return value };
    let secrets = secrets::nested(&typed.ty, schemas);
    let Some(first) = secrets.first() else {
        // The schema need not know of a secret that the program put into an input.
        let secrecy = value.summary().secrecy;
        return if secrecy == Secrecy::Secret { value.with_secrecy(secrecy) } else { value };
    };
    let is_certain = first.is_certain && !typed.may_be_absent;
    let loss = DroppedSecrets { reference: reference.clone(), read_type: typed.ty.clone(), secrets, is_certain };
    let mut damaged = value.clone().with_type(Typed { loss: Some(Arc::new(loss)), ..typed.clone() });
    damaged.kind = without_secrets(&value, &typed.ty, &typed.path, schemas, 0);
    damaged
}

/// The part of a loss that lies in one field or item.
pub fn narrow(
    loss: &DroppedSecrets,
    parent: &Typed,
    ty: &Type,
    property: Option<&Property>,
    schemas: &dyn Schemas,
) -> Option<Arc<DroppedSecrets>> {
    let is_secret = property.is_some_and(|property| property.is_secret);
    let secrets = if is_secret { Arc::default() } else { secrets::nested(ty, schemas) };
    let is_present = !parent.may_be_absent && property.is_none_or(|property| property.is_required);
    let is_certain = is_present && (is_secret || secrets.first()?.is_certain);
    (is_secret || !secrets.is_empty()).then(|| {
        Arc::new(DroppedSecrets {
            reference: loss.reference.clone(),
            read_type: loss.read_type.clone(),
            secrets,
            is_certain,
        })
    })
}

fn without_secrets(value: &Value, ty: &Type, path: &str, schemas: &dyn Schemas, depth: usize) -> ValueKind {
    let ty = ty.resolve(schemas);
    let child = |child: &Value, ty: &Type, is_secret: bool, step: Accessor| match is_secret
        || child.secrecy == Secrecy::Secret
    {
        true => Value::new(ValueKind::object(Vec::new(), false), child.span, Derivation::External),
        false => {
            let mut kept = child.clone();
            kept.kind = without_secrets(child, ty, &step.after(path), schemas, depth + 1);
            kept
        }
    };
    let item_type = if let Type::List(item) | Type::Map(item) = &ty { (**item).clone() } else { Type::Any };
    match (&value.kind, &ty) {
        (ValueKind::List(list), _) => ValueKind::list(
            (0..)
                .zip(&list.items)
                .map(|(index, item)| child(item, &item_type, false, Accessor::Index(index)))
                .collect(),
        ),
        (ValueKind::Object(object), _) => {
            let owners = ty.fields(schemas);
            let field = |field: &FieldValue| {
                let property = owners.iter().find_map(|owner| owner.property(&field.name));
                let (ty, is_secret) =
                    property.map_or((&item_type, false), |property| (&property.ty, property.is_secret));
                FieldValue { value: child(&field.value, ty, is_secret, Accessor::of(&field.name)), ..field.clone() }
            };
            ValueKind::object(object.fields.iter().map(field).collect(), true)
        }
        // Required fields are there whatever the cloud says, so the damage can be shown without mocks.
        (ValueKind::Unknown(_), Type::Object(object))
            if depth < EXPANDED_LEVELS && secrets::nested(&ty, schemas).iter().any(|secret| secret.is_certain) =>
        {
            let field = |property: &Arc<Property>| {
                let step = Accessor::of(&property.name);
                let unknown = Value::unknown(property.ty.clone(), step.after(path), value.span);
                let value = if property.is_required {
                    child(&unknown, &property.ty, property.is_secret, step)
                } else {
                    unknown
                };
                FieldValue { name: property.name.clone(), key: value.span, value }
            };
            ValueKind::object(object.properties.iter().map(field).collect(), true)
        }
        (other, _) => other.clone(),
    }
}

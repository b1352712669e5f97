//! The runtime's fault behind `secret-object`: an output object read whole has `{}` for each secret in it.

use std::sync::Arc;

use super::value::SchemaType;
use super::{Attribute, Derivation, DroppedSecrets, Extent, FieldValue, Secrecy, Value, ValueKind};
use crate::program::Reference;
use crate::schema::{ObjectType, Property, Schemas, Type, secrets};
use crate::syntax::interpolation::Accessor;

/// Only a type that requires itself could go deeper.
const EXPANDED_LEVELS: usize = 12;

/// What `reference` gives, if it ends on an output of a resource.
pub fn read_whole(value: Value, reference: &Arc<Reference>, schemas: &dyn Schemas) -> Value {
    let (Some(schema_type), Some(attribute)) = (value.schema_type(), value.attribute()) else { return value };
    if schema_type.ty.is_scalar() {
        return value;
    }
    let secrets = secrets::nested(&schema_type.ty, schemas);
    // The schema need not know of a secret that the program put into an input.
    let Some(first) = secrets.first() else { return value.with_inner_secrets() };

    let is_certain = first.is_certain && !schema_type.may_be_absent;
    let dropped =
        DroppedSecrets { reference: reference.clone(), read_type: schema_type.ty.clone(), secrets, is_certain };
    let mut damaged = value.clone().with_dropped_secrets(Some(Arc::new(dropped)));
    damaged.kind = Stripper { schemas, depth: 0 }.content(&value, &schema_type.ty, attribute);
    damaged
}

/// Those of `holder`'s dropped secrets that lie in one field or item of it.
pub fn narrow(
    holder: &Value,
    part: &SchemaType,
    property: Option<&Property>,
    schemas: &dyn Schemas,
) -> Option<Arc<DroppedSecrets>> {
    let whole = holder.dropped_secrets()?;
    let is_secret = property.is_some_and(|property| property.is_secret);
    let secrets = if is_secret { Arc::default() } else { secrets::nested(&part.ty, schemas) };
    let holds_one = is_secret || secrets.first()?.is_certain;

    Some(Arc::new(DroppedSecrets {
        reference: whole.reference.clone(),
        read_type: whole.read_type.clone(),
        is_certain: holds_one && !part.may_be_absent,
        secrets,
    }))
}

/// Replaces the secrets in a value, as the runtime does.
#[derive(Clone, Copy)]
struct Stripper<'a> {
    schemas: &'a dyn Schemas,
    depth: usize,
}

impl Stripper<'_> {
    fn content(self, value: &Value, ty: &Type, attribute: &Attribute) -> ValueKind {
        let ty = ty.resolve(self.schemas);
        let item_type = if let Type::List(item) | Type::Map(item) = &ty { item } else { &Type::Any };
        let has_certain_secret = || secrets::nested(&ty, self.schemas).iter().any(|secret| secret.is_certain);

        match (&value.kind, &ty) {
            (ValueKind::List(list), _) => {
                let item = |(index, item)| self.child(item, item_type, &attribute.then(Accessor::Index(index)));
                ValueKind::list((0..).zip(&list.items).map(item).collect())
            }
            (ValueKind::Object(object), _) => {
                let owners = ty.fields(self.schemas);
                let strip = |field: &FieldValue| {
                    let attribute = attribute.then(Accessor::of(&field.name));
                    let value = match owners.iter().find_map(|owner| owner.property(&field.name)) {
                        Some(property) => self.property(&field.value, property, &attribute),
                        None => self.child(&field.value, item_type, &attribute),
                    };
                    FieldValue { value, ..field.clone() }
                };
                ValueKind::object(object.fields.iter().map(strip).collect(), Extent::Open)
            }
            (ValueKind::Unknown(_), Type::Object(object)) if self.depth < EXPANDED_LEVELS && has_certain_secret() => {
                self.spelt_out(value, object, attribute)
            }
            (other, _) => other.clone(),
        }
    }

    /// Required fields are there whatever the cloud says, so the damage can be shown without mocks.
    fn spelt_out(self, unknown: &Value, object: &ObjectType, attribute: &Attribute) -> ValueKind {
        let mut fields = Vec::new();
        for property in &object.properties {
            let attribute = attribute.then(Accessor::of(&property.name));
            let mut value = Value::unknown(property.ty.clone(), attribute.clone(), unknown.span);
            if property.is_required {
                value = self.property(&value, property, &attribute);
            }
            fields.push(FieldValue { name: property.name.clone(), key: unknown.span, value });
        }
        ValueKind::object(fields, Extent::Open)
    }

    fn property(self, value: &Value, property: &Property, attribute: &Attribute) -> Value {
        if property.is_secret { emptied(value) } else { self.child(value, &property.ty, attribute) }
    }

    fn child(self, value: &Value, ty: &Type, attribute: &Attribute) -> Value {
        if value.secrecy == Secrecy::Secret {
            return emptied(value);
        }
        let mut kept = value.clone();
        kept.kind = Self { depth: self.depth + 1, ..self }.content(value, ty, attribute);
        kept
    }
}

fn emptied(secret: &Value) -> Value {
    Value::new(ValueKind::empty_object(), secret.span, Derivation::External)
}

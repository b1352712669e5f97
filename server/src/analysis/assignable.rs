//! Whether one type may stand for another, by the engine's coercions.

use crate::schema::{ObjectType, Schemas, Type};

/// Recursive types are compared only this far.
const DEPTH: usize = 6;

/// Why a type does not fit, with the path to the fault.
#[derive(Clone)]
pub enum Clash {
    Kind(String),
    Lacks(String),
    Adds(String),
}

pub struct Comparison<'a> {
    pub schemas: &'a dyn Schemas,
    /// The engine refuses an object with fields too many or too few, but only as a resource's input.
    pub minds_fields: bool,
}

impl Comparison<'_> {
    pub fn assign(&self, from: &Type, to: &Type) -> Result<(), Clash> {
        self.at(from, to, "", 0)
    }

    fn at(&self, from: &Type, to: &Type, path: &str, depth: usize) -> Result<(), Clash> {
        if depth > DEPTH {
            return Ok(());
        }
        let mut clash = None;
        // One member of a union that fits is enough: what is unknown never yields an error.
        for from in from.alternatives(self.schemas) {
            for to in to.alternatives(self.schemas) {
                match self.single(&from, &to, path, depth + 1) {
                    Ok(()) => return Ok(()),
                    Err(found) => clash = clash.or(Some(found)),
                }
            }
        }
        clash.map_or(Ok(()), Err)
    }

    fn single(&self, from: &Type, to: &Type, path: &str, depth: usize) -> Result<(), Clash> {
        let fits = match (from, to) {
            (Type::Any, _) | (_, Type::Any) => true,
            (Type::Enum(values), _) => return self.single(&values.base, to, path, depth),
            (_, Type::Enum(values)) => return self.single(from, &values.base, path, depth),
            (Type::List(from), Type::List(to)) | (Type::Map(from), Type::Map(to)) => {
                return self.at(from, to, &format!("{path}[*]"), depth);
            }
            (Type::Object(from), Type::Object(to)) => return self.objects(from, to, path, depth),
            (Type::Object(from), Type::Map(item)) => {
                return from
                    .properties
                    .iter()
                    .try_for_each(|field| self.at(&field.ty, item, &join(path, &field.name), depth));
            }
            (Type::Map(_), Type::Object(_)) => true,
            (Type::Resource(from), Type::Resource(to)) => from.token == to.token,
            (Type::Bool | Type::Integer | Type::Number | Type::String | Type::Resource(_), Type::String) => true,
            (Type::Integer | Type::Number, Type::Integer | Type::Number) | (Type::Bool, Type::Bool) => true,
            (Type::Asset | Type::Archive, Type::Asset) | (Type::Archive, Type::Archive) => true,
            _ => false,
        };
        if fits { Ok(()) } else { Err(Clash::Kind(path.to_owned())) }
    }

    fn objects(&self, from: &ObjectType, to: &ObjectType, path: &str, depth: usize) -> Result<(), Clash> {
        if from.token == to.token {
            return Ok(());
        }
        for wanted in &to.properties {
            match from.property(&wanted.name) {
                Some(given) => self.at(&given.ty, &wanted.ty, &join(path, &wanted.name), depth)?,
                None if wanted.is_required && self.minds_fields => return Err(Clash::Lacks(join(path, &wanted.name))),
                None => {}
            }
        }
        let extra = from.names().find(|name| to.property(name).is_none()).filter(|_| self.minds_fields);
        extra.map_or(Ok(()), |name| Err(Clash::Adds(join(path, name))))
    }
}

fn join(path: &str, name: &str) -> String {
    crate::syntax::interpolation::Accessor::of(name).after(path)
}

//! Whether one type may stand for another, by the engine's coercions.

use std::sync::Arc;

use foldhash::HashMap;

use super::Strictness;
use crate::base::Text;
use crate::schema::{ObjectType, Schemas, Type};
use crate::syntax::interpolation::Accessor;

/// Why a type does not fit, with the path to the fault.
#[derive(Clone)]
pub enum Clash {
    Kind(String),
    Lacks(String),
    Adds(String),
}

pub struct Assignability<'a> {
    schemas: &'a dyn Schemas,
    strictness: Strictness,
    /// By the tokens of two object types. A pair that is still being compared is taken to fit, which ends recursion.
    verdicts: HashMap<(Text, Text), Result<(), Clash>>,
}

impl<'a> Assignability<'a> {
    pub fn new(schemas: &'a dyn Schemas, strictness: Strictness) -> Self {
        Self { schemas, strictness, verdicts: HashMap::default() }
    }

    pub fn assign(&mut self, from: &Type, to: &Type) -> Result<(), Clash> {
        self.at(from, to, "")
    }

    /// One member of a union that fits is enough: what is unknown never yields an error.
    fn at(&mut self, from: &Type, to: &Type, path: &str) -> Result<(), Clash> {
        let mut first_clash = None;
        for from in from.alternatives(self.schemas) {
            for to in to.alternatives(self.schemas) {
                let Err(clash) = self.single(&from, &to, path) else { return Ok(()) };
                first_clash.get_or_insert(clash);
            }
        }
        first_clash.map_or(Ok(()), Err)
    }

    fn single(&mut self, from: &Type, to: &Type, path: &str) -> Result<(), Clash> {
        match (from, to) {
            (Type::Any, _) | (_, Type::Any) | (Type::Map(_), Type::Object(_)) => Ok(()),
            (Type::Enum(values), _) => self.single(&values.base, to, path),
            (_, Type::Enum(values)) => self.single(from, &values.base, path),
            (Type::List(from), Type::List(to)) | (Type::Map(from), Type::Map(to)) => {
                self.at(from, to, &format!("{path}[*]"))
            }
            (Type::Object(from), Type::Object(to)) => self.objects(from, to, path),
            (Type::Object(from), Type::Map(item)) => {
                from.properties.iter().try_for_each(|field| self.at(&field.ty, item, &join(path, &field.name)))
            }
            (Type::Resource(from), Type::Resource(to)) if from.token == to.token => Ok(()),
            (Type::Bool | Type::Integer | Type::Number | Type::String | Type::Resource(_), Type::String) => Ok(()),
            (Type::Integer | Type::Number, Type::Integer | Type::Number) | (Type::Bool, Type::Bool) => Ok(()),
            (Type::String, Type::Integer | Type::Number | Type::Bool) if self.strictness == Strictness::Parsed => {
                Ok(())
            }
            (Type::Asset | Type::Archive, Type::Asset) | (Type::Archive, Type::Archive) => Ok(()),
            _ => Err(Clash::Kind(path.to_owned())),
        }
    }

    fn objects(&mut self, from: &Arc<ObjectType>, to: &Arc<ObjectType>, path: &str) -> Result<(), Clash> {
        if from.token == to.token {
            return Ok(());
        }
        let pair = (from.token.clone(), to.token.clone());
        if let Some(verdict) = self.verdicts.get(&pair) {
            return verdict.clone();
        }

        self.verdicts.insert(pair.clone(), Ok(()));
        let verdict = self.fields(from, to, path);
        self.verdicts.insert(pair, verdict.clone());
        verdict
    }

    fn fields(&mut self, from: &ObjectType, to: &ObjectType, path: &str) -> Result<(), Clash> {
        // The engine refuses an object with fields too many or too few, but only as a resource's input.
        let minds_fields = self.strictness == Strictness::Engine;
        for wanted in &to.properties {
            match from.property(&wanted.name) {
                Some(given) => self.at(&given.ty, &wanted.ty, &join(path, &wanted.name))?,
                None if wanted.is_required && minds_fields => return Err(Clash::Lacks(join(path, &wanted.name))),
                None => {}
            }
        }

        match from.names().find(|name| to.property(name).is_none()) {
            Some(extra) if minds_fields => Err(Clash::Adds(join(path, extra))),
            _ => Ok(()),
        }
    }
}

fn join(path: &str, name: &str) -> String {
    Accessor::of(name).after(path)
}

impl Type {
    /// The object types that a value of this type has fields by.
    pub fn fields(&self, schemas: &dyn Schemas) -> Vec<Arc<ObjectType>> {
        let fields = |alternative| match alternative {
            Self::Object(object) => Some(object),
            Self::Resource(member) => member.output_fields().cloned(),
            _ => None,
        };
        self.alternatives(schemas).into_iter().filter_map(fields).collect()
    }
}

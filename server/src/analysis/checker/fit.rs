//! Whether the checker lets a shape stand for a type.

use std::rc::Rc;
use std::sync::Arc;

use foldhash::HashMap;

use super::shape::{SchemaShape, Shape};
use crate::analysis::{Assignability, Strictness};
use crate::base::{Span, Text};
use crate::schema::{ObjectType, Schemas, Type};
use crate::syntax::interpolation::Accessor;

pub fn misfit(shape: &Shape, wanted: &Type, schemas: &dyn Schemas) -> Option<Misfit> {
    Fitting { schemas, verdicts: HashMap::default() }.fit(shape, wanted).err()
}

#[derive(Clone)]
pub struct Misfit {
    pub cause: MisfitCause,
    /// The fields on the way to the fault, the innermost first.
    fields: Vec<Text>,
}

#[derive(Clone, Copy)]
pub enum MisfitCause {
    /// What has an enum's type fits no other type, nor that one.
    Enum,
    /// Another item of the list that it is taken from does not fit.
    OtherItem,
    /// Another member of the schema's union does not fit.
    OtherMember,
    /// A map's values must fit every field of an object, set or not.
    MapAsObject,
    /// Its path was not followed beyond this dotted key of a map.
    StoppedAt(Span),
    OtherType,
}

impl Misfit {
    /// The field that is at fault; empty for the whole.
    pub fn path(&self) -> String {
        self.fields.iter().rev().fold(String::new(), |path, name| Accessor::of(name).after(&path))
    }

    fn of(cause: MisfitCause) -> Self {
        Self { cause, fields: Vec::new() }
    }

    fn under(mut self, field: &Text) -> Self {
        self.fields.push(field.clone());
        self
    }

    /// Gives it a cause, unless it has a more telling one.
    fn because(self, cause: MisfitCause) -> Self {
        if matches!(self.cause, MisfitCause::OtherType) { Self::of(cause) } else { self }
    }
}

type Verdict = Result<(), Misfit>;

/// What tells one object or map from another: its type's token, or else its address.
#[derive(Clone, PartialEq, Eq, Hash)]
enum Given {
    Named(Text),
    Written(*const ()),
}

struct Fitting<'a> {
    schemas: &'a dyn Schemas,
    /// By what is given and the token of the object type that is wanted. A pair that is still being compared is taken to fit.
    verdicts: HashMap<(Given, Text), Verdict>,
}

impl Fitting<'_> {
    fn fit(&mut self, shape: &Shape, wanted: &Type) -> Verdict {
        match shape {
            Shape::Unchecked => Ok(()),
            Shape::AnyOf(items, _) => {
                let verdict = items.iter().try_for_each(|item| self.fit(item, wanted));
                verdict.map_err(|misfit| misfit.because(MisfitCause::OtherItem))
            }
            Shape::Schema(given) => {
                let verdict = self.schema_type(given, wanted);
                verdict.map_err(|misfit| given.stopped_at.map_or(misfit, |key| Misfit::of(MisfitCause::StoppedAt(key))))
            }
            Shape::List(..) | Shape::Object(..) => self.any_member(shape, wanted),
        }
    }

    fn schema_type(&mut self, given: &SchemaShape, wanted: &Type) -> Verdict {
        match given.ty.resolve(self.schemas) {
            Type::Any => Ok(()),
            Type::Union(union) => {
                let verdict = union.members.iter().try_for_each(|member| self.fit(&given.part(member), wanted));
                verdict.map_err(|misfit| misfit.because(MisfitCause::OtherMember))
            }
            ty => self.any_member(&Shape::of(ty), wanted),
        }
    }

    /// `shape` is resolved, and no union.
    fn any_member(&mut self, shape: &Shape, wanted: &Type) -> Verdict {
        let mut best: Option<Misfit> = None;
        for member in wanted.alternatives(self.schemas) {
            let Err(misfit) = self.single(shape, &member) else { return Ok(()) };
            if best.as_ref().is_none_or(|best| matches!(best.cause, MisfitCause::OtherType)) {
                best = Some(misfit);
            }
        }
        best.map_or(Ok(()), Err)
    }

    fn single(&mut self, shape: &Shape, wanted: &Type) -> Verdict {
        match (shape, wanted) {
            (_, Type::Any) => Ok(()),
            (Shape::Schema(given), _) => self.single_type(&given.ty, wanted),
            // Each item is sent, so none is blamed for another.
            (Shape::List(item, _), Type::List(wanted)) => match &**item {
                Shape::AnyOf(items, _) => items.iter().try_for_each(|item| self.fit(item, wanted)),
                item => self.fit(item, wanted),
            },
            (Shape::Object(fields, _), Type::Map(_) | Type::Object(_)) => {
                let all = fields.iter().map(|(name, shape)| (name, shape.clone()));
                self.object(Given::Written(Rc::as_ptr(fields).cast()), all.collect(), wanted)
            }
            _ => Err(Misfit::of(MisfitCause::OtherType)),
        }
    }

    fn single_type(&mut self, given: &Type, wanted: &Type) -> Verdict {
        match (given, wanted) {
            (Type::Enum(_), _) => Err(Misfit::of(MisfitCause::Enum)),
            (Type::List(given), Type::List(wanted)) | (Type::Map(given), Type::Map(wanted)) => {
                self.fit(&Shape::of((**given).clone()), wanted)
            }
            (Type::Map(item), Type::Object(wanted)) => {
                let pair = (Given::Written(Arc::as_ptr(item).cast()), wanted.token.clone());
                let item = Shape::of((**item).clone());
                let verdict =
                    self.once(pair, |this| wanted.properties.iter().try_for_each(|field| this.fit(&item, &field.ty)));
                verdict.map_err(|_| Misfit::of(MisfitCause::MapAsObject))
            }
            (Type::Object(object), Type::Map(_) | Type::Object(_)) => {
                let all = object.properties.iter().map(|field| (&field.name, Shape::of_property(field)));
                self.object(Given::Named(object.token.clone()), all.collect(), wanted)
            }
            _ => Assignability::new(self.schemas, Strictness::Engine)
                .assign(given, wanted)
                .map_err(|_| Misfit::of(MisfitCause::OtherType)),
        }
    }

    fn object(&mut self, given: Given, fields: Vec<(&Text, Shape)>, wanted: &Type) -> Verdict {
        match wanted {
            Type::Map(item) => {
                fields.iter().try_for_each(|(name, shape)| self.fit(shape, item).map_err(|misfit| misfit.under(name)))
            }
            Type::Object(object) => self.once((given, object.token.clone()), |this| this.fields(&fields, object)),
            _ => Ok(()),
        }
    }

    fn fields(&mut self, given: &[(&Text, Shape)], wanted: &ObjectType) -> Verdict {
        let is_given = |name: &Text| given.iter().any(|(given, _)| *given == name);
        if let Some(lacking) = wanted.properties.iter().find(|field| field.is_required && !is_given(&field.name)) {
            return Err(Misfit::of(MisfitCause::OtherType).under(&lacking.name));
        }
        given.iter().try_for_each(|(name, shape)| {
            let verdict = match wanted.property(name) {
                Some(property) => self.fit(shape, &property.ty),
                None => Err(Misfit::of(MisfitCause::OtherType)),
            };
            verdict.map_err(|misfit| misfit.under(name))
        })
    }

    fn once(&mut self, pair: (Given, Text), judge: impl FnOnce(&mut Self) -> Verdict) -> Verdict {
        if let Some(verdict) = self.verdicts.get(&pair) {
            return verdict.clone();
        }
        self.verdicts.insert(pair.clone(), Ok(()));
        let verdict = judge(self);
        self.verdicts.insert(pair, verdict.clone());
        verdict
    }
}

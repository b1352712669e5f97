//! Which changes of its inputs replace a resource.

use std::sync::Arc;

use foldhash::HashMap;
use serde_json::Value as Json;

use super::PathChange;
use super::side::Resource;
use crate::knowledge::naming;
use crate::schema::{Package, Schemas, Type, token};
use crate::syntax::interpolation::Accessor;

pub struct Marks<'a> {
    schemas: &'a dyn Schemas,
    /// Whether each package has any, since finding out scans its whole schema.
    by_package: HashMap<*const Package, bool>,
}

impl<'a> Marks<'a> {
    pub fn new(schemas: &'a dyn Schemas) -> Self {
        Self { schemas, by_package: HashMap::default() }
    }

    /// Whether its schema says which changes replace a resource.
    pub fn are_known(&mut self, resource: &Resource) -> bool {
        let Some((package, _)) = &resource.schema else { return false };
        *self.by_package.entry(Arc::as_ptr(package)).or_insert_with(|| package.marks_replacements())
    }

    pub fn replaces(&self, resource: &Resource, change: &PathChange) -> bool {
        [&change.old, &change.new].into_iter().any(|value| self.is_marked(resource, &change.steps, value))
    }

    /// Whether `steps`, or a part of the `value` there, pass something that replaces the resource.
    pub fn is_marked(&self, resource: &Resource, steps: &[Accessor], value: &Json) -> bool {
        let inputs = resource.member().map(|member| Type::Object(member.inputs.clone()));
        inputs.is_some_and(|inputs| self.on_way(&inputs, steps, value))
            || resource.replacing_paths().matches(steps, value)
    }

    fn on_way(&self, ty: &Type, steps: &[Accessor], value: &Json) -> bool {
        let Some((step, rest)) = steps.split_first() else { return self.within(ty, value) };
        ty.alternatives(self.schemas).iter().any(|alternative| match alternative {
            Type::List(item) | Type::Map(item) => self.on_way(item, rest, value),
            Type::Object(object) => {
                let Some(property) = step.name().and_then(|name| object.property(name)) else { return false };
                property.replaces || self.on_way(&property.ty, rest, value)
            }
            _ => false,
        })
    }

    /// For a block that is added or removed whole.
    fn within(&self, ty: &Type, value: &Json) -> bool {
        match value {
            Json::Array(items) => items.iter().any(|item| self.on_way(ty, &[Accessor::Index(0)], item)),
            Json::Object(fields) => fields.iter().any(|(name, field)| self.on_way(ty, &[Accessor::of(name)], field)),
            _ => false,
        }
    }
}

/// The change of a resource's physical name, or of where it lies. Clouds can seldom rename or move anything.
pub fn renaming_change<'c>(resource: &Resource, changes: &'c [PathChange]) -> Option<&'c PathChange> {
    let naming = naming::of(&token::short(&resource.token))?;
    changes.iter().find(|change| change.path == naming.input || naming.scope.contains(&change.path.as_str()))
}

//! What a declaration has to give, and what it is called.

use super::{Item, ItemKind};
use crate::base::names::squash;
use crate::ide::Docs;
use crate::knowledge::identifiers::{Entity, Form, Wanted};
use crate::program::{Declaration, DeclaredType};
use crate::schema::{Schemas, Type, token};
use crate::syntax::interpolation::Accessor;

/// What Kubernetes objects know one another by. Their `id` has the namespace in it too.
pub(super) const OBJECT_NAME: &str = "metadata.name";

/// A declaration, as something to read from.
pub(super) struct Supplier<'a> {
    pub declaration: &'a Declaration,
    pub ty: Type,
    /// The short token of its resource.
    pub kind: Option<String>,
}

impl Supplier<'_> {
    pub fn attributes(&self, schemas: &dyn Schemas) -> Vec<(String, Type)> {
        let is_component = matches!(&self.ty, Type::Resource(member) if member.is_component);
        let has_id = self.declaration.resource().is_some_and(|body| body.provides().is_none()) && !is_component;
        let objects = self.ty.fields(schemas);
        let is_kubernetes = self.kind.as_ref().is_some_and(|kind| kind.starts_with("kubernetes:"));
        let has_metadata = objects.iter().any(|object| object.property("metadata").is_some());
        let id = if is_kubernetes && has_metadata { OBJECT_NAME } else { "id" };

        let mut attributes = if has_id { vec![(id.to_owned(), Type::String)] } else { Vec::new() };
        for object in objects {
            let current = object.properties.iter().filter(|each| each.deprecation.is_none());
            let others = current.filter(|each| !has_id || &*each.name != "id");
            attributes.extend(others.map(|each| (each.name.to_string(), each.ty.clone())));
        }
        attributes
    }

    /// The attribute that gives what an input wants.
    pub fn identifier<'n>(&self, wanted: Wanted, attributes: &'n [(String, Type)]) -> Option<&'n String> {
        let kind = self.kind.as_deref()?;
        let entity = Entity::of(kind);
        if wanted.entity.is_some() && wanted.entity != entity {
            return None;
        }

        let mut names = wanted.form.unwrap_or(Form::Id).attributes(kind);
        if entity.is_some_and(|entity| Some(entity.id_form) == wanted.form) {
            names.push("id".into());
        }
        names.iter().find_map(|name| attributes.iter().map(|(own, _)| own).find(|own| *own == name))
    }

    /// Whether a squashed name stands for it, by its own name or by its type's.
    pub fn is_called(&self, name: &str) -> bool {
        let type_name = match &self.ty {
            Type::Object(result) => token::name(&result.token).trim_start_matches("get").trim_end_matches("Result"),
            _ => self.kind.as_deref().map_or("", token::name),
        };
        let is_alike = |own: String| !own.is_empty() && (own.ends_with(name) || name.ends_with(&own));
        !name.is_empty() && (squash(&self.declaration.name) == name || is_alike(squash(type_name)))
    }

    pub fn item(&self, attribute: Option<&str>, ty: &Type) -> Item {
        let root = Accessor::of(&self.declaration.name).after("");
        let path = match attribute {
            Some(OBJECT_NAME) => format!("{root}.{OBJECT_NAME}"),
            Some(attribute) => Accessor::of(attribute).after(&root),
            None => root,
        };
        Item {
            detail: self.kind.clone().unwrap_or_else(|| format!("{}, {ty}", self.declaration.noun())),
            docs: self.declaration.config().and_then(|key| key.description.clone()).map(Docs::Text),
            ..Item::new(format!("${{{path}}}"), ItemKind::Variable)
        }
    }
}

pub(super) fn type_of_config(declared: &DeclaredType) -> Type {
    match declared {
        DeclaredType::String => Type::String,
        DeclaredType::Integer => Type::Integer,
        DeclaredType::Number => Type::Number,
        DeclaredType::Boolean => Type::Bool,
        DeclaredType::Object => Type::Map(Type::Any.into()),
        DeclaredType::List(item) => Type::list_of(item.as_deref().map_or(Type::Any, type_of_config)),
    }
}

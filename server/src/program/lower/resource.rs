//! Syntax to resources.

use super::expr::KeyReading;
use super::shape::{is_read_in_part, strays};
use super::{KnownField, Lowering, literal};
use crate::base::names;
use crate::program::language::{GET, RESOURCE, RESOURCE_OPTIONS};
use crate::program::{Area, Body, Expr, ExprKind, Literal, LoadProblem, Resource};
use crate::syntax::Entry;

impl Lowering<'_> {
    pub(super) fn resources(&mut self, section: &Entry) {
        let entries = self.mapping(section, Area::Structure);

        // The resource that an outdented field would belong to.
        let mut owner: Option<&Entry> = None;
        for (index, &entry) in entries.iter().enumerate() {
            if owner.is_none() && entry.name() == "type" && entry.value.string().is_some() {
                let expected = "given a name: a key of its own, with `type` indented under it";
                self.problems.push(LoadProblem::shape(entry.key.span, Area::Structure, "this resource", expected));
                // Its other fields follow, and are part of the same mistake.
                owner = entries.last().copied();
                continue;
            }

            if let Some(owner) = owner
                && is_outdented_field(entry)
            {
                // The fields of one resource that slipped left together are one mistake.
                if entries[index - 1].key.span == owner.key.span {
                    let field = literal(&entry.key);
                    self.problems.push(LoadProblem::Outdented { field, owner: literal(&owner.key) });
                }
                continue;
            }

            let resource = self.resource(entry, entries.get(index + 1).copied());
            self.declare(entry, Body::Resource(Box::new(resource)));
            owner = Some(entry);
        }
    }

    /// `next` is the entry after it, which may be one of its own fields, outdented.
    fn resource(&mut self, entry: &Entry, next: Option<&Entry>) -> Resource {
        let mut resource = Resource { is_partial: next.is_some_and(is_outdented_field), ..Resource::default() };
        let Some(mapping) = entry.value.mapping() else {
            if !entry.value.is_null() {
                self.misshapen(entry, Area::Structure, "a resource: a mapping with `type` and `properties`");
            } else if !resource.is_partial {
                self.problems.push(LoadProblem::NoType(literal(&entry.key)));
            }
            return resource;
        };

        resource.strays = strays(&entry.value, &RESOURCE).map(|stray| literal(&stray.key)).collect();
        resource.is_partial |= mapping.damaged;
        if !has_type(entry) && !resource.is_partial && !may_hide(&resource.strays, "type") {
            self.problems.push(LoadProblem::NoType(literal(&entry.key)));
        }
        resource.is_partial |= may_hide(&resource.strays, "properties") || may_hide(&resource.strays, "get");

        let fields = self.record(entry, &RESOURCE, Area::Structure);
        self.note_references_in_strays(&entry.value, &RESOURCE);
        for &field in &fields {
            self.resource_field(field, &mut resource);
        }
        for &field in &fields {
            self.check_field_belongs(field, &resource);
        }
        if entry.name().is_empty() && resource.name.is_none() {
            self.problems.push(LoadProblem::shape(entry.key.span, Area::Structure, "a resource", "given a name"));
        }
        resource
    }

    fn resource_field(&mut self, field: KnownField, resource: &mut Resource) {
        let entry = field.entry;
        match field.keyword.name {
            "type" => resource.token = self.literal_string(entry, Area::Structure),
            "name" => resource.name = self.literal_string(entry, Area::Structure).filter(|name| !name.text.is_empty()),
            "defaultProvider" => resource.is_default_provider = self.literal_bool(entry, Area::Structure) == Some(true),
            "options" => resource.options = self.options(entry, &RESOURCE_OPTIONS),
            "properties" => resource.properties = Some(self.properties(entry)),
            "get" => self.get(entry, resource),
            _ => {}
        }
    }

    /// Reports a field that the resource's other fields rule out.
    fn check_field_belongs(&mut self, field: KnownField, resource: &Resource) {
        let name = field.keyword.name;
        let expected = match name {
            "defaultProvider" if resource.token.is_some() && resource.provides().is_none() => {
                "left out, except on a `pulumi:providers:` resource"
            }
            "get" if resource.is_read() && has_inputs(resource) => {
                "used without `properties`: it reads a resource, and they create one"
            }
            "get" if resource.is_stack_reference() => "left out of a stack reference, whose `name` says what it reads",
            "get" if resource.get_id.is_none() && !resource.is_partial && field.entry.value.mapping().is_some() => {
                "given an `id`: without one the engine creates a new resource, with no inputs"
            }
            "get" if resource.get_id.is_some() && resource.provides().is_some() => {
                "left out of a provider, which cannot be read"
            }
            _ => return,
        };
        self.problems.push(LoadProblem::shape_of_key(field.entry.key.span, Area::Structure, name, expected));
    }

    fn properties(&mut self, entry: &Entry) -> Expr {
        if entry.value.mapping().is_some() {
            return self.object(&entry.value, KeyReading::Verbatim);
        }

        let value = self.expr(&entry.value);
        if matches!(value.kind, ExprKind::Reference(_) | ExprKind::Invalid) {
            return value;
        }
        self.misshapen(entry, Area::Structure, "a mapping of inputs (`{}` for none), or a `${...}` that gives one");
        Expr { span: value.span, kind: ExprKind::Invalid }
    }

    fn get(&mut self, owner: &Entry, resource: &mut Resource) {
        resource.get_key = Some(owner.key.span);
        let fields = self.record(owner, &GET, Area::Structure);
        resource.is_partial |= is_read_in_part(&owner.value, fields.len());

        for KnownField { keyword, entry } in fields {
            if keyword.name == "id" {
                resource.get_id = Some(self.expr(&entry.value));
            } else if entry.value.mapping().is_some() {
                resource.get_state = Some(self.object(&entry.value, KeyReading::Verbatim));
            } else {
                self.misshapen(entry, Area::Structure, "a mapping");
            }
        }
    }
}

/// Whether an entry of `resources` is really a field of the resource before it.
fn is_outdented_field(entry: &Entry) -> bool {
    RESOURCE.find(entry.name()).is_some() && !has_type(entry)
}

fn has_type(resource: &Entry) -> bool {
    if resource.value.is_broken() {
        return true;
    }

    let mut types = resource.value.entries().iter().filter(|field| field.name().eq_ignore_ascii_case("type"));
    if resource.name() == "properties" {
        // A property called `type`, under an outdented `properties`, holds no token.
        return types.any(|field| field.value.string().is_some_and(|text| text.contains(':')));
    }
    types.next().is_some()
}

/// Whether one of the keys is `field` misspelt, or a merge that could bring it in.
fn may_hide(strays: &[Literal], field: &str) -> bool {
    strays.iter().any(|stray| names::nearest(&stray.text, [field]).is_some() || &*stray.text == "<<")
}

fn has_inputs(resource: &Resource) -> bool {
    let Some(properties) = &resource.properties else { return false };
    match &properties.kind {
        ExprKind::Object { fields, .. } => !fields.is_empty(),
        _ => true,
    }
}

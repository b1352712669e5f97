//! The references that could be the value at the cursor, the likeliest first.

use super::reference::reachable;
use super::supplier::{OBJECT_NAME, Supplier, type_of_config};
use super::{Completer, Item};
use crate::base::names::squash;
use crate::ide::fuzzy;
use crate::knowledge::credentials::is_credential_name;
use crate::knowledge::identifiers::{self, Form, Input};
use crate::program::language;
use crate::schema::{Schemas, Type, token};

/// More than a list can show. `${` offers every name.
const MOST_REFERENCES: usize = 100;
/// The endings of inputs that tend to be the same as another resource's. A `cidrBlock` or a `name` is one's own.
const SHARED_ENDINGS: [&str; 8] = ["Id", "Arn", "Url", "Name", "Zone", "zone", "location", "namespace"];

/// Why a reference is offered. Less is better.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
enum Reason {
    /// The input is known to take this of this type of resource.
    Known,
    /// The input is named for the declaration or its type.
    Named,
    /// It is an identifier of the form that the input takes.
    SameForm,
    /// The attribute has the input's name.
    SameField,
    /// Anything will do here.
    Resource,
    Config,
    Variable,
    /// It fits, but the place does not look like one for a secret.
    Secret,
}

/// The references for a place.
#[derive(Default)]
pub(super) struct References {
    /// Those that the place's name speaks for.
    pub likely: Vec<Item>,
    /// Those that only fit its type.
    pub others: Vec<Item>,
}

/// The place that a value is sought for.
struct Demand<'a> {
    schemas: &'a dyn Schemas,
    ty: &'a Type,
    /// The short token of the resource that it is an input of.
    kind: String,
    /// The keys on the way to it, joined by `.`.
    path: String,
    /// What it is called, squashed; in the singular, if it is an item of a list.
    name: String,
    is_for_secret: bool,
}

impl Completer<'_> {
    pub(super) fn references(&self, ty: &Type) -> References {
        let mut found = self.reasoned_references(ty).unwrap_or_default();
        let listed = self.way.iter().rev().nth(1).map_or(&[][..], |list| list.node().items());
        found.retain(|(_, item)| fuzzy::matches(&self.cursor.typed, &item.label));
        found.sort_by_key(|(reason, _)| *reason);
        found.truncate(MOST_REFERENCES);
        found.retain(|(_, item)| !listed.iter().any(|node| node.string().is_some_and(|text| **text == item.label)));

        let mut references = References::default();
        for (reason, item) in found {
            let group = if reason < Reason::Config { &mut references.likely } else { &mut references.others };
            group.push(self.as_reference(item));
        }
        references
    }

    /// An item whose label is a whole reference, which is found by typing its name too.
    pub(super) fn as_reference(&self, item: Item) -> Item {
        let is_by_name = self.cursor.typed.starts_with(char::is_alphanumeric);
        let filter = item.label.strip_prefix("${").filter(|_| is_by_name).map(str::to_owned);
        Item { text: self.scalar(&item.label), filter, ..item }
    }

    fn reasoned_references(&self, ty: &Type) -> Option<Vec<(Reason, Item)>> {
        if self.walker.is_in_stack_file() {
            return None;
        }
        let template = self.view.template_at(self.cursor.word)?;
        let mut probe = self.view.probe(template)?;
        let demand = self.demand(ty);

        let mut found = Vec::new();
        for declaration in reachable(template, self.cursor.word) {
            let declared = declaration.config().and_then(|key| key.declared.as_ref()).map(type_of_config);
            let ty = declared.unwrap_or_else(|| probe.read(&declaration.name, &[]).value.static_type());
            let kind = declaration.resource().and_then(|body| body.token.as_ref()).map(|each| token::short(&each.text));
            let supplier = Supplier { declaration, ty: ty.resolve(self.view.schemas), kind };
            found.extend(demand.met_by(&supplier));
        }
        Some(found)
    }

    fn demand<'d>(&'d self, ty: &'d Type) -> Demand<'d> {
        let inputs = self.way.iter().position(|step| step.key() == Some("properties")).unwrap_or(0);
        let resource = self.way[..inputs].last().and_then(|step| step.node().get_string("type"));
        let keys = self.way.iter().skip(inputs + 1).filter_map(|step| step.key());
        let keys: Vec<&str> = keys.filter(|key| !language::has_builtin_prefix(key)).collect();

        let name = match keys[..] {
            // `subnet: {id: ...}` says what `subnetId` does.
            [.., holder, "id"] => format!("{}id", holder.trim_end_matches('s')),
            [.., holder, "name"] if let Some(named) = named_by(holder) => format!("{named}name"),
            [.., key] if self.way.last().is_some_and(|step| step.key().is_none()) => key.trim_end_matches('s').into(),
            [.., key] => key.into(),
            [] => String::new(),
        };
        Demand {
            schemas: self.view.schemas,
            ty,
            kind: resource.map(|written| token::short(written)).unwrap_or_default(),
            path: keys.join("."),
            is_for_secret: is_credential_name(&name),
            name: squash(&name),
        }
    }
}

impl Demand<'_> {
    fn met_by(&self, supplier: &Supplier) -> Vec<(Reason, Item)> {
        let wanted = identifiers::wanted(&Input { kind: &self.kind, path: &self.path }, supplier.kind.as_deref());
        let attributes = supplier.attributes(self.schemas);
        let identifier = wanted.and_then(|wanted| supplier.identifier(wanted, &attributes));

        let mut found = Vec::new();
        for (name, ty) in attributes.iter().filter(|(_, ty)| self.takes(ty)) {
            let reason = match (wanted, self.reason_by_name(supplier, name)) {
                (Some(wanted), _) if identifier == Some(name) && wanted.entity.is_some() => Some(Reason::Known),
                (Some(_), by_name) if identifier == Some(name) => {
                    Some(by_name.map_or(Reason::SameForm, |reason| reason.min(Reason::SameForm)))
                }
                // What is known of the input counts for more than its name.
                (Some(_), Some(Reason::Named)) if identifier.is_some() => None,
                (_, by_name) => by_name,
            };
            found.extend(reason.map(|reason| (reason, supplier.item(Some(name), ty))));
        }
        found.extend(self.reason_for_whole(supplier).map(|reason| (reason, supplier.item(None, &supplier.ty))));
        found
    }

    fn reason_by_name(&self, supplier: &Supplier, attribute: &str) -> Option<Reason> {
        let is_id = matches!(attribute, "id" | OBJECT_NAME);
        let takes_anything = matches!(self.ty, Type::Any);
        // A bucket's name is its `bucket`.
        let is_own_name = |kind: &String| Form::Name.attributes(kind)[0] == attribute;
        let is_name = attribute == OBJECT_NAME || supplier.kind.as_ref().is_some_and(is_own_name);
        let own = if is_name { "name".into() } else { squash(attribute) };

        match self.name.strip_suffix(&own) {
            Some(stem) if supplier.is_called(stem) => Some(Reason::Named),
            _ if is_id && supplier.is_called(&self.name) => Some(Reason::Named),
            Some("") if attribute == "id" || SHARED_ENDINGS.iter().any(|end| attribute.ends_with(end)) => {
                Some(Reason::SameField)
            }
            _ if takes_anything && (own == self.name || is_end(&self.name, &own)) => Some(Reason::SameField),
            _ if takes_anything && is_id && supplier.kind.is_some() => Some(Reason::Resource),
            _ => None,
        }
    }

    fn reason_for_whole(&self, supplier: &Supplier) -> Option<Reason> {
        let declaration = supplier.declaration;
        if declaration.resource().is_some() {
            return (!matches!(self.ty, Type::Any) && self.takes(&supplier.ty)).then_some(Reason::Known);
        }

        let own = squash(&declaration.name);
        let is_named = !self.name.is_empty() && (own.contains(&self.name) || is_end(&own, &self.name));
        match self.takes(&supplier.ty) {
            true if is_named => Some(Reason::Named),
            true if declaration.config().is_some_and(|key| key.is_secret) && !self.is_for_secret => {
                Some(Reason::Secret)
            }
            true if declaration.config().is_some() => Some(Reason::Config),
            true => Some(Reason::Variable),
            false => (is_named && matches!(supplier.ty, Type::Any)).then_some(Reason::Named),
        }
    }

    fn takes(&self, given: &Type) -> bool {
        fits(given, self.ty, self.schemas)
    }
}

/// What the `name` under a key is the name of, where the key says so: `secretKeyRef` holds a secret's.
fn named_by(holder: &str) -> Option<&str> {
    match holder {
        "configMap" | "service" => Some(holder),
        _ => holder.strip_suffix("KeyRef").or(holder.strip_suffix("Ref")),
    }
}

fn is_end(part: &str, whole: &str) -> bool {
    const SHORTEST: usize = 3;
    part.len() >= SHORTEST && whole.ends_with(part)
}

/// Stricter than the engine, which would take a number for a string: an offer should be what is meant.
fn fits(given: &Type, wanted: &Type, schemas: &dyn Schemas) -> bool {
    let given = given.resolve(schemas);
    wanted.alternatives(schemas).iter().any(|wanted| match (&given, wanted) {
        (_, Type::Any) | (Type::Integer | Type::Number, Type::Integer | Type::Number) => true,
        (Type::Enum(values), _) => fits(&values.base, wanted, schemas),
        (_, Type::Enum(values)) => fits(&given, &values.base, schemas),
        (Type::List(given), Type::List(wanted)) | (Type::Map(given), Type::Map(wanted)) => {
            matches!(**given, Type::Any) || fits(given, wanted, schemas)
        }
        (Type::Object(given), Type::Object(wanted)) => given.token == wanted.token,
        (Type::Resource(given), Type::Resource(wanted)) => given.token == wanted.token,
        _ => std::mem::discriminant(&given) == std::mem::discriminant(wanted),
    })
}

//! Looks for the property names of a house rule in the inputs of its types. A name that none has is never judged.

use std::collections::{BTreeMap, BTreeSet};

use foldhash::HashSet;

use crate::base::names::{is_slip, nearest};
use crate::base::{Span, Text};
use crate::diagnostics::{Finding, Severity};
use crate::rules::invalid_house_rule_finding;
use crate::schema::{Schemas, Type};
use crate::syntax::json_schema::{Keyword, Name, SchemaId, UserSchema};
use crate::syntax::validation::Violation;

/// A name is sound if one type has it at one of the places where it applies, since a `$ref` may serve several.
pub(super) struct InputSearch<'a> {
    schema: &'a UserSchema,
    schemas: &'a dyn Schemas,
    found: HashSet<Span>,
    missing: BTreeMap<Span, Missing<'a>>,
}

struct Missing<'a> {
    name: &'a str,
    /// The property that it was first sought in. `None` for the inputs as a whole.
    holder: Option<&'a str>,
    /// The names that are there in its place.
    others: BTreeSet<Text>,
    is_sought_in_list: bool,
}

/// A subschema, and a type of value that it applies to.
struct Place<'a> {
    id: SchemaId,
    ty: Type,
    holder: Option<&'a str>,
}

impl<'a> InputSearch<'a> {
    pub fn new(schema: &'a UserSchema, schemas: &'a dyn Schemas) -> Self {
        Self { schema, schemas, found: HashSet::default(), missing: BTreeMap::new() }
    }

    pub fn look_in(&mut self, inputs: Type) {
        let schema = self.schema;
        let mut seen = HashSet::default();
        let mut pending = vec![Place { id: UserSchema::ROOT, ty: inputs, holder: None }];
        while let Some(Place { id, ty, holder }) = pending.pop() {
            if !seen.insert((id, identity(&ty))) {
                continue;
            }
            for ty in ty.alternatives(self.schemas) {
                for keyword in schema.keywords_in_place(id) {
                    keyword.names().into_iter().for_each(|name| self.seek(name, &ty, holder));
                    pending.extend(places_within(keyword, &ty, holder));
                }
            }
        }
    }

    fn seek(&mut self, name: &'a Name, ty: &Type, holder: Option<&'a str>) {
        if field_type(ty, &name.text).is_some() {
            self.found.insert(name.span);
            self.missing.remove(&name.span);
        } else if !self.found.contains(&name.span) {
            let first = || Missing { name: &name.text, holder, others: BTreeSet::new(), is_sought_in_list: false };
            let missing = self.missing.entry(name.span).or_insert_with(first);
            missing.is_sought_in_list |= matches!(ty, Type::List(_));
            if let Type::Object(object) = ty {
                missing.others.extend(object.properties.iter().map(|property| property.name.clone()));
            }
        }
    }

    pub fn has_found_all(&self) -> bool {
        self.missing.is_empty()
    }

    pub fn findings(&self) -> Vec<Finding> {
        self.missing.iter().map(|(&span, missing)| missing.finding(span)).collect()
    }
}

impl Missing<'_> {
    fn finding(&self, span: Span) -> Finding {
        let name = self.name;
        let message = match self.holder {
            None => format!("none of this rule's types has an input `{name}`"),
            Some(holder) if self.is_sought_in_list && self.others.is_empty() => {
                format!("`{holder}` is a list, so `{name}` is never found; a schema for its items goes under `items`")
            }
            Some(holder) => format!("none of this rule's types has `{name}` in `{holder}`"),
        };
        let near = nearest(name, self.others.iter().map(|other| &**other)).filter(|near| is_slip(name, near));
        let mut finding = invalid_house_rule_finding(Violation::new(span, message).suggesting(near));
        // With nothing near, it may be of a version that is not at hand.
        if near.is_none() {
            finding.level(Severity::Note);
        }
        finding
    }
}

/// Where a keyword applies its subschemas to the parts of a value.
fn places_within<'a>(keyword: &'a Keyword, ty: &Type, holder: Option<&'a str>) -> Vec<Place<'a>> {
    let items = |id| match ty {
        Type::List(item) => Some(Place { id, ty: (**item).clone(), holder }),
        Type::Any => Some(Place { id, ty: Type::Any, holder }),
        _ => None,
    };
    match keyword {
        Keyword::Properties(properties) => {
            let named = properties.named.iter().filter_map(|(name, id)| {
                Some(Place { id: *id, ty: field_type(ty, &name.text)?, holder: Some(&name.text) })
            });
            let unnamed = properties.by_pattern.iter().map(|(_, id)| *id).chain(properties.others);
            named.chain(unnamed.map(|id| Place { id, ty: Type::Any, holder })).collect()
        }
        Keyword::Items { first, rest } => first.iter().chain(rest).copied().filter_map(items).collect(),
        Keyword::Contains { schema, .. } => items(*schema).into_iter().collect(),
        _ => Vec::new(),
    }
}

/// `None` if no value of the type has such a field.
fn field_type(ty: &Type, name: &str) -> Option<Type> {
    match ty {
        Type::Object(object) => object.property(name).map(|own| own.ty.clone()),
        Type::Map(item) => Some((**item).clone()),
        Type::List(_) => None,
        scalar if scalar.is_scalar() => None,
        _ => Some(Type::Any),
    }
}

/// Tells types apart, so that one that holds itself is walked once.
fn identity(ty: &Type) -> String {
    match ty {
        Type::Named(named) => format!("#{}", named.token),
        Type::Object(object) => object.token.to_string(),
        Type::List(item) => format!("[{}]", identity(item)),
        Type::Map(item) => format!("{{{}}}", identity(item)),
        Type::Union(union) => union.members.iter().map(identity).collect::<Vec<_>>().join("|"),
        other => other.in_words(),
    }
}

//! Completion of values, outside `${...}`.

use std::sync::Arc;

use serde_json::Value as Json;

use super::cursor::{STAND_IN, within_quotes};
use super::lists::item_label;
use super::ranking::References;
use super::shape::Shape;
use super::token::TokenForm;
use super::{Completer, Completions, Item, ItemKind, reference};
use crate::ide::Docs;
use crate::ide::expect::Expect;
use crate::knowledge::constraints::{self, Constraint};
use crate::program::language::{BUILTIN_PREFIX, Takes};
use crate::schema::{Property, Type};
use crate::syntax::interpolation::Accessor;
use crate::syntax::{Layout, Step, Style, scalar};

impl Completer<'_> {
    pub(super) fn values(&self, expect: &Expect) -> Completions {
        if let Some(items) = self.file_or_version().or_else(|| self.property_paths("", expect)) {
            return self.offer(items);
        }

        let mut items = match expect {
            Expect::Token { kind } => return self.tokens(TokenForm::Value(*kind)),
            Expect::OneOf(words) => words.iter().map(|&word| Item::new(word, ItemKind::Value)).collect(),
            Expect::NameIn(object) => {
                let name = |each: &Arc<Property>| Item { text: self.scalar(&each.name), ..Item::of_property(each) };
                object.properties.iter().map(name).collect()
            }
            Expect::Option(takes) => self.option_values(*takes),
            Expect::Value(_) if self.cursor.typed.starts_with(BUILTIN_PREFIX) => {
                return self.functions_below().unwrap_or_else(|| self.offer(Vec::new()));
            }
            Expect::Value(ty) => {
                let References { likely, others } = self.references(ty);
                likely.into_iter().chain(self.allowed_values(ty)).chain(others).collect()
            }
            _ => Vec::new(),
        };
        items.splice(0..0, self.outline(expect));
        self.offer(items)
    }

    /// The start of the list or the object that is expected.
    fn outline(&self, expect: &Expect) -> Option<Item> {
        let shape = match expect {
            Expect::Value(ty) => Shape::of_type(ty, self.view.schemas),
            Expect::Names(_) | Expect::Option(Takes::Aliases) => Shape::List(vec![Shape::Hole]),
            _ => return None,
        };
        if self.cursor.is_quoted() || !(self.is_in_flow() || self.cursor.ends_line) {
            return None;
        }

        let key = self.way.last().copied().and_then(Step::key);
        let (label, text) = match &shape {
            Shape::List(_) if self.cursor.starts_line => (item_label(key), "- "),
            Shape::List(_) if self.is_in_flow() => ("[...]".into(), "[]"),
            Shape::List(_) => (item_label(key), "[]"),
            // On a line of their own, the fields themselves are offered.
            Shape::Fields(_) if self.cursor.starts_line => return None,
            Shape::Fields(_) if self.is_in_flow() => ("{...}".into(), "{}"),
            Shape::Fields(_) => (format!("fields of {}", key?), "{}"),
            _ => return None,
        };
        Some(self.as_outline(Item { text: text.into(), ..Item::new(label, ItemKind::Outline) }, &shape))
    }

    /// The values of a type that has only a few.
    fn allowed_values(&self, ty: &Type) -> Vec<Item> {
        let mut items = Vec::new();
        for alternative in ty.alternatives(self.view.schemas) {
            match alternative {
                Type::Bool => items.extend(["true", "false"].map(|word| Item::new(word, ItemKind::Value))),
                Type::Enum(allowed) => {
                    for (value, description) in &allowed.values {
                        items.push(Item { docs: description.clone().map(Docs::Text), ..self.enum_value(value) });
                    }
                }
                _ => {}
            }
        }

        if items.is_empty() && ty.is_scalar() {
            items = self.listed_values(ty).unwrap_or_default();
        }
        items
    }

    /// The values that the tables of constraints list for the property at the cursor.
    fn listed_values(&self, ty: &Type) -> Option<Vec<Item>> {
        let root = &self.cursor.root;
        let steps = self.cursor.steps();
        let place = steps.iter().rposition(|step| step.key().is_some_and(|key| key != STAND_IN))?;
        let key = steps[place].key()?;
        let mapping = steps[..place].last().map_or(root, |step| step.node());
        let property = match self.walker.follow(root, &steps[..place]) {
            Expect::Value(holder) => self.walker.property(&holder, mapping, key)?,
            Expect::StackKeys => self.walker.packages.setting(key)?,
            _ => return None,
        };

        let all = constraints::of(&property.owner);
        let own = all.iter().filter(|each| *each.path == *property.name).map(Constraint::terms);
        let mut lists = own.filter(|terms| terms.remarks.when.is_empty()).map(|terms| terms.demand.values());
        let item = |value: &String| match ty {
            Type::String => self.enum_value(&Json::from(value.as_str())),
            _ => Item::new(value.as_str(), ItemKind::Value),
        };
        Some(lists.find(|values| !values.is_empty())?.iter().map(item).collect())
    }

    fn enum_value(&self, value: &Json) -> Item {
        match value.as_str() {
            Some(text) => Item { text: self.scalar(text), ..Item::new(text, ItemKind::Value) },
            None => Item::new(value.to_string(), ItemKind::Value),
        }
    }

    /// A whole reference to each resource that an option can take.
    fn option_values(&self, takes: Takes) -> Vec<Item> {
        let resources = reference::resources(self.view, self.cursor.word, takes).unwrap_or_default();
        let mut items = Vec::new();
        for resource in resources {
            let label = format!("${{{}}}", Accessor::of(&resource.label).after(""));
            let mut item = self.as_reference(Item { label, ..resource });
            if matches!(takes, Takes::Resources | Takes::Providers) && !self.cursor.is_quoted() {
                item.text = self.list_of_one(&item.label);
            }
            items.push(item);
        }
        items
    }

    fn list_of_one(&self, text: &str) -> String {
        if self.cursor.starts_line {
            format!("- {}", self.scalar(text))
        } else {
            format!("[{}]", scalar::write(text, Layout::Flow))
        }
    }

    /// A string as it must be written at the cursor.
    pub(super) fn scalar(&self, text: &str) -> String {
        match self.cursor.lead.chars().next_back() {
            Some('"') => within_quotes(text, Style::DoubleQuoted),
            Some('\'') => within_quotes(text, Style::SingleQuoted),
            _ => scalar::write(text, self.layout),
        }
    }
}

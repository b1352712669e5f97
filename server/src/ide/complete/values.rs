//! Completion of values, outside `${...}`.

use serde_json::Value as Json;

use super::cursor::STAND_IN;
use super::token::TokenForm;
use super::{Completer, Completions, Item, ItemKind, reference};
use crate::ide::Docs;
use crate::ide::expect::Expect;
use crate::knowledge::constraints::{self, Constraint};
use crate::program::language::Takes;
use crate::schema::Type;
use crate::syntax::interpolation::Accessor;
use crate::syntax::{Layout, scalar};

impl Completer<'_> {
    pub(super) fn values(&self, expect: &Expect) -> Completions {
        let items = match expect {
            Expect::Token { kind } => return self.tokens(TokenForm::Value(*kind)),
            Expect::OneOf(words) => words.iter().map(|&word| Item::new(word, ItemKind::Value)).collect(),
            Expect::NameIn(object) => object.properties.iter().map(Item::of_property).collect(),
            Expect::Option(takes) => self.option_values(*takes),
            Expect::Value(ty) => self.allowed_values(ty),
            _ => Vec::new(),
        };
        self.offer(items)
    }

    /// The values of a type that has only a few.
    pub(super) fn allowed_values(&self, ty: &Type) -> Vec<Item> {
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
        let mut items = reference::resources(self.view, self.cursor.word, takes).unwrap_or_default();
        for item in &mut items {
            item.label = format!("${{{}}}", Accessor::of(&item.label).after(""));
            item.text = match takes {
                Takes::Resources | Takes::Providers if !self.cursor.is_quoted => self.list_of_one(&item.label),
                _ => self.scalar(&item.label),
            };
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
        if self.cursor.is_quoted { text.to_owned() } else { scalar::write(text, self.layout) }
    }
}

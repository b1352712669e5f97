//! Completion of keys: the language's own, a schema's properties, built-ins, and the keys of a stack file.

use std::sync::Arc;

use super::token::TokenForm;
use super::{Completer, Completions, Item, ItemKind};
use crate::ide::expect::Expect;
use crate::ide::{Docs, fuzzy};
use crate::program::language::{self, BUILTINS, Builtin, Keyword, Record, Takes};
use crate::schema::{Property, Type};
use crate::syntax::Step;

/// Where a key's value will be written.
#[derive(Clone, Copy)]
pub(super) enum ValuePlace {
    SameLine,
    Below,
}

impl Completer<'_> {
    /// `owner` is the entry or item that holds the key's mapping. The cursor may also begin the value of that.
    pub(super) fn keys(&self, expect: Expect, owner: Option<Step>) -> Completions {
        match &expect {
            Expect::Record(record, _) => self.offer(self.keywords(record, owner)),
            Expect::StackKeys => self.offer(self.stack_keys()),
            Expect::Value(_) if self.cursor.typed.starts_with("fn::") => self.functions(),
            Expect::Value(ty) => self.offer(self.keys_of_value(ty, owner)),
            _ if self.is_only_key() => self.values(&expect),
            _ => Completions::default(),
        }
    }

    /// The colon that ends a key is typed much more often than one inside a key.
    pub(super) fn is_key_finished(&self) -> bool {
        let typed = &self.cursor.typed;
        typed.ends_with(':') && !typed.starts_with("fn:") && !self.walker.is_in_stack_file()
    }

    /// An item as a key: with its colon, and a space if its value follows on the line.
    pub(super) fn with_colon(&self, mut item: Item, value: ValuePlace) -> Item {
        if self.cursor.has_colon || self.cursor.is_quoted {
            return item;
        }

        item.text.push_str(match value {
            ValuePlace::Below if !self.is_in_flow() => ":",
            _ => ": ",
        });
        item
    }

    fn is_only_key(&self) -> bool {
        self.holder.entries().len() == 1
    }

    fn keywords(&self, record: &Record, owner: Option<Step>) -> Vec<Item> {
        let is_plugin = self.view.project().program.is_none();
        let suits = |word: &Keyword| match word.name {
            "configuration" => false,
            "components" | "namespace" | "version" if owner.is_none() => is_plugin,
            _ => true,
        };

        let offered = record.keywords.iter().filter(|word| suits(word) && self.is_absent(word.name));
        offered.map(|word| self.keyword(word)).collect()
    }

    fn keyword(&self, word: &Keyword) -> Item {
        let value = match word.takes {
            Takes::Mapping
            | Takes::LiteralStrings
            | Takes::Resources
            | Takes::Providers
            | Takes::Aliases
            | Takes::Timeouts => ValuePlace::Below,
            _ => ValuePlace::SameLine,
        };
        let item = Item { docs: Some(Docs::Text(word.help.into())), ..Item::new(word.name, ItemKind::Keyword) };
        self.with_colon(item, value)
    }

    /// What may follow `fn::`: the built-ins, then the providers' functions.
    fn functions(&self) -> Completions {
        let mut builtins = self.builtins();
        builtins.retain(|item| fuzzy::matches(&self.cursor.typed, &item.label));

        let mut completions = self.tokens(TokenForm::ShortInvoke);
        completions.items.splice(0..0, builtins);
        completions
    }

    fn builtins(&self) -> Vec<Item> {
        let mut items = Vec::new();
        for &(builtin, name, help) in BUILTINS.iter() {
            let item = Item {
                docs: Some(Docs::Text(help.into())),
                is_deprecated: builtin == Builtin::StackReference,
                ..Item::new(name, ItemKind::Function)
            };
            let takes_several = builtin.pair().is_some() || builtin == Builtin::Invoke;
            let value = if takes_several { ValuePlace::Below } else { ValuePlace::SameLine };
            items.push(self.with_colon(item, value));
        }
        items
    }

    /// The properties of an object. While it has none, a plain value or a built-in may stand in its place.
    fn keys_of_value(&self, ty: &Type, owner: Option<Step>) -> Vec<Item> {
        let mut items = self.properties(ty);
        let is_inputs = owner.and_then(|step| step.key()).is_some_and(holds_inputs);
        if !self.is_only_key() || is_inputs || self.walker.is_in_stack_file() {
            return items;
        }

        if self.cursor.starts_line {
            items.extend(self.allowed_values(ty));
        }
        items.extend(self.builtins());
        items
    }

    /// Those not yet written: the required first, the deprecated last, and otherwise by name.
    fn properties(&self, ty: &Type) -> Vec<Item> {
        let objects = self.walker.objects(ty, self.holder);
        let mut properties: Vec<_> = objects.iter().flat_map(|object| &object.properties).collect();
        properties.retain(|property| self.is_absent(&property.name));

        properties.sort_by_key(|property| &property.name);
        properties.dedup_by(|later, earlier| later.name == earlier.name);
        properties.sort_by_key(|property| (!property.is_required, property.deprecation.is_some()));
        properties.into_iter().map(|property| self.property(property)).collect()
    }

    fn property(&self, property: &Arc<Property>) -> Item {
        let value = match property.ty.resolve(self.view.schemas) {
            Type::List(_) | Type::Map(_) | Type::Object(_) => ValuePlace::Below,
            _ => ValuePlace::SameLine,
        };
        self.with_colon(Item::of_property(property), value)
    }

    fn stack_keys(&self) -> Vec<Item> {
        let mut items = self.declared_keys();
        items.extend(self.provider_settings());
        items.retain(|item| self.is_absent(&item.label));
        items.into_iter().map(|item| self.with_colon(item, ValuePlace::SameLine)).collect()
    }

    /// The program's config keys, those without a default first.
    fn declared_keys(&self) -> Vec<Item> {
        let Some(program) = &self.view.project().program else { return Vec::new() };
        let mut declared: Vec<_> = program.config_keys().collect();
        declared.retain(|(declaration, _)| self.is_absent(&declaration.name));
        declared.sort_by_key(|(_, key)| key.has_default());

        let mut items = Vec::new();
        for (declaration, key) in declared {
            let name = key.stack_name.as_ref().unwrap_or(&declaration.name);
            items.push(Item {
                detail: key.declared.as_ref().map(ToString::to_string).unwrap_or_default(),
                docs: key.description.clone().map(Docs::Text),
                ..Item::new(self.view.stack_key(name), ItemKind::Variable)
            });
        }
        items
    }

    fn provider_settings(&self) -> Vec<Item> {
        let packages = &self.walker.packages;
        let mut items = Vec::new();
        for package in packages.in_use() {
            let Some(settings) = packages.settings(&package) else { continue };
            for setting in &settings.properties {
                let label = format!("{package}:{}", setting.name);
                items.push(Item { text: label.clone(), label, ..Item::of_property(setting) });
            }
        }
        items
    }
}

/// Whether a key's value is the inputs of a resource or a function.
fn holds_inputs(key: &str) -> bool {
    matches!(key, "properties" | "arguments") || language::short_invoke(key).is_some()
}

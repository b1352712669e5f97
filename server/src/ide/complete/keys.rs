//! Completion of keys: the language's own, a schema's properties, built-ins, and the keys of a stack file.

use std::sync::Arc;

use super::shape::Shape;
use super::token::TokenForm;
use super::{Completer, Completions, Item, ItemKind, start};
use crate::ide::expect::Expect;
use crate::ide::{Docs, fuzzy};
use crate::program::language::{self, BUILTIN_PREFIX, BUILTINS, Builtin, Keyword, Record};
use crate::schema::{Member, MemberKind, Property, Type};
use crate::syntax::scalar;

impl Completer<'_> {
    /// `expect` is for the key's mapping. The cursor may also begin some other value in the place of that.
    pub(super) fn keys(&self, expect: &Expect) -> Completions {
        match expect {
            Expect::Record(record, member) => self.offer(self.keywords(record, member.clone())),
            Expect::StackKeys => self.offer(self.stack_keys()),
            Expect::Value(_) if self.cursor.typed.starts_with(BUILTIN_PREFIX) => self.functions(),
            Expect::Value(ty) => self.offer(self.keys_of_value(ty, expect)),
            _ if self.begins_value() => self.values(expect),
            _ => self.offer(Vec::new()),
        }
    }

    /// The colon that ends a key is typed much more often than one inside a key.
    pub(super) fn is_key_finished(&self) -> bool {
        let typed = &self.cursor.typed;
        typed.ends_with(':') && !typed.starts_with("fn:") && !self.walker.is_in_stack_file()
    }

    fn is_only_key(&self) -> bool {
        self.holder.entries().len() == 1
    }

    /// Whether the word is all that there is of its mapping, so that any value could stand there.
    fn begins_value(&self) -> bool {
        self.is_only_key() && self.lacks_value && self.cursor.starts_line
    }

    fn keywords(&self, record: &Record, member: Option<Arc<Member>>) -> Vec<Item> {
        let is_plugin = self.view.project().program.is_none();
        let suits = |word: &Keyword| match word.name {
            "configuration" => false,
            "components" | "namespace" | "version" if self.way.is_empty() => is_plugin,
            _ => true,
        };
        let member = member.or_else(|| self.walker.member_named_by(self.holder, "type", MemberKind::Resource));

        let mut items = Vec::new();
        if self.way.is_empty() && self.begins_value() && self.cursor.lead.is_empty() {
            items.extend(start::skeleton(self.view.source(self.cursor.word.file)));
        }
        for word in record.keywords.iter().filter(|word| suits(word) && self.is_absent(word.name)) {
            let item = Item { docs: Some(Docs::Text(word.help.into())), ..Item::new(word.name, ItemKind::Keyword) };
            items.push(self.as_key(item, &Shape::of_keyword(word, member.as_deref(), self.view.schemas)));
        }
        items
    }

    /// What may follow `fn::`: the built-ins, then the providers' functions.
    fn functions(&self) -> Completions {
        let mut builtins = self.builtins(&Type::Any);
        builtins.retain(|item| fuzzy::matches(&self.cursor.typed, &item.label));

        let mut completions = self.tokens(TokenForm::ShortInvoke);
        completions.items.splice(0..0, builtins);
        completions
    }

    /// Those that make the asset or archive that is wanted come first.
    fn builtins(&self, wanted: &Type) -> Vec<Item> {
        let mut builtins = BUILTINS;
        builtins.sort_by_key(|(builtin, ..)| match wanted {
            Type::Asset => !builtin.makes_asset(),
            Type::Archive => !builtin.makes_archive(),
            _ => false,
        });

        let mut items = Vec::new();
        for (builtin, name, help) in builtins {
            let item = Item {
                docs: Some(Docs::Text(help.into())),
                is_deprecated: builtin == Builtin::StackReference,
                ..Item::new(name, ItemKind::Function)
            };
            items.push(self.as_key(item, &Shape::of_builtin(builtin)));
        }
        items
    }

    /// The properties of an object. While it has none, a plain value or a built-in may stand in its place.
    fn keys_of_value(&self, ty: &Type, expect: &Expect) -> Vec<Item> {
        let mut items = self.properties(ty);
        let is_inputs = self.way.last().and_then(|step| step.key()).is_some_and(holds_inputs);
        if !self.is_only_key() || is_inputs || self.walker.is_in_stack_file() {
            return items;
        }

        if self.begins_value() {
            items.extend(self.values(expect).items);
        }
        items.extend(self.builtins(ty));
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
        let mut items: Vec<Item> = properties.iter().map(|property| self.property(property)).collect();

        let required = &properties[..properties.partition_point(|property| property.is_required)];
        if required.len() > 1 && objects.len() == 1 && self.lacks_value && self.cursor.starts_line {
            items.insert(required.len(), self.all_of(required));
        }
        items
    }

    fn property(&self, property: &Arc<Property>) -> Item {
        let item = Item { text: self.scalar(&property.name), ..Item::of_property(property) };
        self.as_key(item, &Shape::of_type(&property.ty, self.view.schemas))
    }

    /// One item that writes several properties.
    fn all_of(&self, properties: &[&Arc<Property>]) -> Item {
        let names: Vec<&str> = properties.iter().map(|property| &*property.name).collect();
        let fields = properties.iter().map(|each| (each.name.clone(), Shape::of_type(&each.ty, self.view.schemas)));
        let item = Item {
            detail: "all that is required".into(),
            text: format!("{}: ", scalar::write(names[0], self.layout)),
            ..Item::new(names.join(", "), ItemKind::Outline)
        };
        self.as_outline(item, &Shape::Fields(fields.collect()))
    }

    fn stack_keys(&self) -> Vec<Item> {
        let mut items = self.declared_keys();
        items.extend(self.provider_settings());
        items.retain(|item| self.is_absent(&item.label));
        items.into_iter().map(|item| self.as_key(item, &Shape::Hole)).collect()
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

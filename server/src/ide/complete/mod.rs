//! Completion.

mod cursor;
mod reference;
pub(super) mod token;

use std::sync::Arc;

use self::cursor::{Cursor, STAND_IN};
use super::View;
use super::expect::{Expect, Walker};
use super::hover::Docs;
use crate::base::Span;
use crate::program::language::{self, BUILTINS, Record, Takes};
use crate::schema::{MemberKind, ObjectType, Property, Type};
use crate::syntax::{Layout, Node, Step, scalar};

#[derive(Default)]
pub struct Completions {
    /// What an item replaces.
    pub span: Span,
    /// The best first.
    pub items: Vec<Item>,
    /// The items were chosen for this text, and must be asked for again when it changes.
    pub chosen_for: Option<String>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum ItemKind {
    Keyword,
    Property,
    Value,
    Package,
    Resource,
    Function,
    Variable,
}

pub struct Item {
    pub label: String,
    pub kind: ItemKind,
    pub detail: String,
    pub text: String,
    /// For editors that take them. Later lines are indented from the cursor's line.
    pub snippet: Option<String>,
    pub docs: Option<Docs>,
    pub is_deprecated: bool,
}

impl Item {
    pub fn new(label: impl Into<String>, kind: ItemKind) -> Self {
        let label = label.into();
        Self {
            text: label.clone(),
            label,
            kind,
            detail: String::new(),
            snippet: None,
            docs: None,
            is_deprecated: false,
        }
    }

    pub fn of_property(property: &Arc<Property>) -> Self {
        let detail = format!("{}{}", property.ty, if property.is_required { ", required" } else { "" });
        Self {
            detail,
            docs: Some(Docs::Property(property.clone())),
            is_deprecated: property.deprecation.is_some(),
            ..Self::new(&*property.name, ItemKind::Property)
        }
    }
}

pub fn complete(view: &View, at: Span) -> Option<Completions> {
    if view.source(at.file).document.comments.iter().any(|comment| comment.start < at.start && at.start <= comment.end)
    {
        return None;
    }
    let walker = Walker::new(view, at);
    if !walker.is_in_stack_file()
        && let Some(open) = reference::open_reference(view, at)
    {
        let wanted = Cursor::new(view, open.start)
            .map(|cursor| walker.follow(&cursor.root, &cursor.root.steps_to(cursor.stand_in())));
        return reference::complete(view, &open, wanted.as_ref());
    }
    let cursor = Cursor::new(view, at)?;
    let steps = cursor.root.steps_to(cursor.stand_in());
    let (&last, above) = steps.split_last()?;
    let request = Completer {
        walker: &walker,
        cursor: &cursor,
        in_flow: last.is_flow(),
        holder: above.last().map_or(&cursor.root, |step| step.node()),
    };
    if last.key() == Some(STAND_IN) {
        // The colon that ends a key is typed much more often than one inside a key.
        let is_finished = cursor.typed.ends_with(':') && !cursor.typed.starts_with("fn:") && !walker.is_in_stack_file();
        return (!is_finished).then(|| request.keys(walker.follow(&cursor.root, above), above.last()));
    }
    last.node()
        .string()
        .filter(|text| &***text == STAND_IN)
        .map(|_| request.values(walker.follow(&cursor.root, &steps)))
}

pub(super) struct Completer<'a> {
    pub walker: &'a Walker<'a>,
    pub cursor: &'a Cursor,
    pub in_flow: bool,
    /// The mapping or list that the cursor's key or value is in.
    pub holder: &'a Node,
}

impl Completer<'_> {
    pub fn offer(&self, items: Vec<Item>) -> Completions {
        Completions { span: self.cursor.word, items, chosen_for: None }
    }

    /// The cursor may also begin the value of the entry or item above it.
    fn keys(&self, expect: Expect, owner: Option<&Step>) -> Completions {
        let is_alone = self.holder.entries().len() == 1;
        match &expect {
            Expect::Record(record, _) => self.offer(self.keywords(record, owner.is_none())),
            Expect::StackKeys => self.offer(self.stack_keys()),
            Expect::Value(_) if self.cursor.typed.starts_with("fn::") => {
                let mut completions = token::complete(self, MemberKind::Function, "fn::");
                let builtins = self.builtins().filter(|item| token::score(&self.cursor.typed, &item.label).is_some());
                completions.items.splice(0..0, builtins);
                completions
            }
            Expect::Value(ty) => {
                let mut items = self.properties(&self.walker.objects(ty, self.holder));
                let is_inputs = owner.and_then(|step| step.key()).is_some_and(|key| {
                    matches!(key, "properties" | "arguments") || language::short_invoke(key).is_some()
                });
                if is_alone && !is_inputs && !self.walker.is_in_stack_file() {
                    items.extend(self.values(expect.clone()).items.into_iter().filter(|_| self.cursor.starts_line));
                    items.extend(self.builtins());
                }
                self.offer(items)
            }
            _ if is_alone => self.values(expect),
            _ => Completions::default(),
        }
    }

    fn values(&self, expect: Expect) -> Completions {
        let value = |text: &str| Item::new(text, ItemKind::Value);
        self.offer(match expect {
            Expect::Token { kind } => return token::complete(self, kind, ""),
            Expect::OneOf(words) => words.iter().map(|word| value(word)).collect(),
            Expect::NameIn(object) => object.properties.iter().map(Item::of_property).collect(),
            Expect::Option(takes) => {
                let written = |item: Item| {
                    let label = format!("${{{}}}", crate::syntax::interpolation::Accessor::of(&item.label).after(""));
                    let text = self.scalar(&label);
                    let is_list = matches!(takes, Takes::Resources | Takes::Providers) && !self.cursor.is_quoted;
                    let text = if !is_list {
                        text
                    } else if self.cursor.starts_line {
                        format!("- {text}")
                    } else {
                        format!("[{}]", scalar::write(&label, Layout::Flow))
                    };
                    Item { text, label, ..item }
                };
                reference::resources(self.walker.view, self.cursor.word, takes)
                    .into_iter()
                    .flatten()
                    .map(written)
                    .collect()
            }
            Expect::Value(ty) => {
                let members = |ty: Type| match ty {
                    Type::Bool => vec![value("true"), value("false")],
                    Type::Enum(values) => {
                        let member = |(member, docs): &(serde_json::Value, Option<crate::base::Text>)| {
                            let (label, text) = member.as_str().map_or_else(
                                || (member.to_string(), member.to_string()),
                                |text| (text.to_owned(), self.scalar(text)),
                            );
                            Item { text, docs: docs.clone().map(Docs::Text), ..value(&label) }
                        };
                        values.values.iter().map(member).collect()
                    }
                    _ => Vec::new(),
                };
                ty.alternatives(self.walker.view.schemas).into_iter().flat_map(members).collect()
            }
            _ => Vec::new(),
        })
    }

    fn scalar(&self, text: &str) -> String {
        if self.cursor.is_quoted {
            text.to_owned()
        } else {
            scalar::write(text, if self.in_flow { Layout::Flow } else { Layout::Block })
        }
    }

    /// An item as a key: with its colon, and a space if a scalar follows.
    pub fn key(&self, item: Item, opens_block: bool) -> Item {
        let colon = match () {
            () if self.cursor.has_colon || self.cursor.is_quoted => "",
            () if opens_block && !self.in_flow => ":",
            () => ": ",
        };
        Item { text: format!("{}{colon}", item.text), ..item }
    }

    fn is_absent(&self, key: &str) -> bool {
        self.holder.entry(key).is_none()
    }

    fn keywords(&self, record: &'static Record, is_top: bool) -> Vec<Item> {
        let is_plugin = self.walker.view.project().program.is_none();
        let suits = |word: &&language::Keyword| match word.name {
            "configuration" => false,
            "components" | "namespace" | "version" if is_top => is_plugin,
            _ => true,
        };
        let item = |word: &language::Keyword| {
            let is_block = matches!(
                word.takes,
                Takes::Mapping
                    | Takes::LiteralStrings
                    | Takes::Resources
                    | Takes::Providers
                    | Takes::Aliases
                    | Takes::Timeouts
            );
            self.key(
                Item { docs: Some(Docs::Text(word.help.into())), ..Item::new(word.name, ItemKind::Keyword) },
                is_block,
            )
        };
        record.keywords.iter().filter(suits).filter(|word| self.is_absent(word.name)).map(item).collect()
    }

    fn builtins(&self) -> impl Iterator<Item = Item> {
        BUILTINS.iter().map(|&(builtin, name, help)| {
            let item = Item {
                docs: Some(Docs::Text(help.into())),
                is_deprecated: builtin == language::Builtin::StackReference,
                ..Item::new(name, ItemKind::Function)
            };
            self.key(item, builtin.pair().is_some() || builtin == language::Builtin::Invoke)
        })
    }

    fn properties(&self, objects: &[Arc<ObjectType>]) -> Vec<Item> {
        let mut properties: Vec<_> = objects
            .iter()
            .flat_map(|object| &object.properties)
            .filter(|property| self.is_absent(&property.name))
            .collect();
        properties.sort_by_key(|property| &property.name);
        properties.dedup_by_key(|property| property.name.clone());
        properties.sort_by_key(|property| (!property.is_required, property.deprecation.is_some()));
        let is_block =
            |ty: &Type| matches!(ty.resolve(self.walker.view.schemas), Type::List(_) | Type::Map(_) | Type::Object(_));
        properties.into_iter().map(|property| self.key(Item::of_property(property), is_block(&property.ty))).collect()
    }

    fn stack_keys(&self) -> Vec<Item> {
        let project = self.walker.view.project();
        let mut declared: Vec<_> = project
            .program
            .iter()
            .flat_map(|program| program.config_keys())
            .filter(|(key, _)| self.is_absent(&key.name))
            .collect();
        declared.sort_by_key(|(_, key)| key.has_default());
        let own = declared.into_iter().map(|(declaration, key)| {
            let name = key.stack_name.as_ref().unwrap_or(&declaration.name);
            let label = if name.contains(':') { name.to_string() } else { format!("{}:{name}", project.name) };
            Item {
                detail: key.declared.as_ref().map(ToString::to_string).unwrap_or_default(),
                docs: key.description.clone().map(Docs::Text),
                ..Item::new(label, ItemKind::Variable)
            }
        });
        let settings = self.walker.packages_in_use().into_iter().flat_map(|package| {
            let settings =
                self.walker.binding(&package).package().and_then(|schema| schema.config()).unwrap_or_default();
            let item = |setting: &Arc<Property>| Item {
                label: format!("{package}:{}", setting.name),
                text: format!("{package}:{}", setting.name),
                ..Item::of_property(setting)
            };
            settings.properties.iter().map(item).collect::<Vec<_>>()
        });
        own.chain(settings).filter(|item| self.is_absent(&item.label)).map(|item| self.key(item, false)).collect()
    }
}

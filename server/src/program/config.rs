//! Declarations of config keys and of components' inputs.

use super::lower::{Lowering, literal};
use super::{Area, Expr, Literal, LoadProblem, language};
use crate::base::{Span, Text};
use crate::syntax::{Entry, Node, ScalarValue};

#[derive(Default)]
pub struct ConfigKey {
    /// Declared under `config` in the project file, where the CLI checks it and supplies its default.
    pub in_project: bool,
    pub declared: Option<DeclaredType>,
    /// The name of a type that the runtime does not know. It matters only if no value is supplied.
    pub unknown_type: Option<Literal>,
    pub is_secret: bool,
    pub description: Option<Text>,
    /// The stack's key, where `name:` gives another.
    pub stack_name: Option<Text>,
    /// A default that the CLI supplies, as text and with no `${...}` evaluated.
    pub supplied: Option<Node>,
    /// A default that the runtime evaluates.
    pub default: Option<Expr>,
    /// Something is wrong with it that has been reported.
    pub is_faulty: bool,
}

#[derive(Clone, Debug, PartialEq)]
pub enum DeclaredType {
    String,
    Integer,
    Number,
    Boolean,
    Object,
    List(Option<Box<DeclaredType>>),
}

impl ConfigKey {
    pub fn has_default(&self) -> bool {
        self.supplied.is_some() || self.default.is_some()
    }
}

impl DeclaredType {
    /// Reads `type` and `items`, in the spellings of both the CLI and the runtime.
    fn read(declaration: &Node) -> Option<Self> {
        let field = |name: &str| declaration.entries().iter().find(|entry| entry.name().eq_ignore_ascii_case(name));
        match &**field("type")?.value.string()? {
            "array" => Some(Self::List(field("items").and_then(|items| Self::read(&items.value)).map(Box::new))),
            name => Self::named(&name.to_ascii_lowercase(), 0),
        }
    }

    fn named(name: &str, depth: usize) -> Option<Self> {
        Some(match name.trim() {
            "string" => Self::String,
            "integer" | "int" => Self::Integer,
            "number" => Self::Number,
            "boolean" | "bool" => Self::Boolean,
            "object" => Self::Object,
            list => {
                let item =
                    list.strip_prefix("list<")?.strip_suffix('>').filter(|_| depth < crate::base::limits::NESTING)?;
                Self::List(Some(Box::new(Self::named(item, depth + 1)?)))
            }
        })
    }

    /// The part of `value` that the CLI would refuse. It judges scalars by their text.
    pub fn misfit<'a>(&self, value: &'a Node) -> Option<&'a Node> {
        if super::is_secure(value) || matches!(value.kind, crate::syntax::NodeKind::Broken) {
            return None;
        }
        let scalar = value.scalar();
        let fits = match self {
            Self::String => scalar.is_some(),
            Self::Boolean => scalar.is_some_and(|scalar| {
                matches!(scalar.value, ScalarValue::Bool(_)) || matches!(&*scalar.text, "true" | "false")
            }),
            Self::Integer | Self::Number => scalar.is_some_and(|scalar| match scalar.value {
                ScalarValue::Integer(_) => true,
                ScalarValue::Float(number) => *self == Self::Number || number.fract() == 0.0,
                _ if *self == Self::Number => scalar.text.parse::<f64>().is_ok(),
                _ => scalar.text.parse::<i64>().is_ok(),
            }),
            Self::Object => value.mapping().is_some() || holds_json(value, '{'),
            Self::List(item) => match &value.kind {
                crate::syntax::NodeKind::List { items, .. } => {
                    return items.iter().find_map(|each| item.as_ref()?.misfit(each));
                }
                _ => holds_json(value, '['),
            },
        };
        (!fits).then_some(value)
    }
}

fn holds_json(value: &Node, opener: char) -> bool {
    value.string().is_some_and(|text| {
        text.trim_start().starts_with(opener) && serde_json::from_str::<serde::de::IgnoredAny>(text).is_ok()
    })
}

impl std::fmt::Display for DeclaredType {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        match self {
            Self::String => f.write_str("string"),
            Self::Integer => f.write_str("integer"),
            Self::Number => f.write_str("number"),
            Self::Boolean => f.write_str("boolean"),
            Self::Object => f.write_str("object"),
            Self::List(None) => f.write_str("array"),
            Self::List(Some(item)) => write!(f, "array of {item}"),
        }
    }
}

impl Lowering<'_> {
    /// A key under `config` in the project file. Its shape has been validated already.
    pub fn project_config_key(&mut self, entry: &Entry) -> ConfigKey {
        let body = &entry.value;
        let supplied = if body.mapping().is_some() { body.get("default").or(body.get("value")) } else { Some(body) };
        let key = ConfigKey {
            in_project: true,
            declared: DeclaredType::read(body),
            is_secret: body.get("secret").and_then(Node::boolean) == Some(true),
            description: body.get_string("description").cloned(),
            supplied: supplied.filter(|node| !node.is_null()).cloned(),
            is_faulty: body.mapping().is_some_and(|mapping| mapping.damaged),
            ..ConfigKey::default()
        };
        let is_foreign = super::config_name(entry.name(), &self.project).contains(':');
        let mut refuse = |span: Span, subject: &str, expected| {
            self.problems.push(LoadProblem::Shape {
                span,
                area: Area::Project,
                subject: format!("`{subject}`"),
                expected,
            });
        };
        if let Some(field) = body.entry("type").or(body.entry("items")).or(body.entry("default")).filter(|_| is_foreign)
        {
            refuse(field.key.span, entry.name(), "given only a `value`, since it is not in the project's namespace");
        } else if is_foreign && supplied.is_none() && !key.is_faulty {
            refuse(entry.key.span, entry.name(), "given a `value`, since it is not in the project's namespace");
        } else if let (Some(_), Some(value)) = (body.entry("default"), body.entry("value")) {
            refuse(value.key.span, entry.name(), "given either `default` or `value`, not both");
        } else if let (Some(declared), Some(default)) = (&key.declared, &key.supplied)
            && let Some(misfit) = declared.misfit(default)
        {
            refuse(misfit.span, entry.name(), "given a default that fits its `type`");
        }
        key
    }

    /// A key that only the runtime reads, or a component's input.
    pub fn runtime_config_key(&mut self, entry: &Entry, is_input: bool) -> ConfigKey {
        let mut key = ConfigKey { declared: DeclaredType::read(&entry.value), ..ConfigKey::default() };
        let problems = self.problems.len();
        let entries = self.usable_entries(&entry.value);
        for (word, field) in self.fields(entries, &language::CONFIG_KEY) {
            match word.name {
                "type" => {
                    let name = self.literal_string(field, Area::Structure);
                    let is_known = |name: &Literal| match is_input {
                        true => {
                            matches!(&*name.text, "string" | "integer" | "boolean")
                                || matches!(key.declared, Some(DeclaredType::List(Some(_))) if &*name.text == "array")
                        }
                        false => key.declared.is_some() && &*name.text != "array",
                    };
                    key.unknown_type = name.filter(|name| !is_known(name));
                }
                "default" => key.default = Some(self.expr(&field.value)),
                "secret" => key.is_secret = self.literal_bool(field, Area::Structure) == Some(true),
                "name" => key.stack_name = self.literal_string(field, Area::Structure).map(|name| name.text),
                "description" => key.description = field.value.string().cloned(),
                _ => {}
            }
        }
        key.is_faulty = self.problems.len() > problems || entry.value.mapping().is_some_and(|mapping| mapping.damaged);
        if is_input && let Some(name) = key.unknown_type.take() {
            let expected = "`string`, `integer`, `boolean`, or `array` with `items`";
            self.problems.push(LoadProblem::Shape {
                span: name.span,
                area: Area::Structure,
                subject: "an input's type".into(),
                expected,
            });
        } else if is_input && key.declared.is_none() && !key.is_faulty {
            let subject = format!("input `{}`", entry.name());
            self.problems.push(LoadProblem::Shape {
                span: literal(&entry.key).span,
                area: Area::Structure,
                subject,
                expected: "a mapping with a `type`",
            });
        }
        key
    }
}

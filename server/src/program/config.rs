//! Config keys and components' inputs, and the types that they declare.

use std::fmt;

use serde::de::IgnoredAny;

use super::{Expr, Literal, is_secure};
use crate::base::{Text, limits};
use crate::syntax::{Node, NodeKind, Scalar, ScalarValue};

#[derive(Default)]
pub struct ConfigKey {
    /// Declared under `config` in the project file, where the CLI checks it and supplies its default.
    pub in_project: bool,
    pub form: KeyForm,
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

/// How a key is written.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum KeyForm {
    /// `NAME: VALUE`
    Short,
    WithDefault,
    WithValue,
    #[default]
    Bare,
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
    pub(super) fn read(declaration: &Node) -> Option<Self> {
        let name = declaration.entry_in_any_case("type")?.value.string()?;
        if &**name == "array" {
            let item = declaration.entry_in_any_case("items").and_then(|items| Self::read(&items.value));
            return Some(Self::List(item.map(Box::new)));
        }
        Self::named(&name.to_ascii_lowercase(), 0)
    }

    fn named(name: &str, depth: usize) -> Option<Self> {
        match name.trim() {
            "string" => Some(Self::String),
            "integer" | "int" => Some(Self::Integer),
            "number" => Some(Self::Number),
            "boolean" | "bool" => Some(Self::Boolean),
            "object" => Some(Self::Object),
            _ if depth >= limits::NESTING => None,
            list => {
                let item_name = list.strip_prefix("list<")?.strip_suffix('>')?;
                let item = Self::named(item_name, depth + 1)?;
                Some(Self::List(Some(Box::new(item))))
            }
        }
    }

    /// Whether it is a string, or a list whose innermost items are.
    pub fn holds_strings(&self) -> bool {
        match self {
            Self::List(Some(item)) => item.holds_strings(),
            _ => *self == Self::String,
        }
    }

    /// The part of a stack's value that the CLI would refuse. It keeps a whole scalar as text.
    pub fn stored_misfit<'a>(&self, value: &'a Node) -> Option<&'a Node> {
        if *self == Self::String && value.scalar().is_some() { None } else { self.misfit(value) }
    }

    /// The part of a default, or of an item, that the CLI would refuse. What is encrypted is text.
    pub fn misfit<'a>(&self, value: &'a Node) -> Option<&'a Node> {
        let fits = match (self, &value.kind) {
            (_, NodeKind::Broken) => true,
            (Self::List(item_type), NodeKind::List { items, .. }) => {
                let item_type = item_type.as_ref()?;
                return items.iter().find_map(|item| item_type.misfit(item));
            }
            (Self::List(_), _) => false,
            (Self::Object, _) => value.mapping().is_some() && !is_secure(value),
            (Self::String, NodeKind::Scalar(scalar)) => {
                matches!(scalar.value, ScalarValue::String | ScalarValue::Timestamp)
            }
            (Self::Boolean, NodeKind::Scalar(scalar)) => reads_as_boolean(scalar),
            (Self::Integer, NodeKind::Scalar(scalar)) => reads_as_integer(scalar),
            (Self::Number, NodeKind::Scalar(scalar)) => reads_as_number(scalar),
            _ => is_secure(value),
        };
        if fits { None } else { Some(value) }
    }

    /// The part of a value that nobody could mean as this type, for a key that the CLI does not check.
    pub fn unchecked_misfit<'a>(&self, value: &'a Node) -> Option<&'a Node> {
        match (self, &value.kind) {
            _ if is_secure(value) => None,
            (Self::String, NodeKind::Scalar(_)) => None,
            (Self::Object, _) if holds_json(value, '{') => None,
            (Self::List(_), _) if holds_json(value, '[') => None,
            (Self::List(Some(item_type)), NodeKind::List { items, .. }) => {
                items.iter().find_map(|item| item_type.unchecked_misfit(item))
            }
            _ => self.misfit(value),
        }
    }
}

impl fmt::Display for DeclaredType {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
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

fn reads_as_boolean(scalar: &Scalar) -> bool {
    matches!(scalar.value, ScalarValue::Bool(_)) || matches!(&*scalar.text, "true" | "false")
}

fn reads_as_integer(scalar: &Scalar) -> bool {
    match scalar.value {
        ScalarValue::Integer(_) => true,
        ScalarValue::Float(number) => number.fract() == 0.0,
        _ => scalar.text.parse::<i64>().is_ok(),
    }
}

fn reads_as_number(scalar: &Scalar) -> bool {
    matches!(scalar.value, ScalarValue::Integer(_) | ScalarValue::Float(_)) || scalar.text.parse::<f64>().is_ok()
}

fn holds_json(value: &Node, opener: char) -> bool {
    let Some(text) = value.string() else { return false };
    text.trim_start().starts_with(opener) && serde_json::from_str::<IgnoredAny>(text).is_ok()
}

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
    pub(super) fn read(declaration: &Node) -> Option<Self> {
        let field = |name: &str| declaration.entries().iter().find(|entry| entry.name().eq_ignore_ascii_case(name));

        let name = field("type")?.value.string()?;
        if &**name == "array" {
            let item = field("items").and_then(|items| Self::read(&items.value));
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

    /// The part of `value` that the CLI would refuse. It judges scalars by their text.
    pub fn misfit<'a>(&self, value: &'a Node) -> Option<&'a Node> {
        if is_secure(value) || matches!(value.kind, NodeKind::Broken) {
            return None;
        }
        if let Self::List(item_type) = self
            && let NodeKind::List { items, .. } = &value.kind
        {
            let item_type = item_type.as_ref()?;
            return items.iter().find_map(|item| item_type.misfit(item));
        }

        let fits = match self {
            Self::String => value.scalar().is_some(),
            Self::Boolean => value.scalar().is_some_and(reads_as_boolean),
            Self::Integer => value.scalar().is_some_and(reads_as_integer),
            Self::Number => value.scalar().is_some_and(reads_as_number),
            Self::Object => value.mapping().is_some() || holds_json(value, '{'),
            Self::List(_) => holds_json(value, '['),
        };
        if fits { None } else { Some(value) }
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

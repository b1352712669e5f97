//! Config as the program sees it: the CLI turns a value into text, and the runtime guesses a type from that.

use std::sync::Arc;

use super::evaluator::Evaluator;
use super::{Derivation, Extent, Secrecy, Supplier, Value, ValueKind, go};
use crate::base::{Span, Text};
use crate::program::{ConfigKey, Declaration, DeclaredType, is_secure};
use crate::schema::Type;
use crate::syntax::{Node, NodeKind, ScalarValue, scalar};

/// Turns an unquoted date into the text that the program gets.
pub(super) type PrintDate = fn(&str) -> Option<String>;

impl Evaluator<'_> {
    pub fn config(&mut self, declaration: &Declaration, key: &ConfigKey) -> Value {
        // Evaluated even when it is not used, since its faults are faults in any other stack.
        let default = key.default.as_ref().map(|default| self.expr(default));
        let marked = if key.is_secret { Secrecy::Secret } else { Secrecy::Public };
        if self.template.component.is_some() {
            return self.input(declaration, key, default).with_secrecy(marked);
        }

        // The engine does not mark a plain value that is supplied for a secret key.
        let unmarked = marked.min(Secrecy::Withheld);
        if let Some(value) = self.supplied(&declaration.name, declaration.key) {
            let secrecy = if value.is_unknown() { marked } else { unmarked };
            return value.with_secrecy(secrecy);
        }
        if let Some(value) = self.read_under_other_name(declaration, key) {
            return as_declared(value, key).with_secrecy(marked);
        }
        if self.inputs.scenario.is_of_any_stack || self.stack().is_some_and(|stack| stack.is_open()) {
            return unset(declaration, key).with_secrecy(marked);
        }
        if let Some(node) = &key.supplied {
            return self.stored(node, &declaration.name, Extent::Complete, json_date).with_secrecy(unmarked);
        }

        let is_own = default.as_ref().is_none_or(|default| default.derivation == Derivation::Literal);
        let mut value = default.map_or_else(|| unset(declaration, key), |default| as_declared(default, key));
        if is_own {
            value.derivation = Derivation::Config(declaration.name.clone());
        }
        value.with_secrecy(marked)
    }

    /// The runtime reads such a key by its declared type, and guesses nothing.
    fn read_under_other_name(&mut self, declaration: &Declaration, key: &ConfigKey) -> Option<Value> {
        let name = key.stack_name.as_ref()?;
        let mut value = self.supplied(name, declaration.key)?;
        let is_string = match &key.declared {
            Some(declared) => *declared == DeclaredType::String,
            None => key.default.as_ref().is_some_and(|default| default.string().is_some()),
        };

        let text = match self.inputs.scenario.setting(name) {
            Some(text) => Some(text.to_owned()),
            None => cli_text(&self.stack()?.get(name)?.value, scalar::timestamp),
        };
        match (text, &key.declared) {
            (Some(text), _) if is_string => value.kind = ValueKind::String(text.into()),
            (Some(text), Some(DeclaredType::Boolean)) => {
                value.kind = go::parse_bool(&text).map_or(value.kind, ValueKind::Bool);
            }
            _ => {}
        }
        Some(value)
    }

    /// The value that the command line or the stack gives a key.
    pub fn supplied(&mut self, name: &Text, span: Span) -> Option<Value> {
        if self.template.component.is_some() {
            return None;
        }
        self.stack_setting(name, span)
    }

    /// As [`Self::supplied`], in a component too.
    pub fn stack_setting(&mut self, name: &Text, span: Span) -> Option<Value> {
        if let Some(text) = self.inputs.scenario.setting(name) {
            return Some(self.withhold_if_flagged(retyped(text, span, &Derivation::Config(name.clone()))));
        }

        let stack = self.stack()?;
        // An environment may merge more fields into any object.
        let extent = if stack.has_environment { Extent::Open } else { Extent::Complete };
        let value = self.stored(&stack.get(name)?.value, name, extent, scalar::timestamp);
        Some(self.admit(value))
    }

    fn stored(&self, node: &Node, name: &Text, extent: Extent, print_date: PrintDate) -> Value {
        let derivation = Derivation::Config(name.clone());
        if let Some(text) = cli_text(node, print_date) {
            return self.withhold_if_flagged(retyped(&text, node.span, &derivation));
        }

        let leaf = |node: &Node| {
            if is_secure(node) {
                let ciphertext = node.get_string("secure")?.clone();
                let encrypted =
                    Value::unknown(Type::Any, Supplier::EncryptedConfig { key: name.clone(), ciphertext }, node.span);
                return Some(encrypted.with_secrecy(Secrecy::Secret));
            }
            if matches!(node.kind, NodeKind::Broken) && self.stack().is_some_and(|stack| stack.environment.is_some()) {
                return Some(Value::unknown(Type::Any, Supplier::Config(name.clone()), node.span));
            }
            let scalar = node.scalar()?;
            let mut value = Value::from_node(node, &derivation, &|_| None);
            if scalar.value == ScalarValue::Timestamp {
                value.kind = ValueKind::String(print_date(&scalar.text)?.into());
            }
            Some(self.withhold_if_flagged(value))
        };
        let value = Value::from_node(node, &derivation, &leaf);
        let value = if extent == Extent::Open { opened(&value) } else { value };
        value.with_inner_secrets()
    }
}

/// A value that the runtime reads for a key by itself. Only so does it ever hold an integer.
pub(super) fn as_declared(value: Value, key: &ConfigKey) -> Value {
    if key.declared == Some(DeclaredType::Integer) { value.into_go_integer() } else { value }
}

/// A key whose value cannot be seen. A supplied string may turn into anything.
fn unset(declaration: &Declaration, key: &ConfigKey) -> Value {
    let ty = match &key.declared {
        None | Some(DeclaredType::String) => Type::Any,
        Some(declared) => schema_type(declared),
    };
    Value::unknown(ty, Supplier::Config(declaration.name.clone()), declaration.key)
}

fn opened(value: &Value) -> Value {
    let ValueKind::Object(_) = value.kind else { return value.clone() };
    let mut value = value.clone().map_children(opened);
    value.kind = ValueKind::object(value.fields().to_vec(), Extent::Open);
    value
}

pub fn schema_type(declared: &DeclaredType) -> Type {
    match declared {
        DeclaredType::String => Type::String,
        DeclaredType::Integer => Type::Integer,
        DeclaredType::Number => Type::Number,
        DeclaredType::Boolean => Type::Bool,
        DeclaredType::Object => Type::Map(Arc::default()),
        DeclaredType::List(item) => Type::list_of(item.as_deref().map_or(Type::Any, schema_type)),
    }
}

/// The text that the CLI keeps for a scalar.
pub(super) fn cli_text(node: &Node, print_date: PrintDate) -> Option<String> {
    let scalar = node.scalar()?;
    Some(match scalar.value {
        ScalarValue::Null => String::new(),
        ScalarValue::Bool(value) => value.to_string(),
        ScalarValue::Integer(value) => value.to_string(),
        ScalarValue::Float(value) => {
            go::json_number(value).map_or_else(|| go::float(value), |json| go::marshalled(&json))
        }
        ScalarValue::Timestamp => print_date(&scalar.text)?,
        ScalarValue::String => scalar.text.to_string(),
    })
}

/// A date as Go writes it in JSON, which is how the CLI passes on one from the project file.
pub(super) fn json_date(written: &str) -> Option<String> {
    let printed = scalar::timestamp(written)?;
    let [date, time, offset, _] = printed.split(' ').collect::<Vec<_>>()[..] else { return None };
    let (hours, minutes) = offset.split_at_checked(3)?;
    Some(if offset == "+0000" { format!("{date}T{time}Z") } else { format!("{date}T{time}{hours}:{minutes}") })
}

/// Whether the runtime would make something else of this string, as a whole config value.
pub fn is_retyped(text: &str) -> bool {
    retyped(text, Span::default(), &Derivation::Literal).string().is_none_or(|seen| **seen != *text)
}

fn retyped(text: &str, span: Span, derivation: &Derivation) -> Value {
    let kind = if text.len() > 1 && text.starts_with('0') && !text.starts_with("0.") {
        ValueKind::String(text.into())
    } else if let Ok(integer) = text.parse::<i64>() {
        ValueKind::Number(integer as f64)
    } else if let Some(boolean) = go::parse_bool(text) {
        ValueKind::Bool(boolean)
    } else if let Some(number) = go::parse_float(text) {
        ValueKind::Number(number)
    } else if let Ok(json) = serde_json::from_str(text) {
        return Value::from_json(&json, span, derivation);
    } else {
        ValueKind::String(text.into())
    };
    Value::new(kind, span, derivation.clone())
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn a_stored_scalar_is_converted_twice() {
        let rows = [
            ("1.20", json!(1.2)),
            ("\"1.20\"", json!(1.2)),
            ("0123", json!(83)),
            ("0189", json!(189)),
            ("\"0123\"", json!("0123")),
            ("\"t\"", json!(true)),
            ("F", json!(false)),
            ("\"1_000\"", json!(1000)),
            ("\"1__0\"", json!("1__0")),
            ("yes", json!("yes")),
            ("\"1234e56\"", json!(1.234e59)),
            ("\"1234e567\"", json!("1234e567")),
            ("2024-01-02", json!("2024-01-02 00:00:00 +0000 UTC")),
            ("'{\"a\":1}'", json!({"a": 1})),
            ("\"null\"", json!(null)),
        ];
        for (written, seen) in rows {
            let node = crate::syntax::parse(written, Default::default(), None).root.unwrap();
            assert_eq!(
                retyped(&cli_text(&node, scalar::timestamp).unwrap(), node.span, &Derivation::Literal)
                    .reveal()
                    .unwrap(),
                seen,
                "{written}"
            );
        }
    }
}

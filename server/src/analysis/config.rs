//! Config as the program sees it: the CLI turns a value into text, and the runtime guesses a type from that.

use std::sync::Arc;

use super::evaluator::Evaluator;
use super::{Derivation, FieldValue, Secrecy, Value, ValueKind, go};
use crate::base::{Span, Text};
use crate::program::{ConfigKey, Declaration, DeclaredType, is_secure};
use crate::schema::Type;
use crate::syntax::{Node, ScalarValue, scalar};

impl Evaluator<'_> {
    pub fn config(&mut self, declaration: &Declaration, key: &ConfigKey) -> Value {
        let name = &declaration.name;
        // Evaluated even when it is not used, since its faults are faults in any other stack.
        let default = key.default.as_ref().map(|default| self.expr(default));
        let marked = if key.is_secret { Secrecy::Secret } else { Secrecy::Public };
        if self.template.component.is_some() {
            let given = self.caller.map(|caller| caller.inputs);
            let value =
                match given.map(|inputs| (inputs.get(name).filter(|value| !value.is_null()), inputs.is_unknown())) {
                    Some((Some(value), _)) => Some(value.clone()),
                    Some((None, false)) => default,
                    _ => None,
                };
            let ty = key.declared.as_ref().map_or(Type::Any, schema_type);
            return value
                .unwrap_or_else(|| Value::unknown(ty, format!("input {name}"), declaration.key))
                .with_secrecy(marked);
        }
        if let Some(value) = declaration.stack_keys().find_map(|name| self.supplied(name, declaration.key)) {
            // The engine does not mark a plain value for a secret key.
            return value.with_secrecy(marked.min(Secrecy::Withheld));
        }
        let is_open = self.stack.is_some_and(|stack| stack.is_open());
        match (&key.supplied, default) {
            (Some(node), _) if !is_open => self.stored(node, name, false).with_secrecy(marked.min(Secrecy::Withheld)),
            (None, Some(mut value)) if !is_open => {
                if value.derivation == Derivation::Literal {
                    value.derivation = Derivation::Config(name.clone());
                }
                value.with_secrecy(marked)
            }
            _ => {
                // A supplied string may turn into anything.
                let ty = key
                    .declared
                    .as_ref()
                    .filter(|declared| **declared != DeclaredType::String)
                    .map_or(Type::Any, schema_type);
                let mut value = Value::unknown(ty, format!("config {name}"), declaration.key).with_secrecy(marked);
                if !is_open {
                    value.derivation = Derivation::Config(name.clone());
                }
                value
            }
        }
    }

    /// The value that the command line or the stack gives a key.
    pub fn supplied(&mut self, name: &Text, span: Span) -> Option<Value> {
        if self.template.component.is_some() {
            return None;
        }
        if let Some((_, text)) = self.inputs.scenario.config.iter().rfind(|(key, _)| key == name) {
            return Some(self.withhold_if_flagged(retyped(text, span, &Derivation::Config(name.clone()))));
        }
        let stack = self.stack?;
        let value = self.stored(&stack.get(name)?.value, name, stack.has_environment);
        Some(self.admit(value))
    }

    /// With `is_open`, an environment may merge more fields into any object.
    fn stored(&self, node: &Node, name: &Text, is_open: bool) -> Value {
        let source = Derivation::Config(name.clone());
        if let Some(text) = cli_text(node) {
            return self.withhold_if_flagged(retyped(&text, node.span, &source));
        }
        let special = |node: &Node| {
            if is_secure(node) {
                return Some(
                    Value::unknown(Type::Any, format!("config {name}, which is encrypted"), node.span)
                        .with_secrecy(Secrecy::Secret),
                );
            }
            node.scalar().map(|_| self.withhold_if_flagged(Value::from_node(node, &source, &|_| None)))
        };
        let value = Value::from_node(node, &source, &special);
        let value = if is_open { opened(value) } else { value };
        // One encrypted leaf makes the whole key secret.
        let secrecy = value.summary().secrecy;
        if secrecy == Secrecy::Secret { value.with_secrecy(secrecy) } else { value }
    }
}

fn opened(mut value: Value) -> Value {
    if matches!(value.kind, ValueKind::Object(_)) {
        let fields =
            value.fields().iter().map(|field| FieldValue { value: opened(field.value.clone()), ..field.clone() });
        value.kind = ValueKind::object(fields.collect(), true);
    }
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
fn cli_text(node: &Node) -> Option<String> {
    let scalar = node.scalar()?;
    Some(match scalar.value {
        ScalarValue::Null => String::new(),
        ScalarValue::Bool(value) => value.to_string(),
        ScalarValue::Integer(value) => value.to_string(),
        ScalarValue::Float(value) => go::float(value),
        ScalarValue::Timestamp => scalar::timestamp(&scalar.text)?,
        ScalarValue::String => scalar.text.to_string(),
    })
}

fn retyped(text: &str, span: Span, source: &Derivation) -> Value {
    let kind = if text.len() > 1 && text.starts_with('0') && !text.starts_with("0.") {
        ValueKind::String(text.into())
    } else if let Ok(integer) = text.parse::<i64>() {
        ValueKind::Number(integer as f64)
    } else if let Some(boolean) = go::parse_bool(text) {
        ValueKind::Bool(boolean)
    } else if let Some(number) = go::parse_float(text) {
        ValueKind::Number(number)
    } else if let Ok(json) = serde_json::from_str(text) {
        return Value::from_json(&json, span, source);
    } else {
        ValueKind::String(text.into())
    };
    Value::new(kind, span, source.clone())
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
                retyped(&cli_text(&node).unwrap(), node.span, &Derivation::Literal).reveal().unwrap(),
                seen,
                "{written}"
            );
        }
    }
}

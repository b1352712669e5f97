//! A component's inputs. The runtime reads one that the caller does not give as it would a config key of the project.

use std::sync::Arc;

use crate::analysis::config::{PrintDate, as_declared, cli_text, json_date, schema_type};
use crate::analysis::evaluator::Evaluator;
use crate::analysis::{
    Derivation, Fact, FieldValue, Fit, Handle, Handover, Secrecy, SinkKind, Supplier, Value, ValueKind, go,
};
use crate::base::{Span, Text};
use crate::program::{ConfigKey, Declaration, DeclaredType, Stack, Template, is_secure};
use crate::schema::Type;
use crate::syntax::{Node, NodeKind, ScalarValue, scalar};

impl<'a> Evaluator<'a> {
    /// What the caller gives, else what config sets, else the default.
    pub fn input(&mut self, input: &Declaration, key: &ConfigKey, default: Option<Value>) -> Value {
        let Some(caller) = self.caller else { return unknown(input, key) };
        if caller.inputs.is_unknown() {
            return unknown(input, key);
        }

        if let Some(given) = given_field(caller.inputs, input) {
            // That fault has been noted at the caller, and must not draw more inside.
            if caller.misfits.contains(&input.name) {
                return unknown(input, key);
            }
            return hand_over(given, caller.handle, input.key, &input_type(key));
        }
        let configured =
            self.configured(input, key).map(|value| value.with_secrecy(self.secrecy_in_program(input, key)));
        configured.or(default).map_or_else(|| unknown(input, key), |value| as_declared(value, key))
    }

    /// Whether some stack may set an input that the caller leaves out.
    pub(super) fn stacks_may_set_inputs(&self, component: &Template, given: &Value) -> bool {
        let stacks = &self.inputs.project.stacks;
        let mut left_out = component.config_keys().filter(|(input, _)| given_field(given, input).is_none());
        left_out.any(|(input, key)| stacks.iter().any(|stack| may_set(stack, input, key)))
    }

    /// Takes back the lack of the required inputs that config sets. The engine checks only `properties` that are written.
    pub(super) fn excuse_configured_inputs(&mut self, component: &Template, user: &Handle, given: &Value) {
        let resource = self.template.declarations[user.declaration].resource();
        let has_properties = resource.is_some_and(|resource| resource.properties.is_some());

        let mut excused = Vec::new();
        for (input, key) in component.config_keys() {
            let is_refused = has_properties && given.field(&input.name).is_none();
            if !is_refused && self.may_be_configured(input, key) {
                excused.push(&input.name);
            }
        }

        let Some(sink) = self.sinks.iter_mut().rfind(|sink| matches!(sink.kind, SinkKind::Resource)) else { return };
        for part in &mut sink.parts {
            if matches!(part.fit, Fit::Blank) && part.name().is_some_and(|name| excused.contains(&name)) {
                part.fit = Fit::Fits;
            }
        }
        let whole = &mut sink.parts[0];
        let Fit::Lacks(lacking) = &mut whole.fit else { return };
        lacking.retain(|property| !excused.contains(&&property.name));
        if lacking.is_empty() {
            whole.fit = Fit::Fits;
        }
    }

    fn may_be_configured(&self, input: &Declaration, key: &ConfigKey) -> bool {
        // The runtime's reader of config does not know the type `array`.
        if matches!(key.declared, Some(DeclaredType::List(_))) {
            return false;
        }

        let name = setting_name(input, key);
        self.inputs.scenario.setting(name).is_some()
            || self.written_setting(name).is_some()
            || self.stack().is_some_and(Stack::is_open)
            || !self.is_run_by_program()
    }

    fn configured(&mut self, input: &Declaration, key: &ConfigKey) -> Option<Value> {
        let name = setting_name(input, key);
        let (text, span) = match self.inputs.scenario.setting(name) {
            Some(text) => (text.to_owned(), input.key),
            None => {
                let (node, print_date) = self.written_setting(name)?;
                let Some(text) = cli_text(node, print_date) else {
                    return Some(self.set_by_no_scalar(input, key, node));
                };
                (text, node.span)
            }
        };

        let Some(kind) = cast(&text, key.declared.as_ref()?) else {
            self.note_misconfigured(key, span);
            return Some(unknown(input, key));
        };
        Some(self.admit(Value::new(kind, span, Derivation::Config(name.clone()))))
    }

    /// The runtime gets a list or an object as JSON text, which will do only for a string.
    fn set_by_no_scalar(&mut self, input: &Declaration, key: &ConfigKey, node: &Node) -> Value {
        if matches!(node.kind, NodeKind::List { .. } | NodeKind::Map(_)) && !is_secure(node) {
            self.note_misconfigured(key, node.span);
        }
        let secrecy = self.stack_setting(setting_name(input, key), node.span).map(|value| value.summary().secrecy);
        unknown(input, key).with_secrecy(secrecy.unwrap_or_default())
    }

    fn note_misconfigured(&mut self, key: &ConfigKey, span: Span) {
        if matches!(key.declared, Some(DeclaredType::Integer | DeclaredType::Boolean)) {
            self.facts.push(Fact::InputMisconfigured(span));
        }
    }

    /// The engine does not mark a plain value for a key that the program declares secret, but it must not be shown.
    fn secrecy_in_program(&self, input: &Declaration, key: &ConfigKey) -> Secrecy {
        let declared = self.key_of_program(setting_name(input, key));
        if declared.is_some_and(|declared| declared.is_secret) { Secrecy::Withheld } else { Secrecy::Public }
    }

    fn key_of_program(&self, name: &str) -> Option<&'a ConfigKey> {
        self.inputs.project.program.as_ref()?.declaration(name)?.config()
    }

    /// The stack's value, else the project file's.
    fn written_setting(&self, name: &Text) -> Option<(&'a Node, PrintDate)> {
        if let Some(entry) = self.stack().and_then(|stack| stack.get(name)) {
            return Some((&entry.value, scalar::timestamp));
        }
        Some((self.key_of_program(name)?.supplied.as_ref()?, json_date))
    }
}

fn given_field<'v>(given: &'v Value, input: &Declaration) -> Option<&'v FieldValue> {
    given.field(&input.name).filter(|field| !field.value.is_null())
}

fn setting_name<'k>(input: &'k Declaration, key: &'k ConfigKey) -> &'k Text {
    key.stack_name.as_ref().unwrap_or(&input.name)
}

fn may_set(stack: &Stack, input: &Declaration, key: &ConfigKey) -> bool {
    stack.get(setting_name(input, key)).is_some() || (stack.is_open() && !key.has_default())
}

fn input_type(key: &ConfigKey) -> Type {
    key.declared.as_ref().map_or(Type::Any, schema_type)
}

fn unknown(input: &Declaration, key: &ConfigKey) -> Value {
    Value::unknown(input_type(key), Supplier::Input(input.name.clone()), input.key)
}

fn hand_over(given: &FieldValue, user: &Handle, input: Span, ty: &Type) -> Value {
    let handover = Handover {
        user: user.key.clone(),
        given: given.value.span,
        site: given.value.site(Some(given.key)),
        input,
        refuses_text: matches!(ty, Type::Integer | Type::Number | Type::Bool),
        before: given.value.handover().filter(|before| before.leads_into(user)).cloned(),
    };
    given.value.clone().with_handover(Arc::new(handover))
}

fn cast(text: &str, declared: &DeclaredType) -> Option<ValueKind> {
    match declared {
        DeclaredType::String => Some(ValueKind::String(text.into())),
        DeclaredType::Boolean => go::parse_bool(text).map(ValueKind::Bool),
        // Go's prefixes for a base are those of YAML.
        DeclaredType::Integer => match scalar::resolve(text) {
            ScalarValue::Integer(integer) => Some(ValueKind::Number(integer as f64)),
            _ => None,
        },
        _ => None,
    }
}

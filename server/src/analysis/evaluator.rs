//! Evaluates declarations in order, and the expressions in them.

use std::sync::Arc;

use super::value::{Summary, Typed};
use super::{
    Catalog, Derivation, Evaluated, Fact, Failure, FieldValue, Handle, Inputs, Secrecy, Sink, SinkKind, Strictness,
    Subject, Value, ValueKind, go, take_apart,
};
use crate::base::{Span, limits};
use crate::program::{Body, Declaration, Expr, ExprKind, Field, Part, Stack, Template};
use crate::schema::Type;

pub struct Evaluator<'a> {
    pub inputs: Inputs<'a>,
    pub catalog: &'a Catalog,
    pub template: &'a Template,
    pub stack: Option<&'a Stack>,
    /// Set while a component is expanded for one use of it.
    pub caller: Option<Caller<'a>>,
    pub results: Vec<Option<Arc<Evaluated>>>,
    /// The size of all that has been built and sent so far.
    pub spent: usize,
    has_overgrown: bool,
    /// These two belong to the declaration that is being evaluated.
    pub facts: Vec<Fact>,
    pub sinks: Vec<Sink>,
}

#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub handle: &'a Handle,
    pub inputs: &'a Value,
    pub depth: usize,
}

/// Evaluates `template`, taking over from an `earlier` run whatever does not vary between stacks.
pub fn run(
    inputs: Inputs,
    catalog: &Catalog,
    template: &Template,
    stack: Option<usize>,
    earlier: Option<&[Option<Arc<Evaluated>>]>,
) -> Vec<Option<Arc<Evaluated>>> {
    let mut evaluator = Evaluator::new(inputs, catalog, template, stack.map(|stack| &inputs.project.stacks[stack]));
    evaluator.run(earlier);
    evaluator.results
}

impl<'a> Evaluator<'a> {
    pub fn new(inputs: Inputs<'a>, catalog: &'a Catalog, template: &'a Template, stack: Option<&'a Stack>) -> Self {
        let results = vec![None; template.declarations.len()];
        Self {
            inputs,
            catalog,
            template,
            stack,
            caller: None,
            results,
            spent: 0,
            has_overgrown: false,
            facts: Vec::new(),
            sinks: Vec::new(),
        }
    }

    pub fn run(&mut self, earlier: Option<&[Option<Arc<Evaluated>>]>) {
        for &index in &self.template.order {
            let declaration = &self.template.declarations[index];
            self.results[index] = match earlier {
                _ if declaration.is_shadowed => None,
                Some(earlier) if !declaration.varies => earlier[index].clone(),
                _ => Some(Arc::new(self.declaration(index, declaration))),
            };
        }
    }

    /// What relative paths start from. A plugin runs in the folder of the program that uses it.
    pub fn working_folder(&self) -> Option<&'a std::path::Path> {
        self.inputs
            .project
            .program
            .as_ref()
            .filter(|_| self.template.component.is_none() || self.caller.is_some())
            .map(|program| program.folder.as_path())
    }

    fn declaration(&mut self, index: usize, declaration: &Declaration) -> Evaluated {
        let mut instance = None;
        let value = match &declaration.body {
            Body::Config(key) => self.config(declaration, key),
            Body::Variable(expr) => {
                self.supplied(&declaration.name, declaration.key).unwrap_or_else(|| self.expr(expr))
            }
            Body::Setting(expr) => self.expr(expr),
            Body::Output(expr) => {
                let value = self.expr(expr);
                self.send(SinkKind::Output, None, value, &Type::Any, declaration.key, Strictness::Partial)
            }
            Body::Resource(resource) => {
                let handle = instance.insert(self.resource(index, declaration, resource)).handle.clone();
                Value::new(ValueKind::Resource(handle), declaration.key, Derivation::External)
            }
        };
        Evaluated { value, facts: std::mem::take(&mut self.facts), sinks: std::mem::take(&mut self.sinks), instance }
    }

    /// Holds a value against the type that takes it, and gives it back unless it is over the limit.
    pub fn send(
        &mut self,
        kind: SinkKind,
        subject: Option<Subject>,
        value: Value,
        expected: &Type,
        owner: Span,
        strictness: Strictness,
    ) -> Value {
        let value = if self.spend(value.summary().size, owner) { value } else { Value::faulty(value.span) };
        if self.caller.is_none() {
            let parts = take_apart(&value, expected, owner, strictness, self.inputs.schemas);
            self.sinks.push(Sink { kind, subject, parts });
        }
        value
    }

    pub fn expr(&mut self, expr: &Expr) -> Value {
        let kind = match &expr.kind {
            ExprKind::Null => ValueKind::Null,
            ExprKind::Bool(value) => ValueKind::Bool(*value),
            ExprKind::Number(value) => ValueKind::Number(*value),
            ExprKind::String(text) => ValueKind::String(text.clone()),
            ExprKind::List(items) => ValueKind::list(items.iter().map(|item| self.expr(item)).collect()),
            ExprKind::Object { fields, partial } => return self.object(fields, *partial, expr.span),
            ExprKind::Reference(reference) => return self.reference(reference),
            ExprKind::Interpolation(parts) => return self.interpolation(parts, expr.span),
            ExprKind::Call(call) => return self.call(call),
            ExprKind::Invoke(invoke) => return self.invoke(invoke),
            ExprKind::Invalid => return Value::faulty(expr.span),
        };
        self.admit(Value::new(kind, expr.span, Derivation::Literal))
    }

    fn object(&mut self, fields: &[Field], mut is_open: bool, span: Span) -> Value {
        let (mut known, mut odd_keys) = (Vec::with_capacity(fields.len()), Vec::new());
        for field in fields {
            let (key, value) = (self.expr(&field.key), self.expr(&field.value));
            match &key.kind {
                ValueKind::String(name) => {
                    if field.key.string().is_none() {
                        known.retain(|earlier: &FieldValue| earlier.name != *name);
                    }
                    known.push(FieldValue { name: name.clone(), key: field.key.span, value });
                }
                ValueKind::Unknown(_) => is_open = true,
                _ => odd_keys.push(self.fail(field.key.span, Failure::KeyNotString)),
            }
            if key.is_unknown() || key.secrecy != Secrecy::Public {
                odd_keys.push(key);
            }
        }
        let object = Value::new(ValueKind::object(known, is_open), span, Derivation::Literal)
            .with_secrecy(Summary::of(&odd_keys).secrecy);
        match odd_keys.iter().find_map(Value::waits_for) {
            Some(waits_for) => Value::unknown(Type::Map(Arc::default()), waits_for.clone(), span)
                .with_secrecy(object.summary().secrecy),
            None => self.admit(object),
        }
    }

    fn interpolation(&mut self, parts: &[Part], span: Span) -> Value {
        let part = |part: &Part| match part {
            Part::Text(text) => Value::new(ValueKind::String(text.clone()), span, Derivation::Literal),
            Part::Reference(reference) => {
                let value = self.reference(reference);
                if value.string().is_none() || matches!(value.derivation, Derivation::Config(_)) {
                    self.facts.push(Fact::Interpolated(value.clone()));
                }
                value
            }
        };
        let values: Vec<Value> = parts.iter().map(part).collect();
        let value = self.concatenate(&values, "", span);
        self.withhold_if_flagged(value)
    }

    /// The values as Go prints them, with `separator` between. Unknown ones leave the result partly known.
    pub fn concatenate(&mut self, values: &[Value], separator: &str, span: Span) -> Value {
        let size = |value: &Value| value.string().map_or_else(|| value.summary().size, |text| text.len());
        if !self.spend(values.iter().map(|value| size(value) + separator.len()).sum(), span) {
            return Value::faulty(span);
        }
        let (mut text, mut is_known) = (String::new(), true);
        for (index, value) in values.iter().enumerate() {
            text.push_str(if index == 0 { "" } else { separator });
            let plain = (value.string().is_none() && !value.summary().has_loss).then(|| value.reveal()).flatten();
            match (&value.kind, plain) {
                (ValueKind::String(part), _) => text.push_str(part),
                (_, Some(plain)) => go::print(&plain, &mut text),
                (other, None) => {
                    is_known = false;
                    match other {
                        ValueKind::Unknown(Some(pattern)) => text.push_str(pattern),
                        _ => text.extend(["${", value.waits_for().map_or("an object", |path| path), "}"]),
                    }
                }
            }
        }
        let kind = if is_known { ValueKind::String(text.into()) } else { self.partly_known(text) };
        derive(kind, Type::String, values, span)
    }

    /// Once a value has been refused, what is built on it must not grow to the limit all over again.
    pub fn partly_known(&self, pattern: String) -> ValueKind {
        ValueKind::Unknown((!self.has_overgrown).then(|| pattern.into()))
    }

    /// Refuses a value that is over a limit.
    pub fn admit(&mut self, value: Value) -> Value {
        let summary = value.summary();
        if summary.size > limits::VALUE_BYTES {
            self.fail(Span { end: value.span.start + 1, ..value.span }, Failure::ValueTooLarge)
        } else if summary.depth > limits::VALUE_NESTING {
            self.fail(Span { end: value.span.start + 1, ..value.span }, Failure::ValueTooDeep)
        } else {
            self.withhold_if_flagged(value)
        }
    }

    pub fn withhold_if_flagged(&self, value: Value) -> Value {
        if self.inputs.scenario.withheld.binary_search(&value.span).is_ok() {
            value.with_secrecy(Secrecy::Withheld)
        } else {
            value
        }
    }

    /// Counts `size` against the limits, and says whether the work may go ahead.
    pub fn spend(&mut self, size: usize, span: Span) -> bool {
        if size > limits::VALUE_BYTES {
            self.fail(span, Failure::ValueTooLarge);
            return false;
        }
        let was_within = self.spent <= limits::PROGRAM_BYTES;
        self.spent = self.spent.saturating_add(size);
        if was_within && self.spent > limits::PROGRAM_BYTES {
            self.fail(span, Failure::ProgramTooLarge);
        }
        self.spent <= limits::PROGRAM_BYTES
    }

    pub fn fail(&mut self, span: Span, failure: Failure) -> Value {
        // A chain that has passed a limit would pass it again every few links.
        let is_repeat = matches!(failure, Failure::ValueTooLarge | Failure::ValueTooDeep)
            && std::mem::replace(&mut self.has_overgrown, true);
        if !is_repeat {
            self.facts.push(Fact::Failed { span, failure });
        }
        Value::faulty(span)
    }
}

/// A value made from `arguments`: as secret as any of them, and, if unknown, waiting for what they wait for.
pub fn derive(kind: ValueKind, ty: Type, arguments: &[Value], span: Span) -> Value {
    let summary = Summary::of(arguments);
    let source = match summary.has_external {
        true => Derivation::External,
        false => Derivation::Composed { has_config: arguments.iter().any(has_config) },
    };
    let exposes = arguments.iter().find_map(exposure);
    let value = Value::new(kind, span, source).with_secrecy(summary.secrecy);
    if !value.is_unknown() && exposes.is_none() {
        return value;
    }
    let path = arguments
        .iter()
        .find_map(Value::waits_for)
        .cloned()
        .unwrap_or_else(|| "how the engine prints an object".into());
    value.with_type(Typed { ty, path, exposes, is_answer: true, ..Typed::default() })
}

fn has_config(value: &Value) -> bool {
    matches!(value.derivation, Derivation::Config(_) | Derivation::Composed { has_config: true })
        || value.children().any(has_config)
}

fn exposure(value: &Value) -> Option<crate::base::Text> {
    let own = value.typed.as_ref().and_then(|typed| typed.exposes.clone());
    own.or_else(|| value.children().filter(|child| child.summary().has_external).find_map(exposure))
}

//! Evaluates declarations in order, and the expressions in them.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::budget::{self, Budget};
use super::components::Caller;
use super::outputs::{OutputSource, Outputs};
use super::{
    Catalog, Derivation, Evaluated, Extent, Fact, Failure, FieldValue, Inputs, Instance, Purpose, Run, Secrecy, Sink,
    SinkKind, Strictness, Subject, Value, ValueKind, take_apart,
};
use crate::base::{NameIndex, Span, Text};
use crate::program::language::Builtin;
use crate::program::{Body, Call, Declaration, Expr, ExprKind, Field, Stack, Template};
use crate::schema::Type;

pub struct Evaluator<'a> {
    pub inputs: Inputs<'a>,
    pub catalog: &'a Catalog,
    pub template: &'a Template,
    pub stack: Option<usize>,
    /// Set while a component is evaluated for one use of it.
    pub caller: Option<Caller<'a>>,
    pub results: Vec<Option<Arc<Evaluated>>>,
    pub budget: Budget,
    /// Whether a value has been refused for its size or depth.
    pub has_overgrown: bool,
    /// What is in the folders in which a file has been missed.
    pub listings: HashMap<PathBuf, NameIndex<String>>,
    /// These three belong to the declaration that is being evaluated.
    pub facts: Vec<Fact>,
    pub sinks: Vec<Sink>,
    pub varies: bool,
}

/// What takes a value that leaves the program.
pub struct Recipient {
    pub kind: SinkKind,
    pub subject: Option<Subject>,
    pub expected: Type,
    pub strictness: Strictness,
    /// Where a fault of the whole value is reported.
    pub site: Span,
}

impl<'a> Evaluator<'a> {
    pub fn new(inputs: Inputs<'a>, catalog: &'a Catalog, template: &'a Template, stack: Option<usize>) -> Self {
        Self {
            inputs,
            catalog,
            template,
            stack,
            caller: None,
            results: vec![None; template.declarations.len()],
            budget: Budget::default(),
            has_overgrown: false,
            listings: HashMap::default(),
            facts: Vec::new(),
            sinks: Vec::new(),
            varies: false,
        }
    }

    /// Evaluates every declaration, taking over from the `first` stack's run whatever does not vary. It stops at a limit.
    pub fn run(&mut self, first: Option<&Run>) {
        self.budget.hold(size_of_val(&self.results[..]));
        for &index in &self.template.order {
            if self.budget.is_exhausted() {
                return;
            }
            let declaration = &self.template.declarations[index];
            if !self.inputs.evaluates(self.template, index) {
                continue;
            }
            let shared = first.and_then(|first| first.results[index].as_ref()).filter(|result| !result.varies);
            self.results[index] = Some(match shared {
                Some(result) => result.clone(),
                None => Arc::new(self.declaration(index, declaration)),
            });
        }
    }

    pub fn stack(&self) -> Option<&'a Stack> {
        self.stack.map(|stack| &self.inputs.project.stacks[stack])
    }

    /// A dry run may name a stack that has no file.
    pub fn stack_name(&self) -> Option<&'a Text> {
        self.stack().map(|stack| &stack.name).or(self.inputs.scenario.stack_name.as_ref())
    }

    pub fn is_compared(&self) -> bool {
        self.inputs.scenario.purpose == Purpose::Compared
    }

    /// Whether a program runs this template, so that its project, stack and folder are known.
    pub fn is_run_by_program(&self) -> bool {
        self.template.component.is_none() || self.caller.is_some_and(|caller| caller.is_run_by_program)
    }

    /// What relative paths start from. A plugin runs in the folder of the program that uses it.
    pub fn working_folder(&self) -> Option<&'a Path> {
        if !self.is_run_by_program() {
            return None;
        }
        Some(&self.inputs.project.program.as_ref()?.folder)
    }

    fn declaration(&mut self, index: usize, declaration: &Declaration) -> Evaluated {
        let varies = |&other: &usize| self.results[other].as_ref().is_some_and(|result| result.varies);
        self.varies = declaration.varies || declaration.dependencies.iter().any(varies);

        let mut instance = None;
        let mut variable = None;
        let value = match &declaration.body {
            Body::Config(key) => self.config(declaration, key),
            Body::Variable(expr) => match self.supplied(&declaration.name, declaration.key) {
                Some(overriding) => overriding,
                None => {
                    variable = Some(expr);
                    self.expr(expr)
                }
            },
            Body::Setting(expr) => self.expr(expr),
            Body::Output(expr) => self.output(expr, declaration.key),
            Body::Resource(resource) => {
                let made = instance.insert(self.resource(index, declaration, resource));
                self.note_stack_reference(declaration, resource, made);
                Value::new(ValueKind::Resource(made.handle.clone()), declaration.key, Derivation::External)
            }
        };

        // The project's value is built anew for each stack.
        if declaration.config().is_some_and(|key| key.supplied.is_some()) {
            self.budget.hold(value.summary().size);
        }
        let output = match (variable, &declaration.body) {
            (Some(expr), _) => self.outputs().in_value(expr, &value),
            (None, Body::Config(_) | Body::Variable(_)) => OutputSource::of_supplied(&value, declaration.key),
            (None, _) => None,
        };
        Evaluated { output, ..self.conclude(value, instance, declaration.key) }
    }

    pub(super) fn outputs(&self) -> Outputs<'_> {
        Outputs { template: self.template, results: &self.results }
    }

    /// Gathers what was found out about the declaration at `key`.
    fn conclude(&mut self, value: Value, instance: Option<Arc<Instance>>, key: Span) -> Evaluated {
        let facts = std::mem::take(&mut self.facts);
        let sinks = std::mem::take(&mut self.sinks);
        let mut result = Evaluated { value, facts, sinks, instance, varies: self.varies, output: None };
        result.facts.shrink_to_fit();
        result.sinks.shrink_to_fit();

        self.budget.hold(budget::weight(&result));
        if let Some(failure) = self.budget.take_failure() {
            result.facts.push(Fact::Failed { span: key, failure, cause: None });
        }
        result
    }

    fn output(&mut self, expr: &Expr, key: Span) -> Value {
        let value = self.expr(expr);
        if self.caller.is_some() {
            // It goes back to the caller, and is judged where that sends it.
            return self.afford(value, key);
        }
        let recipient = Recipient {
            kind: SinkKind::Output,
            subject: None,
            expected: Type::Any,
            strictness: Strictness::Partial,
            site: key,
        };
        self.send(value, recipient)
    }

    /// Holds a value against the type that takes it, and gives it back unless it is over the limit.
    pub fn send(&mut self, value: Value, to: Recipient) -> Value {
        let value = self.afford(value, to.site);
        let parts = take_apart(&value, &to.expected, to.site, to.strictness, self.inputs.schemas);
        self.sinks.push(Sink { kind: to.kind, subject: to.subject, parts });
        value
    }

    pub fn expr(&mut self, expr: &Expr) -> Value {
        if self.budget.is_exhausted() {
            return Value::faulty(expr.span);
        }

        let kind = match &expr.kind {
            ExprKind::Null => ValueKind::Null,
            ExprKind::Bool(value) => ValueKind::Bool(*value),
            ExprKind::Number(value) => ValueKind::Number(*value),
            ExprKind::List(items) => {
                self.budget.hold((1 + items.len()) * size_of::<Value>());
                ValueKind::list(items.iter().map(|item| self.expr(item)).collect())
            }
            ExprKind::String(text) => return self.literal_string(text, expr.span),
            ExprKind::Object { fields, partial: false } => return self.object(fields, Extent::Complete, expr.span),
            ExprKind::Object { fields, partial: true } => return self.object(fields, Extent::Open, expr.span),
            ExprKind::Reference(reference) => return self.reference(reference),
            ExprKind::Interpolation(parts) => return self.interpolation(parts, expr.span),
            ExprKind::Call(call) if call.builtin == Builtin::Unsecret => return self.copying_call(call),
            ExprKind::Call(call) => return self.call(call),
            ExprKind::Invoke(invoke) => return self.invoke(invoke),
            ExprKind::Invalid => return Value::faulty(expr.span),
        };
        self.admit(Value::new(kind, expr.span, Derivation::Literal))
    }

    /// A built-in whose result is a copy of its argument, and shares nothing with it.
    fn copying_call(&mut self, call: &Call) -> Value {
        let copy = self.call(call);
        if self.spend(copy.summary().size, call.key) { copy } else { Value::faulty(call.key) }
    }

    fn object(&mut self, fields: &[Field], extent: Extent, span: Span) -> Value {
        self.budget.hold((1 + fields.len()) * size_of::<FieldValue>());

        let mut known: Vec<FieldValue> = Vec::with_capacity(fields.len());
        let mut key_secrecy = Secrecy::Public;
        let mut awaited = Vec::new();

        for field in fields {
            let mut key = self.expr(&field.key);
            let value = self.expr(&field.value);
            key_secrecy = key_secrecy.max(key.secrecy);
            if key.string().is_none() && !key.is_unknown() {
                key = self.fail_on(&key, field.key.span, Failure::KeyNotString);
            }
            let Some(name) = key.string() else {
                awaited.extend([key, value]);
                continue;
            };
            known.push(FieldValue { name: name.clone(), key: field.key.span, value });
        }
        if fields.iter().any(|field| field.key.string().is_none()) {
            keep_last_of_each_name(&mut known);
        }

        let object = Value::new(ValueKind::object(known, extent), span, Derivation::Literal).with_secrecy(key_secrecy);
        let Some(mut awaits) = awaited.first().and_then(Value::waits_for).cloned() else { return self.admit(object) };
        if self.is_compared() {
            awaits = awaits.computed("object", awaited.iter().chain([&object]));
        }
        Value::unknown(Type::Map(Arc::default()), awaits, span).with_secrecy(object.summary().secrecy)
    }

    pub fn withhold_if_flagged(&self, value: Value) -> Value {
        let is_flagged = self.inputs.withheld.binary_search(&value.span).is_ok();
        if is_flagged { value.with_secrecy(Secrecy::Withheld) } else { value }
    }

    pub fn fail(&mut self, span: Span, failure: Failure) -> Value {
        // A chain that has passed a limit would pass it again every few links.
        let is_growth = matches!(failure, Failure::ValueTooLarge | Failure::ValueTooDeep);
        if !(is_growth && self.has_overgrown) {
            self.facts.push(Fact::Failed { span, failure, cause: None });
        }
        self.has_overgrown |= is_growth;
        Value::faulty(span)
    }

    /// As [`Self::fail`], where one value is to blame.
    pub fn fail_on(&mut self, cause: &Value, span: Span, failure: Failure) -> Value {
        self.facts.push(Fact::Failed { span, failure, cause: Some(cause.clone()) });
        Value::faulty(span)
    }
}

/// A computed key may repeat another.
fn keep_last_of_each_name(fields: &mut Vec<FieldValue>) {
    let mut seen = HashSet::default();
    fields.reverse();
    fields.retain(|field| seen.insert(field.name.clone()));
    fields.reverse();
}

//! Components written in YAML, evaluated for one use of them.

use std::sync::Arc;

use super::config::schema_type;
use super::evaluator::Evaluator;
use super::{Derivation, Extent, Failure, FieldValue, Handle, Handover, Run, Supplier, Value, ValueKind};
use crate::base::{Span, Text, limits};
use crate::program::{Body, ConfigKey, Declaration, Target, Template};
use crate::schema::{Type, token};

/// What one declaration of a component counts for against the limit on a program's size.
const CHILD_WEIGHT: usize = 1024;

pub struct Expansion {
    pub run: Run,
    pub outputs: Value,
    reads_stack: bool,
}

/// The resource that uses a component.
#[derive(Clone, Copy)]
pub struct Caller<'a> {
    pub handle: &'a Handle,
    pub is_run_by_program: bool,
    inputs: &'a Value,
    /// The inputs whose values do not fit their declared types.
    misfits: &'a [Text],
    depth: usize,
}

impl Evaluator<'_> {
    /// Evaluates a component with the inputs of one use of it.
    pub fn expand(
        &mut self,
        plugin: usize,
        handle: &Handle,
        inputs: &Value,
        misfits: &[Text],
        span: Span,
    ) -> Option<Expansion> {
        let is_it = |component: &&Arc<Template>| {
            component.component.as_ref().is_some_and(|name| *name.text == *token::name(&handle.token))
        };
        let template = self.inputs.project.plugins[plugin].components.iter().find(is_it)?;

        let depth = self.caller.map_or(1, |caller| caller.depth + 1);
        if depth > limits::COMPONENT_NESTING {
            self.fail(span, Failure::ComponentsTooDeep);
            return None;
        }
        if !self.count(template.declarations.len() * CHILD_WEIGHT, span) {
            return None;
        }

        let mut inner = Evaluator::new(self.inputs, self.catalog, template, self.stack);
        inner.caller = Some(Caller { handle, is_run_by_program: self.is_run_by_program(), inputs, misfits, depth });
        inner.budget = self.budget;
        inner.run(None);
        self.budget = inner.budget;

        let run = Run {
            template: template.clone(),
            stack: self.stack,
            results: inner.results,
            is_first: true,
            budget: inner.budget,
        };
        let reads_stack = reads_stack(&run);
        self.varies |= reads_stack;
        Some(Expansion { outputs: outputs(&run, span), run, reads_stack })
    }

    /// A component's input: what the caller gives, else its default.
    pub fn input(&self, input: &Declaration, key: &ConfigKey, default: Option<Value>) -> Value {
        let ty = key.declared.as_ref().map_or(Type::Any, schema_type);
        let unknown = || Value::unknown(ty.clone(), Supplier::Input(input.name.clone()), input.key);
        let Some(caller) = self.caller else { return unknown() };

        match caller.inputs.field(&input.name) {
            // That fault has been noted at the caller, and must not draw more inside.
            Some(_) if caller.misfits.contains(&input.name) => unknown(),
            Some(given) if !given.value.is_null() => hand_over(given, caller.handle, input.key, &ty),
            _ if caller.inputs.is_unknown() => unknown(),
            _ => default.unwrap_or_else(unknown),
        }
    }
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

/// Whether a component's run depends on the stack by more than its inputs.
fn reads_stack(run: &Run) -> bool {
    let is_of_stack = |name: &str| matches!(run.template.resolve(name), Target::Pulumi);
    let mut expansions = (0..run.results.len()).filter_map(|index| run.instance(index)?.expansion.as_ref());
    run.template.references().any(|reference| is_of_stack(&reference.root.text))
        || expansions.any(|expansion| expansion.reads_stack)
}

fn outputs(run: &Run, span: Span) -> Value {
    let mut fields = Vec::new();
    for (declaration, result) in run.template.declarations.iter().zip(&run.results) {
        if let (Body::Output(_), Some(result)) = (&declaration.body, result) {
            fields.push(FieldValue {
                name: declaration.name.clone(),
                key: declaration.key,
                value: result.value.clone(),
            });
        }
    }
    Value::new(ValueKind::object(fields, Extent::Complete), span, Derivation::External)
}

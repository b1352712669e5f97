//! Components written in YAML, evaluated for one use of them.

mod inputs;

use std::sync::Arc;

use super::evaluator::Evaluator;
use super::{Derivation, Extent, Failure, FieldValue, Handle, Run, Value, ValueKind};
use crate::base::{Span, Text, limits};
use crate::program::{Body, Target, Template};
use crate::schema::token;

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
        self.excuse_configured_inputs(template, handle, inputs);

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
        let reads_stack = reads_stack(&run) || self.stacks_may_set_inputs(template, inputs);
        self.varies |= reads_stack;
        Some(Expansion { outputs: outputs(&run, span), run, reads_stack })
    }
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
        let (Body::Output(_), Some(result)) = (&declaration.body, result) else { continue };

        // The runtime answers these two from the resource itself, and a component has no id.
        let value = match &*declaration.name {
            "urn" => continue,
            "id" => Value::new(ValueKind::String(Text::default()), declaration.key, Derivation::External),
            _ => result.value.clone(),
        };
        fields.push(FieldValue { name: declaration.name.clone(), key: declaration.key, value });
    }
    Value::new(ValueKind::object(fields, Extent::Complete), span, Derivation::External)
}

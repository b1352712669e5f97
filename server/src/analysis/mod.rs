//! The type and value of every expression, for each stack. One evaluator serves the linter, the editor and the dry run.

mod access;
mod assignable;
mod builtins;
mod components;
mod config;
mod dropped_secrets;
mod evaluator;
mod facts;
pub mod go;
mod invokes;
mod library;
mod mocks;
mod options;
mod parts;
mod resources;
mod value;

use std::sync::Arc;

pub use access::{Probe, Receiver};
pub use assignable::Clash;
pub use components::Catalog;
pub use facts::{Evaluated, Fact, Failure, Instance, Miss, Sink, SinkKind, Subject};
pub use mocks::Mocks;
pub use parts::{Fit, Hint, SentPart, Strictness, take_apart};
pub use value::{Derivation, DroppedSecrets, FieldValue, Handle, Provenance, Secrecy, Value, ValueKind};

use crate::base::{Span, Text};
use crate::files::Files;
use crate::program::{Declaration, Project, Template};
use crate::schema::Schemas;

/// What an analysis works from.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub project: &'a Project,
    pub schemas: &'a dyn Schemas,
    pub files: &'a dyn Files,
    /// Places in [`Project::stacks`]. With none, keys without a default are unknown.
    pub stacks: &'a [usize],
    pub scenario: &'a Scenario,
}

/// What a dry run adds.
#[derive(Default)]
pub struct Scenario {
    /// The name of a stack that has no file.
    pub stack_name: Option<Text>,
    /// Keys, as the program reads them, and their text.
    pub config: Vec<(Text, String)>,
    pub mocks: Mocks,
    /// Whether the plan will be held against another.
    pub is_compared: bool,
    /// Literals that must not be shown, nor anything made from them. Sorted.
    pub withheld: Vec<Span>,
}

pub struct Analysis {
    pub runs: Vec<Run>,
    pub catalog: Catalog,
}

/// One program evaluated for one stack, or one component on its own.
pub struct Run {
    pub template: Arc<Template>,
    pub stack: Option<usize>,
    /// By declaration; `None` for one that the engine does not evaluate.
    pub results: Vec<Option<Arc<Evaluated>>>,
    /// A later stack's run shares what does not vary with the first.
    is_first: bool,
}

/// One declaration's result, and the stack that it holds for; `None` means all.
#[derive(Clone, Copy)]
pub struct Outcome<'a> {
    pub template: &'a Template,
    pub declaration: &'a Declaration,
    pub stack: Option<usize>,
    pub evaluated: &'a Evaluated,
    pub run: &'a Run,
}

pub fn analyze(inputs: Inputs) -> Analysis {
    let catalog = Catalog::new(inputs.project);
    let mut runs: Vec<Run> = Vec::new();
    for template in inputs.project.templates() {
        let stacks = if template.component.is_some() { &[] } else { inputs.stacks };
        let first = runs.len();
        for stack in stacks.iter().copied().map(Some).chain(stacks.is_empty().then_some(None)) {
            let earlier = runs.get(first).map(|run| &run.results[..]);
            let results = evaluator::run(inputs, &catalog, template, stack, earlier);
            runs.push(Run { template: template.clone(), stack, results, is_first: earlier.is_none() });
        }
    }
    Analysis { runs, catalog }
}

impl Analysis {
    /// Every result, once.
    pub fn outcomes(&self) -> impl Iterator<Item = Outcome<'_>> {
        self.runs.iter().flat_map(|run| {
            run.template.declarations.iter().zip(&run.results).filter_map(move |(declaration, evaluated)| {
                let evaluated = evaluated.as_deref().filter(|_| run.is_first || declaration.varies)?;
                Some(Outcome {
                    template: &run.template,
                    declaration,
                    stack: run.stack.filter(|_| declaration.varies),
                    evaluated,
                    run,
                })
            })
        })
    }

    /// The resources and invokes that had no schema.
    pub fn unchecked(&self) -> usize {
        let first_runs = self.outcomes().filter(|outcome| outcome.run.is_first);
        let subjects = first_runs.flat_map(|outcome| &outcome.evaluated.sinks).filter_map(|sink| sink.subject.as_ref());
        subjects.filter(|subject| subject.is_unchecked()).count()
    }
}

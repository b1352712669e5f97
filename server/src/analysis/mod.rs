//! The type and value of every expression, for each stack. One evaluator serves the linter, the editor and the dry run.

mod access;
mod assignable;
mod budget;
mod builtins;
mod catalog;
pub mod checker;
mod components;
mod config;
pub mod credentials;
mod document;
mod dropped_secrets;
mod evaluator;
mod facts;
mod focus;
pub mod go;
mod invokes;
mod library;
mod misses;
mod mocks;
mod optional_reads;
mod options;
mod outcome;
mod outputs;
mod parts;
mod paths;
mod references;
mod resources;
mod sink;
pub mod state;
mod strings;
mod turns;
mod value;

use std::sync::Arc;

pub use access::{Probe, Receiver};
pub use assignable::{Assignability, Clash};
use budget::Budget;
pub use builtins::Wants;
pub use catalog::{Catalog, Subject};
pub use config::is_retyped;
use evaluator::Evaluator;
pub use facts::{Evaluated, Fact, Failure, MissingFile, UnreadFile};
pub use focus::Focus;
pub use misses::{Miss, Missed, SnakeCase};
pub use mocks::Mocks;
pub use optional_reads::OptionalReads;
pub use options::{Lineage, OptionWants};
pub use outcome::Outcome;
pub use outputs::{OutputKind, OutputSource};
pub use parts::{Fit, Hint, SentPart, Strictness, take_apart};
pub use paths::PathUse;
pub use references::{
    Export, ExportedResource, Exports, NamePart, NameSlip, NoOtherStacks, OtherStacks, OutputRead, Referent,
    StackReference,
};
pub use resources::Instance;
pub use sink::{Sink, SinkKind};
use turns::LaterStack;
pub use value::{
    Attribute, Derivation, DroppedSecrets, Extent, FieldValue, Handle, Handover, Read, SchemaType, Secrecy,
    StringPiece, Supplier, Unknown, Value, ValueKind, escaped, gap_label,
};

use crate::base::{Span, Text};
use crate::files::Files;
use crate::program::{Project, Template};
use crate::schema::Schemas;

pub fn analyze(inputs: Inputs) -> Analysis {
    let catalog = Arc::new(Catalog::new(inputs.project));
    let (runs, later) = turns::first(inputs, &catalog);
    let optional_reads = Arc::new(OptionalReads::default());
    optional_reads.complete(inputs, &catalog, &runs);

    let stacks = inputs.stacks[..inputs.stacks.len() - later.len()].to_vec();
    let mut analysis = Analysis { runs, stacks, later, catalog, optional_reads, packages_at_hand: Vec::new() };
    if analysis.unchecked() > 0 {
        analysis.packages_at_hand = inputs.schemas.names_at_hand();
    }
    analysis
}

/// What an analysis works from.
#[derive(Clone, Copy)]
pub struct Inputs<'a> {
    pub project: &'a Project,
    pub schemas: &'a dyn Schemas,
    pub files: &'a dyn Files,
    pub others: &'a dyn OtherStacks,
    /// Places in [`Project::stacks`]. With none, keys without a default are unknown.
    pub stacks: &'a [usize],
    pub scenario: &'a Scenario,
    /// Literals that must not be shown, nor anything made from them. Sorted.
    pub withheld: &'a [Span],
}

impl Inputs<'_> {
    /// Whether a declaration is evaluated.
    fn evaluates(&self, template: &Template, declaration: usize) -> bool {
        let focus = self.scenario.reach.focus().filter(|_| template.component.is_none());
        !template.declarations[declaration].is_shadowed && focus.is_none_or(|focus| focus.needs(declaration))
    }
}

/// What a dry run adds, and how much is evaluated at once.
#[derive(Default)]
pub struct Scenario {
    /// The name of a stack that has no file.
    pub stack_name: Option<Text>,
    /// Whether the run stands for whichever stack, so that no config key can be taken to keep its default.
    pub is_of_any_stack: bool,
    /// Keys, as the program reads them, and their text.
    pub config: Vec<(Text, String)>,
    pub mocks: Mocks,
    pub purpose: Purpose,
    pub reach: Reach,
}

impl Scenario {
    /// The text that the command line gives a key.
    pub fn setting(&self, key: &str) -> Option<&str> {
        self.config.iter().rfind(|(given, _)| **given == *key).map(|(_, text)| text.as_str())
    }
}

/// How much of a project an analysis holds.
#[derive(Clone, Default, PartialEq)]
pub enum Reach {
    #[default]
    Whole,
    /// As many stacks as fit in a turn. [`Analysis::later_turns`] gives the others.
    InTurns,
    /// A few of the program's declarations, in every stack.
    Only(Arc<Focus>),
}

impl Reach {
    pub fn focus(&self) -> Option<&Focus> {
        if let Self::Only(focus) = self { Some(focus) } else { None }
    }
}

/// What a plan is made for.
#[derive(Clone, Copy, Default, PartialEq)]
pub enum Purpose {
    #[default]
    Shown,
    /// A later plan may be held against it.
    Saved,
    /// It is held against another now.
    Compared,
}

pub struct Analysis {
    /// The program's for each stack, then each component's on its own.
    pub runs: Vec<Run>,
    /// The stacks of its turn. Those that come after a limit has been passed have no run.
    pub stacks: Vec<usize>,
    later: Vec<LaterStack>,
    pub catalog: Arc<Catalog>,
    pub optional_reads: Arc<OptionalReads>,
    /// The packages that need no download. They are listed only if some package has no schema.
    pub packages_at_hand: Vec<String>,
}

/// One program evaluated for one stack, or one component: on its own, or for one use of it.
#[derive(Clone)]
pub struct Run {
    pub template: Arc<Template>,
    pub stack: Option<usize>,
    /// By declaration; `None` for one that the engine does not evaluate, and past a limit.
    pub results: Vec<Option<Arc<Evaluated>>>,
    /// A later stack's run shares what does not vary with the first.
    is_first: bool,
    /// As it stood when the run ended.
    budget: Budget,
}

impl Analysis {
    /// The program's run for the first stack, or for none.
    pub fn program_run(&self) -> Option<&Run> {
        self.runs.first().filter(|run| run.template.component.is_none())
    }

    /// About how much memory it takes.
    pub fn bytes(&self) -> usize {
        self.runs.last().map_or(0, |run| run.budget.held())
    }
}

impl Run {
    fn new(
        inputs: Inputs,
        catalog: &Catalog,
        template: &Arc<Template>,
        stack: Option<usize>,
        first: Option<&Self>,
    ) -> Self {
        Self::of(Evaluator::new(inputs, catalog, template, stack), template, first)
    }

    fn of(mut evaluator: Evaluator, template: &Arc<Template>, first: Option<&Self>) -> Self {
        evaluator.run(first);
        let Evaluator { stack, results, budget, .. } = evaluator;
        Self { template: template.clone(), stack, results, is_first: first.is_none(), budget }
    }

    /// Its resources, with the children of its components.
    pub fn instances(&self) -> Vec<&Instance> {
        let mut all = Vec::new();
        for instance in self.results.iter().flatten().filter_map(|result| result.instance.as_deref()) {
            all.push(instance);
            if let Some(expansion) = &instance.expansion {
                all.extend(expansion.run.instances());
            }
        }
        all
    }

    /// The resource that a declaration makes.
    pub fn instance(&self, declaration: usize) -> Option<&Instance> {
        self.results.get(declaration)?.as_ref()?.instance.as_deref()
    }
}

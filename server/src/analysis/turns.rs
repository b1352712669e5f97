//! Which runs an analysis holds. The many stacks of a large program may take turns, so that only a few are in memory.

use std::sync::{Arc, OnceLock};

use super::budget::Budget;
use super::evaluator::Evaluator;
use super::{Analysis, Catalog, Inputs, Reach, Run};
use crate::base::limits;
use crate::program::Template;

/// A stack that an analysis has left for a later turn.
pub struct LaterStack {
    stack: usize,
    /// Made only for whoever asks for this very stack.
    run: OnceLock<Run>,
}

/// The runs of the first turn, which is often the only one, and the stacks that are left.
pub fn first(inputs: Inputs, catalog: &Catalog) -> (Vec<Run>, Vec<LaterStack>) {
    let mut turn = Turn { inputs, catalog, runs: Vec::new(), budget: Budget::default() };
    let mut left: &[usize] = &[];
    if let Some(program) = &inputs.project.program {
        turn.add(program, inputs.stacks.first().copied(), None);
        if let [_, others @ ..] = inputs.stacks {
            let first = turn.runs[0].clone();
            left = turn.add_stacks(others, &first);
        }
    }
    for component in inputs.project.templates().filter(|template| template.component.is_some()) {
        turn.add(component, None, None);
    }

    let left = if turn.budget.is_exhausted() { &[] } else { left };
    (turn.runs, left.iter().map(|&stack| LaterStack { stack, run: OnceLock::new() }).collect())
}

impl Analysis {
    pub fn has_later_turns(&self) -> bool {
        !self.later.is_empty()
    }

    /// An analysis of each further group of stacks, made when it is asked for. `inputs` are those of this one.
    pub fn later_turns<'a>(&'a self, inputs: Inputs<'a>) -> impl Iterator<Item = Self> + 'a {
        let mut left: Vec<usize> = self.later.iter().map(|later| later.stack).collect();
        std::iter::from_fn(move || {
            let first = self.runs.first().filter(|_| !left.is_empty())?;
            let mut turn = Turn { inputs, catalog: &self.catalog, runs: Vec::new(), budget: first.budget };
            let taken = left.len() - turn.add_stacks(&left, first).len();
            Some(self.of_later_turn(left.drain(..taken).collect(), turn.runs, inputs))
        })
    }

    fn of_later_turn(&self, stacks: Vec<usize>, mut runs: Vec<Run>, inputs: Inputs) -> Self {
        // Rules need what does not vary beside what does.
        runs[0].is_first = true;
        self.optional_reads.complete(inputs, &self.catalog, &runs);
        runs.extend(self.runs.iter().filter(|run| run.template.component.is_some()).cloned());
        Self {
            runs,
            stacks,
            later: Vec::new(),
            catalog: self.catalog.clone(),
            optional_reads: self.optional_reads.clone(),
            packages_at_hand: self.packages_at_hand.clone(),
        }
    }

    /// The program's run for a stack, in whichever turn that is.
    pub fn run_for(&self, stack: usize, inputs: Inputs) -> Option<&Run> {
        let Some(later) = self.later.iter().find(|later| later.stack == stack) else {
            return self.runs.iter().find(|run| run.stack == Some(stack));
        };
        let first = self.runs.first()?;
        Some(later.run.get_or_init(|| Run::new(inputs, &self.catalog, &first.template, Some(stack), Some(first))))
    }
}

/// Runs that share one budget. They end with the one that exhausts it.
struct Turn<'a> {
    inputs: Inputs<'a>,
    catalog: &'a Catalog,
    runs: Vec<Run>,
    budget: Budget,
}

impl Turn<'_> {
    /// Gives back the stacks that there is no room for.
    fn add_stacks<'s>(&mut self, stacks: &'s [usize], first: &Run) -> &'s [usize] {
        // The rules go over what the stacks share in every turn, so a turn is never smaller than that.
        let shared = first.budget.held();
        let most_held = shared + shared.max(limits::TURN_BYTES);

        for (place, &stack) in stacks.iter().enumerate() {
            if self.budget.is_exhausted() {
                break;
            }
            if self.inputs.scenario.reach == Reach::InTurns && self.budget.held() > most_held {
                return &stacks[place..];
            }
            self.add(&first.template, Some(stack), Some(first));
        }
        &[]
    }

    fn add(&mut self, template: &Arc<Template>, stack: Option<usize>, first: Option<&Run>) {
        if self.budget.is_exhausted() {
            return;
        }
        let mut evaluator = Evaluator::new(self.inputs, self.catalog, template, stack);
        evaluator.budget = self.budget.for_next_run();
        let run = Run::of(evaluator, template, first);
        self.budget = run.budget;
        self.runs.push(run);
    }
}

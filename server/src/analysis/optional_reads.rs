//! The reads of a field that some of a project's stacks have and others lack. Those give null on purpose.

use std::sync::OnceLock;

use foldhash::HashSet;

use super::outcome::with_uses;
use super::{Catalog, Fact, Inputs, Miss, Missed, Outcome, Run};
use crate::base::{Span, Text};

#[derive(Default)]
pub struct OptionalReads {
    /// The reads that fail in every real stack; `None` with no such stack. It is not sought until some read fails.
    always_failing: OnceLock<Option<HashSet<Read>>>,
}

/// The key of the component's user, if it is in one, and the place of the field's name.
type Read = (Option<Text>, Span);

impl OptionalReads {
    /// Finds out what it takes to answer for the reads in `runs`.
    pub(super) fn complete(&self, inputs: Inputs, catalog: &Catalog, runs: &[Run]) {
        let is_cut_short = runs.last().is_some_and(|run| run.budget.is_exhausted());
        if !is_cut_short && runs.iter().any(|run| !failed_reads(run).is_empty()) {
            self.always_failing.get_or_init(|| always_failing(inputs, catalog, runs));
        }
    }

    pub fn contains(&self, outcome: &Outcome, missed: &Missed) -> bool {
        let Some(Some(always_failing)) = self.always_failing.get() else { return false };
        outcome.stack.is_some() && !always_failing.contains(&read(outcome, missed))
    }
}

/// The stacks that are not selected count too, so that the choice of stacks changes no verdict.
fn always_failing(inputs: Inputs, catalog: &Catalog, runs: &[Run]) -> Option<HashSet<Read>> {
    let first = runs.first()?;
    let failed_in = |stack: usize| match runs.iter().find(|run| run.stack == Some(stack)) {
        Some(run) => failed_reads(run),
        None => failed_reads(&Run::new(inputs, catalog, &first.template, Some(stack), Some(first))),
    };

    let stacks = &inputs.project.stacks;
    let mut real_stacks = (0..stacks.len()).filter(|&stack| !stacks[stack].is_model());
    let mut always = failed_in(real_stacks.next()?);
    for stack in real_stacks {
        if always.is_empty() {
            break;
        }
        let failed = failed_in(stack);
        always.retain(|read| failed.contains(read));
    }
    Some(always)
}

fn read(outcome: &Outcome, missed: &Missed) -> Read {
    (outcome.user.map(|user| user.key.clone()), missed.segment.span)
}

/// The whole references that name a field which this stack's value lacks.
fn failed_reads(run: &Run) -> HashSet<Read> {
    let mut reads = HashSet::default();
    for outcome in with_uses(run.outcomes().filter(|outcome| outcome.stack.is_some())) {
        for fact in &outcome.evaluated.facts {
            if let Fact::Missed(missed @ Missed { miss: Miss::Unset, .. }) = fact {
                reads.insert(read(&outcome, missed));
            }
        }
    }
    reads
}

//! The results of an analysis, one declaration at a time.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Analysis, Catalog, Evaluated, Fact, Handle, Inputs, Miss, Missed, Run, Subject};
use crate::base::{Span, Text};
use crate::program::{Declaration, Template};
use crate::schema::Binding;

/// One declaration's result.
#[derive(Clone, Copy)]
pub struct Outcome<'a> {
    pub template: &'a Template,
    pub declaration: &'a Declaration,
    /// The stack that it holds for; `None` means all.
    pub stack: Option<usize>,
    pub evaluated: &'a Evaluated,
    pub run: &'a Run,
    /// For a declaration in one use of a component, the resource that uses it.
    pub user: Option<&'a Arc<Handle>>,
}

impl Analysis {
    /// Every result of the program, and of each component on its own, once.
    pub fn outcomes(&self) -> impl Iterator<Item = Outcome<'_>> {
        self.runs.iter().flat_map(Run::outcomes)
    }

    /// As [`Self::outcomes`], with the results inside each use of a component.
    pub fn outcomes_with_uses(&self) -> Vec<Outcome<'_>> {
        with_uses(self.outcomes())
    }

    /// The resources and invokes that had no schema.
    pub fn unchecked(&self) -> usize {
        self.subjects().filter(|subject| subject.is_unchecked()).count()
    }

    /// Each package that is asked for, with its first use.
    pub fn packages(&self) -> Vec<(&Arc<Binding>, &Subject)> {
        let mut seen = HashSet::default();
        let used = self.subjects().filter_map(|subject| Some((subject.binding.as_ref()?, subject)));
        used.filter(|(binding, _)| seen.insert(&binding.request)).collect()
    }

    /// Every token, as often as it is written.
    fn subjects(&self) -> impl Iterator<Item = &Subject> {
        let outcomes = self.runs.iter().filter(|run| run.is_first).flat_map(Run::outcomes);
        outcomes.flat_map(|outcome| &outcome.evaluated.sinks).filter_map(|sink| sink.subject.as_ref())
    }
}

impl Run {
    /// Its results, but for those that it shares with the first run.
    fn outcomes(&self) -> impl Iterator<Item = Outcome<'_>> {
        self.template.declarations.iter().zip(&self.results).filter_map(|(declaration, result)| {
            let evaluated = result.as_deref()?;
            if !self.is_first && !evaluated.varies {
                return None;
            }
            let stack = if evaluated.varies { self.stack } else { None };
            Some(Outcome { template: &self.template, declaration, stack, evaluated, run: self, user: None })
        })
    }
}

fn with_uses<'a>(outcomes: impl Iterator<Item = Outcome<'a>>) -> Vec<Outcome<'a>> {
    let mut all: Vec<Outcome> = outcomes.collect();
    let mut next = 0;
    while let Some(&outer) = all.get(next) {
        next += 1;
        let Some(instance) = &outer.evaluated.instance else { continue };
        let Some(expansion) = &instance.expansion else { continue };
        let in_use = |inner| Outcome { stack: outer.stack, user: Some(&instance.handle), ..inner };
        all.extend(expansion.run.outcomes().map(in_use));
    }
    all
}

/// The reads of a field that some of a project's stacks have and others lack. Those give null on purpose.
#[derive(Default)]
pub struct OptionalReads(HashSet<Read>);

/// The key of the component's user, if it is in one, and the place of the field's name.
type Read = (Option<Text>, Span);

impl OptionalReads {
    /// The stacks that are not selected count too, so that the choice of stacks changes no verdict.
    pub(super) fn find(inputs: Inputs, catalog: &Catalog, runs: &[Run]) -> Self {
        let (Some(program), Some(first)) = (&inputs.project.program, runs.first()) else { return Self::default() };
        let selected: HashMap<usize, HashSet<Read>> =
            runs.iter().filter_map(|run| Some((run.stack?, failed_reads(run)))).collect();
        let mut always_failing: HashSet<&Read> = selected.values().flatten().collect();

        let mut optional = HashSet::default();
        for (place, stack) in inputs.project.stacks.iter().enumerate() {
            if stack.is_model() || always_failing.is_empty() {
                continue;
            }
            let failed = match selected.get(&place) {
                Some(failed) => failed,
                None => &failed_reads(&Run::new(inputs, catalog, program, Some(place), Some(first))),
            };
            optional.extend(always_failing.extract_if(|read| !failed.contains(*read)).cloned());
        }
        Self(optional)
    }

    pub fn contains(&self, outcome: &Outcome, missed: &Missed) -> bool {
        self.0.contains(&read(outcome, missed))
    }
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

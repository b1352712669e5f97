//! The results of an analysis, one declaration at a time.

use std::sync::Arc;

use foldhash::HashSet;

use super::{Analysis, Evaluated, Handle, Run, Subject};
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
    pub(super) fn outcomes(&self) -> impl Iterator<Item = Outcome<'_>> {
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

pub(super) fn with_uses<'a>(outcomes: impl Iterator<Item = Outcome<'a>>) -> Vec<Outcome<'a>> {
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

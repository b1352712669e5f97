//! A first, cheap look at a project: whether anything that it reads has changed, and which projects it refers to.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::path::PathBuf;

use super::soundness;
use super::versions::Versions;
use crate::analysis::{self, Analysis, Inputs, OtherStacks, Purpose, Referent, Scenario};
use crate::diagnostics::masking::Redactor;
use crate::files::Files;
use crate::files::git::Watched;
use crate::plan::build;
use crate::plan::diff::{self, Side};
use crate::program::Project;
use crate::workspace::Neighbours;

pub struct Survey {
    /// Whether it may change of itself. If not, it changes only if a project that it refers to does.
    pub is_touched: bool,
    /// The project files of those.
    pub upstream: BTreeSet<PathBuf>,
}

/// The old version has been loaded through `watched`.
pub fn survey(versions: &Versions, watched: &Watched) -> Survey {
    let mut survey = Survey { is_touched: true, upstream: BTreeSet::new() };
    let Some(new) = versions.new.project() else { return survey };
    let twin = versions.old.project().filter(|old| old.manifest == new.manifest && !watched.saw_difference());
    if twin.is_none() && !new.has_stack_reference() {
        return survey;
    }

    let (project, files): (_, &dyn Files) = twin.map_or((new, versions.today.files), |old| (old, watched));
    let references = References { now: versions.today, then: versions.past(), found: RefCell::default() };
    let inputs = Inputs {
        project,
        schemas: &versions.surroundings.resolver,
        files,
        others: &references,
        stacks: &Vec::from_iter(0..project.stacks.len()),
        scenario: &Scenario { purpose: Purpose::Compared, ..Scenario::default() },
        withheld: &[],
    };
    let analysis = analysis::analyze(inputs);
    let is_at_rest = twin.is_some() && is_evaluated_whole(project, &analysis) && has_sure_contents(inputs, &analysis);

    let Found { upstream, has_lost_one } = references.found.take();
    survey.upstream = upstream;
    survey.is_touched = !is_at_rest || has_lost_one || watched.saw_difference();
    survey
}

/// One that is not has to be named as such, changed or not.
fn is_evaluated_whole(project: &Project, analysis: &Analysis) -> bool {
    let mut stacks = project.stacks.iter().map(|stack| Some(&*stack.name)).chain([None]);
    let runs = analysis.runs.iter().filter(|run| run.template.component.is_none());
    runs.count() == project.stacks.len().max(1) && stacks.all(|stack| soundness::is_understood(project, stack))
}

/// Reads what assets and archives hold, which evaluation does not. Git may not know what they held before.
fn has_sure_contents(inputs: Inputs, analysis: &Analysis) -> bool {
    let declarations = inputs.project.templates().flat_map(|template| &template.declarations);
    if !declarations.flat_map(|declaration| &declaration.calls).any(|call| call.builtin.takes_path()) {
        return true;
    }

    let redactor = Redactor::default();
    analysis.runs.iter().filter(|run| run.template.component.is_none()).all(|run| {
        let plan = build::plan(inputs.project, Some(run), &redactor);
        let side = Side::of_program(inputs, Some(run), &redactor, &plan);
        diff::compare(&side, &side, inputs.schemas, &|_, _| false).uncertain.is_empty()
    })
}

/// Answers as today's stacks do, and notes which are asked for.
struct References<'a> {
    now: &'a Neighbours<'a>,
    then: Neighbours<'a>,
    found: RefCell<Found>,
}

#[derive(Default)]
struct Found {
    upstream: BTreeSet<PathBuf>,
    /// Whether a name led to a stack at the revision, and leads to none today.
    has_lost_one: bool,
}

impl OtherStacks for References<'_> {
    fn find(&self, name: &str, project: &Project, stack: Option<&str>) -> Referent {
        let mut found = self.found.borrow_mut();
        match self.now.stack_named(name, project, stack) {
            Some(id) => _ = found.upstream.insert(id.manifest),
            None => found.has_lost_one |= self.then.stack_named(name, project, stack).is_some(),
        }
        self.now.find(name, project, stack)
    }
}

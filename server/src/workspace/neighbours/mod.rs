//! How the projects of a repository depend on each other. Nothing is read until a reference is met, and nothing twice.

mod dependents;
mod index;
mod links;
mod memory;
mod names;
mod order;
mod survey;
mod users;

use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;
use index::Index;
pub use memory::Memory;
use names::Named;
pub use names::StackId;
use tracing::debug;

use super::Workspace;
use crate::analysis::{Exports, Inputs, NoOtherStacks, OtherStacks, Referent, Scenario, Value};
use crate::diagnostics::masking::{self, KnownSecrets};
use crate::files::{self, Files};
use crate::program::{self, Project};

/// One version of the files, and the projects in it. All who read that version should share one.
pub struct Neighbours<'a> {
    pub files: &'a dyn Files,
    pub workspace: &'a Workspace,
    memory: Arc<Memory>,
}

impl<'a> Neighbours<'a> {
    pub fn new(workspace: &'a Workspace, files: &'a dyn Files) -> Self {
        Self::remembering(workspace, files, Arc::default())
    }

    /// `memory` must be of the same version of the files.
    pub fn remembering(workspace: &'a Workspace, files: &'a dyn Files, memory: Arc<Memory>) -> Self {
        Self { files, workspace, memory }
    }

    fn index_around(&self, project: &Project) -> Arc<Index> {
        self.index(&self.top_of(files::parent(&project.manifest)))
    }

    fn index(&self, top: &Path) -> Arc<Index> {
        self.memory.indexes.get_or_compute(top.to_owned(), || Arc::new(Index::below(top, self.files)))
    }

    fn top_of(&self, folder: &Path) -> PathBuf {
        let given = || self.memory.folders.iter().filter(|given| folder.starts_with(given)).min().cloned();
        self.files.repository_root(folder).or_else(given).unwrap_or_else(|| folder.to_owned())
    }

    /// `None` for one in another language.
    pub fn project(&self, manifest: &Path) -> Option<Arc<Project>> {
        let load = || program::load(manifest, self.files, None).map(Arc::new);
        self.memory.projects.get_or_compute(manifest.to_owned(), load)
    }

    /// From now on, the stack exports nothing in clear that is made of these.
    pub fn withhold(&self, id: StackId, secrets: &KnownSecrets) {
        self.memory.secrets.get_or_compute(id, || secrets.clone());
        self.memory.exports.forget(|_| true);
    }

    /// No evaluation waits for another, so neither a long chain nor a cycle between threads can hang it.
    fn exports(&self, id: &StackId) -> Option<Arc<Exports>> {
        for next in self.left_to_evaluate(id) {
            self.memory.exports.get_or_compute(next.clone(), || self.evaluate(&next));
        }
        self.memory.exports.get(id).flatten()
    }

    /// A stack in a cycle sees no other, so that it exports the same wherever the cycle is entered.
    fn evaluate(&self, id: &StackId) -> Option<Arc<Exports>> {
        debug!(manifest = ?id.manifest, stack = id.stack.as_deref(), "evaluating a referenced stack");
        let project = self.project(&id.manifest)?;
        let surroundings = self.workspace.surroundings_of_neighbour(files::parent(&id.manifest), self.files).ok()?;
        let links = self.links(id);
        let evaluated = Evaluated { neighbours: self, allowed: links.stacks.iter().collect() };
        let stack = id.place_in(&project);
        let inputs = Inputs {
            project: &project,
            schemas: &surroundings.resolver,
            files: self.files,
            others: if self.is_in_cycle(id) { &NoOtherStacks } else { &evaluated },
            stacks: stack.as_slice(),
            scenario: &Scenario { is_of_any_stack: stack.is_none(), ..Scenario::default() },
            withheld: &[],
        };

        let (analysis, redactor) = masking::analyze(inputs, &self.memory.secrets.get(id).unwrap_or_default());
        let run = analysis.program_run()?;
        let is_hidden = |value: &Value| {
            redactor.covers(value.origin()) || value.string().is_some_and(|text| redactor.finds_in(text))
        };
        let secret_texts = redactor.known().and_those_referred_to(&analysis).into_texts();
        Some(Arc::new(Exports { secret_texts, ..Exports::of(&project, run, &is_hidden) }))
    }
}

impl OtherStacks for Neighbours<'_> {
    fn find(&self, name: &str, project: &Project, stack: Option<&str>) -> Referent {
        match self.resolve(name, project, stack) {
            Some(Named::Stack(id)) => self.exports(&id).map_or(Referent::Unknown, Referent::Stack),
            Some(Named::Slip(slip)) => Referent::Slip(slip),
            None => Referent::Unknown,
        }
    }
}

/// The stacks that one refers to, which have been evaluated before it.
struct Evaluated<'a> {
    neighbours: &'a Neighbours<'a>,
    allowed: HashSet<&'a StackId>,
}

impl OtherStacks for Evaluated<'_> {
    fn find(&self, name: &str, project: &Project, stack: Option<&str>) -> Referent {
        let id = self.neighbours.stack_named(name, project, stack).filter(|id| self.allowed.contains(id));
        id.and_then(|id| self.neighbours.memory.exports.get(&id)?).map_or(Referent::Unknown, Referent::Stack)
    }
}

impl StackId {
    fn place_in(&self, project: &Project) -> Option<usize> {
        project.stacks.iter().position(|stack| Some(&stack.name) == self.stack.as_ref())
    }
}

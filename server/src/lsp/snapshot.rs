//! A project that was checked.

use std::path::Path;
use std::sync::Arc;

use super::chosen_stacks::StackWishes;
use crate::driver::check::Checked;
use crate::ide::View;
use crate::syntax::ChunkCache;
use crate::workspace::{Neighbours, Surroundings};

pub struct Snapshot {
    pub surroundings: Arc<Surroundings>,
    pub checked: Checked,
    /// Those that the whole check judges. This one may have judged only one of them.
    pub stacks: Vec<usize>,
}

impl Snapshot {
    pub fn view<'a>(&'a self, neighbours: &'a Neighbours, chunks: &'a ChunkCache, stack: Option<usize>) -> View<'a> {
        View {
            checked: &self.checked,
            schemas: &self.surroundings.resolver,
            files: neighbours.files,
            neighbours,
            chunks,
            stack,
        }
    }

    /// The stack that a request about a file is answered for.
    pub fn stack_for(&self, path: &Path, wishes: &StackWishes) -> Option<usize> {
        let project = &self.checked.project;
        let is_in_file = |&stack: &usize| project.sources.get(project.stacks[stack].file).path == path;
        self.stacks.iter().copied().find(is_in_file).or_else(|| wishes.stack_among(&self.stacks, project))
    }

    pub fn stack_names(&self) -> impl Iterator<Item = &str> {
        self.stacks.iter().map(|&stack| &*self.checked.project.stacks[stack].name)
    }
}

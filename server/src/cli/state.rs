//! The states that `pulint eval` is given.

use std::path::Path;
use std::sync::Arc;

use anyhow::Result;

use super::args::EvalArguments;
use super::terminal;
use crate::analysis::state::State;
use crate::diagnostics::Severity;
use crate::diagnostics::masking::KnownSecrets;
use crate::driver::evaluate::MockSource;
use crate::driver::state;
use crate::program::Project;

pub struct States<'a> {
    arguments: &'a EvalArguments,
    mocks: Option<Arc<State>>,
    pub against: Option<Arc<State>>,
}

impl<'a> States<'a> {
    pub fn read(arguments: &'a EvalArguments) -> Result<Self> {
        let read = |path: Option<&Path>| path.map_or(Ok(None), state::read).map(|state| state.map(Arc::new));
        let (for_mocks, for_comparing) = (arguments.mocks.as_deref(), arguments.against.as_deref().map(Path::new));
        let mocks = read(for_mocks)?;
        let against = if for_comparing == for_mocks { mocks.clone() } else { read(for_comparing)? };
        Ok(Self { arguments, mocks, against })
    }

    pub fn mock_source(&self) -> Option<MockSource<'a>> {
        self.mocks.clone().map(MockSource::State).or(self.arguments.mocks.as_deref().map(MockSource::File))
    }

    pub fn secrets(&self) -> KnownSecrets {
        KnownSecrets::of_texts(self.all().flat_map(|(_, state)| &state.secrets))
    }

    /// The stack that they are of, if the project can have it.
    pub fn stack(&self, project: &Project) -> Option<&str> {
        let stack = &self.all().find_map(|(_, state)| state.owner.as_ref())?.stack;
        let is_possible = project.stacks.iter().all(|each| each.is_model())
            || project.stacks.iter().any(|each| *each.name == **stack);
        is_possible.then_some(stack)
    }

    pub fn warn_of_strangers(&self, project: &Project, stack: Option<&str>) {
        for (flag, state) in self.all() {
            let message = match &state.owner {
                None => "the state is empty: its stack has never been deployed".to_owned(),
                Some(owner) if *owner.project != *project.name => {
                    format!("the state is of project `{}`, and not of `{}`", owner.project, project.name)
                }
                Some(owner) => match stack.filter(|stack| *stack != owner.stack) {
                    Some(stack) => format!("the state is of stack `{}`, and not of `{stack}`", owner.stack),
                    None => continue,
                },
            };
            terminal::complain(Severity::Warning, format!("{flag}: {message}"));
        }
    }

    fn all(&self) -> impl Iterator<Item = (&'static str, &State)> {
        let given = [("--against", &self.against), ("--mocks", &self.mocks)];
        given.into_iter().filter_map(|(flag, state)| Some((flag, state.as_deref()?)))
    }
}

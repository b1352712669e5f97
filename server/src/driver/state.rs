//! A stack's state: reading it, and holding a program against it.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::analysis::Inputs;
use crate::analysis::state::{BadState, SecretTexts, State};
use crate::base::limits;
use crate::driver::dry_run::{self, DryRun};
use crate::driver::evaluate::{EvaluateError, EvaluateOptions, MockSource, evaluate, with_inputs};
use crate::files;
use crate::plan::diff::{self, Difference, Side};
use crate::program::Project;
use crate::syntax::source::decode_text;
use crate::workspace::{Neighbours, Surroundings};

#[derive(Debug, thiserror::Error)]
pub enum StateError {
    #[error("{} is not a state from `pulumi stack export`: {cause}", path.display())]
    Malformed { path: PathBuf, cause: BadState },
    #[error("{} is over the limit of {} for a state or a saved plan", path.display(), limits::describe(limits::PROGRAM_BYTES))]
    TooLarge { path: PathBuf },
}

/// `None` if it is something else, or cannot be read: its other reader says why.
pub fn read(path: &Path) -> Result<Option<State>, StateError> {
    // Opening a pipe would wait for its writer.
    if !path.is_file() {
        return Ok(None);
    }
    let Ok(bytes) = File::open(path).and_then(|file| files::read_up_to(file, limits::PROGRAM_BYTES)) else {
        return Ok(None);
    };
    let bytes = bytes.ok_or_else(|| StateError::TooLarge { path: path.to_owned() })?;

    let state = State::parse(&decode_text(&bytes)).transpose();
    let state = state.map_err(|cause| StateError::Malformed { path: path.to_owned(), cause })?;
    if let Some(state) = &state {
        tracing::info!(?path, resources = state.records.len(), "read a state");
    }
    Ok(state)
}

/// The dry run of a project, and what deploying it would change.
pub fn changes_since(
    state: &Arc<State>,
    project: &mut Project,
    surroundings: &Surroundings,
    neighbours: &Neighbours,
    options: &EvaluateOptions,
) -> Result<(DryRun, Difference), EvaluateError> {
    // Which outputs still hold is for the comparison to say, so the dry run does not simply take them as mocks.
    let mut now = evaluate(project, surroundings, neighbours, options)?;
    let recalling = EvaluateOptions { mocks: Some(MockSource::State(state.clone())), ..options.clone() };
    let side = |inputs: Inputs| dry_run::side(inputs, &options.known_secrets);
    now.side.learn_from(&with_inputs(project, surroundings, neighbours, &recalling, side)?);

    let recorded = Side::of_state(state, &now.side, &SecretTexts::new(now.secrets.texts()));
    let difference = diff::compare(&recorded, &now.side, &surroundings.resolver, &|_, _| false);
    Ok((now, difference))
}

//! A dry run of a project in its surroundings: as it is now, as it was at a revision, or as it was saved.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Instant;

use tracing::{info, info_span};

use crate::analysis::{Mocks, Scenario};
use crate::diagnostics::Policy;
use crate::driver::dry_run::{DryRun, dry_run};
use crate::files::git::Revision;
use crate::files::{Disk, Files};
use crate::plan::{self, Plan};
use crate::program::{self, Project, config_name, locate};
use crate::syntax::source::decode_text;
use crate::syntax::validation::{self, InvalidFile};
use crate::workspace::{self, PathError, Surroundings};

/// Downloads the schemas that the project needs, and evaluates it.
pub fn evaluate(
    mut project: Project,
    surroundings: &Surroundings,
    files: &dyn Files,
    options: &EvaluateOptions,
) -> Result<DryRun, EvaluateError> {
    let _span = info_span!("evaluate", manifest = ?project.manifest).entered();
    let scenario = scenario(&mut project, options)?;

    let resolver = &surroundings.resolver;
    workspace::prefetch(workspace::requests(&project).into_iter().map(|request| (resolver, request)).collect());

    let start = Instant::now();
    let stack = project.stacks.iter().position(|each| Some(&*each.name) == options.stack);
    let run = dry_run(&project, resolver, files, stack, scenario, &surroundings.policy(&Policy::default()));
    info!(stack = options.stack, findings = run.diagnostics.len(), elapsed = ?start.elapsed(), "evaluated the project");
    Ok(run)
}

/// Evaluates the project that was in `folder` at a revision, in today's surroundings. `None` if there was none.
pub fn evaluate_at(
    revision: &Revision,
    folder: &Path,
    surroundings: &Surroundings,
    options: &EvaluateOptions,
) -> Result<Option<DryRun>, EvaluateError> {
    let _span = info_span!("revision").entered();
    let manifest = locate::project_file_in(folder, revision);
    let Some(project) = manifest.and_then(|manifest| program::load(&manifest, revision, None)) else {
        info!(?folder, "there was no YAML project");
        return Ok(None);
    };
    evaluate(project, surroundings, revision, options).map(Some)
}

/// Reads what `pulint eval --format json` printed.
pub fn read_saved_plan(path: &Path) -> Result<Plan, EvaluateError> {
    info!(?path, "reading a saved plan");
    let bytes = fs::read(path).map_err(|cause| PathError { path: path.to_owned(), cause })?;
    let saved: Plan = serde_json::from_str(&decode_text(&bytes))
        .map_err(|cause| EvaluateError::NotAPlan { path: path.to_owned(), cause })?;

    if saved.version != plan::VERSION {
        return Err(EvaluateError::PlanVersion { path: path.to_owned(), version: saved.version });
    }
    Ok(saved)
}

pub struct EvaluateOptions<'a> {
    /// It need not have a file.
    pub stack: Option<&'a str>,
    pub config: Vec<ConfigOverride<'a>>,
    /// Always read from disk, so that both sides of a comparison get the same answers.
    pub mocks: Option<&'a Path>,
    /// Whether the plan will be held against another.
    pub is_compared: bool,
}

/// A config key that is set for one run. Its value may be a secret.
pub struct ConfigOverride<'a> {
    pub key: &'a str,
    pub value: &'a str,
}

#[derive(Debug, thiserror::Error)]
pub enum EvaluateError {
    #[error(transparent)]
    Path(#[from] PathError),
    #[error("{}: {cause}", path.display())]
    Mocks { path: PathBuf, cause: InvalidFile },
    #[error("{} is not a plan from `pulint eval --format json`: {cause}", path.display())]
    NotAPlan { path: PathBuf, cause: serde_json::Error },
    #[error("{} is not a plan from `pulint eval --format json`: its format is version {version}", path.display())]
    PlanVersion { path: PathBuf, version: u64 },
}

fn scenario(project: &mut Project, options: &EvaluateOptions) -> Result<Scenario, EvaluateError> {
    let mut scenario =
        Scenario { stack_name: options.stack.map(Into::into), is_compared: options.is_compared, ..Scenario::default() };
    for ConfigOverride { key, value } in &options.config {
        scenario.config.push((config_name(key, &project.name), (*value).to_owned()));
    }
    if let Some(path) = options.mocks {
        scenario.mocks = read_mocks(path, project)?;
    }
    Ok(scenario)
}

/// The file joins the project's sources, so that findings can point into it.
fn read_mocks(path: &Path, project: &mut Project) -> Result<Mocks, EvaluateError> {
    info!(?path, "reading the mocks");
    let (_, source) = project.sources.add(&workspace::absolute(path)?, Disk.read(path), None);
    let root =
        validation::MOCKS.validate(&source).map_err(|cause| EvaluateError::Mocks { path: path.to_owned(), cause })?;
    Ok(root.as_ref().map(Mocks::read).unwrap_or_default())
}

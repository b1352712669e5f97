//! A dry run of a project in its surroundings, or one that was saved.

use std::fs::File;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use serde::Deserialize;
use tracing::{info, info_span};

use crate::analysis::state::State;
use crate::analysis::{Inputs, Mocks, Purpose, Scenario};
use crate::base::limits;
use crate::diagnostics::Policy;
use crate::diagnostics::masking::KnownSecrets;
use crate::driver::dry_run::{DryRun, dry_run};
use crate::files::{self, Disk, Files};
use crate::plan::{self, Plan};
use crate::program::{Project, config_name};
use crate::syntax::JsonLexer;
use crate::syntax::source::decode_text;
use crate::syntax::validation::{self, InvalidFile};
use crate::workspace::baseline::BaselineError;
use crate::workspace::{self, Neighbours, PathError, Surroundings};

/// Each level of a value may be wrapped in a marker, such as `$secret`, and the plan has a few levels of its own.
const PLAN_NESTING: usize = 3 * limits::VALUE_NESTING;

/// The dry run of one stack.
pub fn evaluate(
    project: &mut Project,
    surroundings: &Surroundings,
    neighbours: &Neighbours,
    options: &EvaluateOptions,
) -> Result<DryRun, EvaluateError> {
    let _span = info_span!("evaluate", manifest = ?project.manifest).entered();
    with_inputs(project, surroundings, neighbours, options, |inputs| {
        let start = Instant::now();
        let run = dry_run(inputs, &surroundings.policy(&Policy::default()), &options.known_secrets);
        info!(stack = options.stack, findings = run.diagnostics.len(), elapsed = ?start.elapsed(), "evaluated the project");
        run
    })
}

/// Downloads the schemas that the project needs, and gives `work` what there is to evaluate.
pub(super) fn with_inputs<T>(
    project: &mut Project,
    surroundings: &Surroundings,
    neighbours: &Neighbours,
    options: &EvaluateOptions,
    work: impl FnOnce(Inputs) -> T,
) -> Result<T, EvaluateError> {
    let scenario = scenario(project, options)?;

    let resolver = &surroundings.resolver;
    workspace::prefetch(workspace::requests(project).into_iter().map(|request| (resolver, request)).collect());

    let stack = project.stacks.iter().position(|each| Some(&*each.name) == options.stack);
    Ok(work(Inputs {
        project,
        schemas: resolver,
        files: neighbours.files,
        others: neighbours,
        stacks: stack.as_slice(),
        scenario: &scenario,
        withheld: &[],
    }))
}

/// Takes out the findings that the settings' baseline has accepted, and says how many.
pub fn apply_baseline(run: &mut DryRun, surroundings: &Surroundings) -> Result<usize, Arc<BaselineError>> {
    let Some(baseline) = &surroundings.baseline else { return Ok(0) };
    Ok(baseline.as_ref().map_err(Arc::clone)?.take_accepted(&mut run.diagnostics).len())
}

/// Reads what `pulint eval --format json` printed.
pub fn read_saved_plan(path: &Path) -> Result<Plan, EvaluateError> {
    info!(?path, "reading a saved plan");
    let read = File::open(path).and_then(|file| files::read_up_to(file, limits::PROGRAM_BYTES));
    let Some(bytes) = read.map_err(|cause| PathError { path: path.to_owned(), cause })? else {
        return Err(EvaluateError::PlanTooLarge { path: path.to_owned() });
    };
    let text = decode_text(&bytes);
    if JsonLexer::nesting(&text) > PLAN_NESTING {
        return Err(EvaluateError::PlanTooDeep { path: path.to_owned() });
    }
    let saved = parse_plan(&text).map_err(|cause| EvaluateError::NotAPlan { path: path.to_owned(), cause })?;

    if saved.version != plan::VERSION {
        return Err(EvaluateError::PlanVersion { path: path.to_owned(), version: saved.version });
    }
    Ok(saved)
}

/// serde_json's own limit of 128 levels is below that on values.
pub fn parse_plan(json: &str) -> serde_json::Result<Plan> {
    let mut parser = serde_json::Deserializer::from_str(json);
    parser.disable_recursion_limit();
    let plan = Plan::deserialize(&mut parser)?;
    parser.end()?;
    Ok(plan)
}

#[derive(Clone, Default)]
pub struct EvaluateOptions<'a> {
    /// It need not have a file.
    pub stack: Option<&'a str>,
    pub config: Vec<ConfigOverride<'a>>,
    /// Always read from disk, so that both sides of a comparison get the same answers.
    pub mocks: Option<MockSource<'a>>,
    pub purpose: Purpose,
    /// What a version that it is held against treats as secret.
    pub known_secrets: KnownSecrets,
}

#[derive(Clone)]
pub enum MockSource<'a> {
    File(&'a Path),
    State(Arc<State>),
}

/// A config key that is set for one run. Its value may be a secret.
#[derive(Clone)]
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
    #[error("{} is not a plan from `pulint eval --format json`: it is over {PLAN_NESTING} levels deep", path.display())]
    PlanTooDeep { path: PathBuf },
    #[error("{} is over the limit of {} for a saved plan", path.display(), limits::describe(limits::PROGRAM_BYTES))]
    PlanTooLarge { path: PathBuf },
}

fn scenario(project: &mut Project, options: &EvaluateOptions) -> Result<Scenario, EvaluateError> {
    let mut scenario =
        Scenario { stack_name: options.stack.map(Into::into), purpose: options.purpose, ..Scenario::default() };
    for ConfigOverride { key, value } in &options.config {
        scenario.config.push((config_name(key, &project.name), (*value).to_owned()));
    }
    match &options.mocks {
        Some(MockSource::File(path)) => scenario.mocks = read_mocks(path, project)?,
        Some(MockSource::State(state)) => scenario.mocks.state = Some(state.clone()),
        None => {}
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

//! `pulint eval`.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::args::{EvalArguments, Format, PlanFormat};
use super::output::{self, Detail, Results};
use super::state::States;
use super::{Status, report_troubles, terminal, working_folder};
use crate::analysis::Purpose;
use crate::base::{names, wording};
use crate::diagnostics::Severity;
use crate::driver::diff::{Histories, OneStack, ReviewError, Standing, one_stack};
use crate::driver::dry_run::DryRun;
use crate::driver::evaluate::{self, ConfigOverride, EvaluateOptions};
use crate::driver::state;
use crate::driver::totals::Totals;
use crate::files::git::GitError;
use crate::files::{self, Disk, FileKind, Files};
use crate::plan::diff::{self, Difference, Origin, Side};
use crate::plan::{self, Plan};
use crate::program::{self, Project, config_name, locate};
use crate::workspace::{self, Neighbours, Surroundings};

pub fn run(arguments: &EvalArguments) -> Result<Status> {
    let cwd = working_folder()?;
    let workspace = arguments.sources.workspace()?;

    let path = workspace::absolute(&arguments.path)?;
    let manifest =
        manifest(&path).with_context(|| format!("there is no Pulumi project at {}", arguments.path.display()))?;
    let surroundings = workspace.surroundings(files::parent(&manifest), &Disk)?;
    let mut project = program::load(&manifest, &Disk, None)
        .with_context(|| format!("{} is not a YAML project", files::relative(&manifest, &cwd)))?;

    let states = States::read(arguments)?;
    let asked = arguments.stack.as_deref().or(locate::stack_name(files::file_name(&path)));
    let stack = choose_stack(&project, asked.or(states.stack(&project)))?;
    let options = evaluate_options(arguments, stack.as_deref(), &states)?;
    states.warn_of_strangers(&project, stack.as_deref());
    warn_of_unread_keys(&project, &options.config);

    let project_name = project.name.clone();
    let today = Neighbours::new(&workspace, &Disk);
    let (mut now, comparison) = match arguments.against.as_deref() {
        Some(revision) if !Path::new(revision).is_file() && !revision.ends_with(".json") => {
            let (now, comparison) = since_revision(revision, project, &surroundings, &today, &options)?;
            (now, Some(comparison))
        }
        Some(against) if let Some(state) = &states.against => {
            let (now, difference) = state::changes_since(state, &mut project, &surroundings, &today, &options)?;
            (now, Some(Comparison { against, origin: Origin::State, difference, standing: Standing::Kept }))
        }
        Some(against) => {
            let now = evaluate::evaluate(&mut project, &surroundings, &today, &options)?;
            let difference = since_saved_plan(Path::new(against), &now, &surroundings)?;
            (now, Some(Comparison { against, origin: Origin::SavedPlan, difference, standing: Standing::Kept }))
        }
        None => (evaluate::evaluate(&mut project, &surroundings, &today, &options)?, None),
    };
    let baselined = evaluate::apply_baseline(&mut now, &surroundings)?;

    now.diagnostics.extend(surroundings.house_faults());
    let mut totals = Totals { projects: 1, unchecked: now.unchecked, baselined, ..Totals::default() };
    totals.count_findings(&now.diagnostics);
    let results = Results { diagnostics: &now.diagnostics, totals: &totals, cwd: &cwd };
    print(&now.plan, &project_name, comparison.as_ref(), &results, arguments.format)?;

    report_troubles(&workspace.store, &[]);
    Ok(if totals.errors > 0 { Status::Faults } else { Status::Clean })
}

/// The answer to `--against`.
struct Comparison<'a> {
    against: &'a str,
    origin: Origin,
    difference: Difference,
    standing: Standing,
}

fn manifest(path: &Path) -> Option<PathBuf> {
    match Disk.kind(path)? {
        FileKind::Folder => locate::project_file_in(path, &Disk),
        FileKind::File => {
            let manifests = locate::manifests_for(path, &Disk);
            manifests.into_iter().find(|manifest| files::file_name(manifest) != locate::PLUGIN_FILE)
        }
    }
}

fn choose_stack(project: &Project, asked: Option<&str>) -> Result<Option<String>> {
    let real: Vec<&str> = project.stacks.iter().filter(|stack| !stack.is_model()).map(|stack| &*stack.name).collect();
    let Some(asked) = asked else {
        if real.len() > 1 {
            bail!("choose a stack with --stack: {}", real.join(", "));
        }
        return Ok(real.first().map(|&only| only.to_owned()));
    };

    // A stack may be named with its organization and project.
    let name = asked.rsplit('/').next().unwrap_or(asked);
    let has_file = project.stacks.iter().any(|stack| &*stack.name == name);
    if !has_file && !real.is_empty() {
        bail!("there is no stack `{name}`; the stacks are {}", wording::list(&real, "and"));
    }
    Ok(Some(name.to_owned()))
}

fn evaluate_options<'a>(
    arguments: &'a EvalArguments,
    stack: Option<&'a str>,
    states: &States<'a>,
) -> Result<EvaluateOptions<'a>> {
    let mut config = Vec::new();
    for setting in &arguments.config {
        // The text is not repeated, since it may be a secret.
        let (key, value) = setting.split_once('=').context("--config takes KEY=VALUE")?;
        config.push(ConfigOverride { key, value });
    }
    Ok(EvaluateOptions {
        stack,
        config,
        mocks: states.mock_source(),
        purpose: match (&arguments.against, arguments.format) {
            (Some(_), _) => Purpose::Compared,
            (None, PlanFormat::Json) => Purpose::Saved,
            (None, _) => Purpose::Shown,
        },
        known_secrets: states.secrets(),
    })
}

fn warn_of_unread_keys(project: &Project, config: &[ConfigOverride]) {
    let Some(program) = &project.program else { return };
    for &ConfigOverride { key, .. } in config {
        let name = config_name(key, &project.name);
        let is_read = program.declaration(key).is_some()
            || program.references().any(|reference| config_name(&reference.root.text, &project.name) == name);
        if is_read {
            continue;
        }

        let mut message = format!("--config: the program does not read `{key}`");
        if let Some(near) = names::nearest(&name, program.config_keys().map(|(key, _)| &*key.name)) {
            message += &format!("; did you mean `{near}`?");
        }
        terminal::complain(Severity::Warning, message);
    }
}

fn since_saved_plan(path: &Path, now: &DryRun, surroundings: &Surroundings) -> Result<Difference> {
    let saved = evaluate::read_saved_plan(path)?;
    let mut note = "a saved plan holds no secrets, nor how a built-in computes an unknown".to_owned();
    if saved.settings.is_none() {
        note += ", and this one has no provider config and no files' contents";
    }
    terminal::complain(Severity::Note, format!("{note}, so a change to those does not show"));

    let saved = Side::of_saved_plan(&saved, &|text| now.secrets.is_in(text));
    Ok(diff::compare(&saved, &now.side, &surroundings.resolver, &|_, _| false))
}

fn since_revision<'a>(
    against: &'a str,
    project: Project,
    surroundings: &Arc<Surroundings>,
    today: &Neighbours,
    options: &EvaluateOptions,
) -> Result<(DryRun, Comparison<'a>)> {
    match one_stack(project, &mut Histories::at(against), surroundings.clone(), today, options) {
        Ok(OneStack { now, standing, difference }) => {
            Ok((now, Comparison { against, origin: Origin::Program, difference, standing }))
        }
        Err(ReviewError::Git(cause)) => match *cause {
            GitError::UnknownRevision { .. } => {
                bail!("--against: `{against}` is neither a file nor a revision: {cause}")
            }
            _ => bail!("--against: {cause}"),
        },
        Err(other) => Err(other.into()),
    }
}

fn print(
    plan: &Plan,
    project_name: &str,
    comparison: Option<&Comparison>,
    results: &Results,
    format: PlanFormat,
) -> Result<()> {
    match format {
        PlanFormat::Text => {
            let text = match comparison {
                Some(Comparison { difference, standing: Standing::NotCompared, .. }) => {
                    plan::text::changes(difference, terminal::paint).trim_start().to_owned()
                }
                Some(Comparison { against, origin, difference, .. }) => {
                    plan::text::difference(difference, against, *origin, terminal::paint)
                }
                None => plan::text::plan(plan, project_name, terminal::paint),
            };
            terminal::print(&(text + &findings(results)))
        }
        PlanFormat::Json => {
            let difference = comparison.map(|comparison| &comparison.difference);
            terminal::print(&output::json::plan(plan, difference, results))
        }
        PlanFormat::Mermaid => {
            terminal::print(&plan::mermaid::graph(plan))?;
            terminal::print_aside(&findings(results));
            Ok(())
        }
    }
}

fn findings(results: &Results) -> String {
    if results.diagnostics.is_empty() {
        return String::new();
    }
    format!("\n{}", output::render(results, Format::Text, Detail::Findings))
}

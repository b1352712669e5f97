//! `pulint eval`.

use std::path::{Path, PathBuf};

use super::args::{Eval, Format, PlanFormat};
use super::output::{self, Results, Summary};
use super::{Outcome, Status, absolute, terminal, working_folder};
use crate::analysis::{Mocks, Scenario};
use crate::base::{names, wording};
use crate::diagnostics::Policy;
use crate::driver::dry_run::{DryRun, dry_run};
use crate::files::git::Revision;
use crate::files::{self, Disk, FileKind, Files};
use crate::plan::{self, Plan, diff};
use crate::program::{self, Project, config_name, locate};
use crate::syntax::validation;
use crate::workspace::{self, Surroundings};

pub fn run(arguments: &Eval) -> Outcome {
    let (cwd, workspace, path) = (working_folder()?, arguments.sources.workspace()?, absolute(&arguments.path)?);
    let manifest =
        manifest(&path).ok_or_else(|| format!("there is no Pulumi project at {}", arguments.path.display()))?;
    let surroundings = workspace.surroundings(files::parent(&manifest), &Disk)?;
    let project = program::load(&manifest, &Disk, None)
        .ok_or_else(|| format!("{} is not a YAML project", files::relative(&manifest, &cwd)))?;
    let stack = choose_stack(&project, arguments.stack.as_deref().or(locate::stack_name(files::file_name(&path))))?;
    warn_of_unread_keys(&project, &arguments.config);
    let (name, root) = (project.name.clone(), project.root.clone());
    let now = evaluate(project, &surroundings, &Disk, stack.as_deref(), arguments)?;

    let mut difference = None;
    if let Some(against) = &arguments.against {
        difference = Some(if Path::new(against).is_file() || against.ends_with(".json") {
            terminal::complain("note", "a saved plan holds no secrets, so a changed secret does not show");
            diff::compare(&saved_plan(Path::new(against))?, &now.plan, &surroundings.resolver)
        } else {
            let revision = Revision::open(&root, against)?;
            let earlier = locate::project_file_in(files::parent(&manifest), &revision)
                .and_then(|manifest| program::load(&manifest, &revision, None));
            let earlier = earlier
                .map(|project| evaluate(project, &surroundings, &revision, stack.as_deref(), arguments))
                .transpose()?;
            if earlier
                .iter()
                .flat_map(|earlier| &earlier.diagnostics)
                .any(|each| each.finding.severity == crate::diagnostics::Severity::Error)
            {
                terminal::complain(
                    "warning",
                    &format!("the program has errors at {against}, so some of its values may be unknown"),
                );
            }
            diff::compare(
                &earlier.map(|earlier| earlier.fingerprinted).unwrap_or_default(),
                &now.fingerprinted,
                &surroundings.resolver,
            )
        });
    }

    let mut summary = Summary { projects: 1, unchecked: now.unchecked, ..Summary::default() };
    summary.count(&now.diagnostics);
    let report = Results { diagnostics: &now.diagnostics, summary: &summary, cwd: &cwd };
    let findings = || {
        if now.diagnostics.is_empty() {
            String::new()
        } else {
            format!("\n{}", output::render(&report, Format::Text, false))
        }
    };
    match (arguments.format, difference.as_ref().zip(arguments.against.as_ref())) {
        (PlanFormat::Text, Some((difference, against))) => {
            terminal::print(&(plan::text::difference(difference, against, terminal::paint) + &findings()))?
        }
        (PlanFormat::Text, None) => {
            terminal::print(&(plan::text::plan(&now.plan, &name, terminal::paint) + &findings()))?
        }
        (PlanFormat::Json, _) => terminal::print(&output::json::plan(&now.plan, difference.as_ref(), &report))?,
        (PlanFormat::Mermaid, _) => {
            terminal::print(&plan::mermaid::graph(&now.plan))?;
            terminal::print_aside(&findings());
        }
    }
    workspace.store.troubles().iter().for_each(|trouble| terminal::complain("warning", trouble));
    Ok(if summary.errors > 0 { Status::Faults } else { Status::Clean })
}

fn manifest(path: &Path) -> Option<PathBuf> {
    match Disk.kind(path)? {
        FileKind::Folder => locate::project_file_in(path, &Disk),
        FileKind::File => locate::manifests_for(path, &Disk)
            .into_iter()
            .find(|manifest| files::file_name(manifest) != locate::PLUGIN_FILE),
    }
}

fn choose_stack(project: &Project, asked: Option<&str>) -> Result<Option<String>, String> {
    let real: Vec<&str> = project.stacks.iter().filter(|stack| !stack.is_model()).map(|stack| &*stack.name).collect();
    // A stack may be named with its organization and project.
    match (asked.and_then(|name| name.rsplit('/').next()), &real[..]) {
        (Some(name), _) if real.is_empty() || project.stacks.iter().any(|stack| &*stack.name == name) => {
            Ok(Some(name.to_owned()))
        }
        (Some(name), _) => Err(format!("there is no stack `{name}`; the stacks are {}", wording::list(&real, "and"))),
        (None, [] | [_]) => Ok(real.first().map(|&only| only.to_owned())),
        (None, _) => Err(format!("choose a stack with --stack: {}", real.join(", "))),
    }
}

fn warn_of_unread_keys(project: &Project, settings: &[String]) {
    let Some(program) = &project.program else { return };
    for (key, _) in settings.iter().filter_map(|setting| setting.split_once('=')) {
        let name = config_name(key, &project.name);
        if program.declaration(key).is_none()
            && program.references().all(|reference| config_name(&reference.root.text, &project.name) != name)
        {
            let near = names::nearest(&name, program.config_keys().map(|(key, _)| &*key.name))
                .map(|near| format!("; did you mean `{near}`?"));
            terminal::complain(
                "warning",
                &format!("--config: the program does not read `{key}`{}", near.unwrap_or_default()),
            );
        }
    }
}

fn evaluate(
    mut project: Project,
    surroundings: &Surroundings,
    files: &dyn Files,
    stack: Option<&str>,
    arguments: &Eval,
) -> Result<DryRun, String> {
    let mut scenario =
        Scenario { stack_name: stack.map(Into::into), is_compared: arguments.against.is_some(), ..Scenario::default() };
    for setting in &arguments.config {
        // The text is not repeated, since it may be a secret.
        let (key, value) = setting.split_once('=').ok_or("--config takes KEY=VALUE")?;
        scenario.config.push((config_name(key, &project.name), value.to_owned()));
    }
    if let Some(path) = &arguments.mocks {
        let (_, source) = project.sources.add(&absolute(path)?, Disk.read(path), None);
        let root = validation::MOCKS.accept(&source).map_err(|cause| format!("{}: {cause}", path.display()))?;
        scenario.mocks = root.as_ref().map(Mocks::read).unwrap_or_default();
    }
    workspace::prefetch(
        workspace::requests(&project).into_iter().map(|request| (&surroundings.resolver, request)).collect(),
    );
    let place = project.stacks.iter().position(|each| Some(&*each.name) == stack);
    Ok(dry_run(&project, &surroundings.resolver, files, place, scenario, &surroundings.policy(&Policy::default())))
}

fn saved_plan(path: &Path) -> Result<Plan, String> {
    let fail = |cause: &dyn std::fmt::Display| {
        format!("{} is not a plan from `pulint eval --format json`: {cause}", path.display())
    };
    let text = crate::syntax::source::decode_text(
        &std::fs::read(path).map_err(|error| format!("{}: {error}", path.display()))?,
    );
    match serde_json::from_str::<Plan>(&text).map_err(|error| fail(&error))? {
        saved if saved.version == plan::VERSION => Ok(saved),
        saved => Err(fail(&format_args!("its format is version {}", saved.version))),
    }
}

//! `pulint check`.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::Check;
use super::output::{self, Results, Summary};
use super::{Outcome, Status, absolute, discover, terminal, working_folder};
use crate::base::{FileId, wording};
use crate::diagnostics::masking::Redactor;
use crate::diagnostics::{Diagnostic, Policy, Safety};
use crate::driver::check::{self, Checked};
use crate::driver::fix::{self, Change};
use crate::files::{self, Disk, Files, Overlay};
use crate::program::{self, Project};
use crate::workspace::Surroundings;
use crate::workspace::baseline::Baseline;

/// What is kept of one project once it has been checked.
#[derive(Default)]
struct Done {
    diagnostics: Vec<Diagnostic>,
    summary: Summary,
    lacks_schema: bool,
    files: Vec<PathBuf>,
    /// Each with its text before and after as it may be printed.
    changes: Vec<(Change, [String; 2])>,
}

pub fn run(arguments: &Check) -> Outcome {
    let (cwd, workspace) = (working_folder()?, arguments.sources.workspace()?);
    let mut files = Overlay { base: &Disk, texts: Default::default() };
    let piped = piped_file(arguments)?;
    if let Some(path) = &piped {
        let text =
            files::read_limited(std::io::stdin()).map_err(|error| format!("standard input cannot be read: {error}"))?;
        files.texts.insert(path.clone(), text);
    }
    let paths =
        piped.clone().map(|path| vec![path]).or(Some(arguments.paths.clone()).filter(|paths| !paths.is_empty()));
    let discover::Found { projects, mut troubles } =
        discover::projects(&paths.unwrap_or_else(|| vec![".".into()]), &files, &workspace);
    troubles.extend(unknown_stacks(&arguments.stack, &projects));
    let policy = Policy {
        stacks: arguments.stack.clone(),
        selected: arguments.select.clone(),
        ignored: arguments.ignore.clone(),
        ..Policy::default()
    };
    let baselines = baselines(arguments, &workspace.all_surroundings())?;
    let baseline_for = |surroundings: &Surroundings| {
        if arguments.baseline.is_some() {
            baselines.values().next()
        } else {
            baselines.get(surroundings.settings.baseline.as_ref()?)
        }
    };
    let results = discover::in_parallel(projects, |(project, surroundings)| {
        check_one(project, &surroundings, baseline_for(&surroundings), &files, &policy, arguments)
    });

    let mut all = Done::default();
    for mut done in results {
        all.summary.absorb(done.summary);
        all.lacks_schema |= done.lacks_schema;
        all.diagnostics.append(&mut done.diagnostics);
        all.files.append(&mut done.files);
        all.changes.append(&mut done.changes);
    }
    let about_settings =
        workspace.all_surroundings().into_iter().flat_map(|surroundings| surroundings.settings.diagnostics.clone());
    let own = about_settings.chain(baselines.values().flat_map(Baseline::diagnostics));
    all.diagnostics.extend(own.filter_map(|each| Some(Diagnostic { finding: policy.apply(each.finding)?, ..each })));
    crate::diagnostics::sort(&mut all.diagnostics);
    // Projects that share a component make the same change to it.
    all.changes.sort_by(|left, right| left.0.before.path.cmp(&right.0.before.path));
    all.changes.dedup_by(|left, right| left.0.before.path == right.0.before.path);

    if arguments.fix && !arguments.diff && piped.is_none() {
        troubles.extend(all.changes.iter().filter_map(|(change, _)| write(change, &cwd).err()));
    }
    if let Some(path) = &arguments.write_baseline {
        all.summary.baselined = write_baseline(&absolute(path)?, &mut all)?;
    }
    all.summary.count(&all.diagnostics);
    let report = Results { diagnostics: &all.diagnostics, summary: &all.summary, cwd: &cwd };
    match &piped {
        _ if arguments.diff => terminal::print(
            &all.changes
                .iter()
                .map(|(change, texts)| diff(&files::relative(&change.before.path, &cwd), texts))
                .collect::<String>(),
        )?,
        Some(path) if arguments.fix => {
            let fixed = all
                .changes
                .iter()
                .find(|(change, _)| change.before.path == *path)
                .map(|(change, _)| change.text.clone());
            terminal::print(&fixed.unwrap_or_else(|| crate::syntax::source::decode_text(&files.texts[path])))?;
            terminal::print_aside(&output::render(&report, arguments.format, arguments.statistics));
        }
        _ if all.summary.projects == 0 && !troubles.is_empty() => {}
        _ => terminal::print(&output::render(&report, arguments.format, arguments.statistics))?,
    }
    workspace.store.troubles().iter().for_each(|trouble| terminal::complain("warning", trouble));
    if arguments.require_schemas && all.lacks_schema {
        troubles.push("a schema is unavailable, and --require-schemas was given".into());
    }
    troubles.iter().for_each(|trouble| terminal::complain("error", trouble));
    let has_faults = all.summary.errors > 0 || (arguments.deny_warnings && all.summary.warnings > 0);
    Ok(if !troubles.is_empty() {
        Status::Trouble
    } else if has_faults {
        Status::Faults
    } else {
        Status::Clean
    })
}

fn piped_file(arguments: &Check) -> Result<Option<PathBuf>, String> {
    let has_dash = arguments.paths.iter().any(|path| path == Path::new("-"));
    if (has_dash || arguments.stdin_filename.is_some()) && arguments.paths.len() > usize::from(has_dash) {
        return Err("give either standard input or paths, not both".into());
    }
    arguments.stdin_filename.as_deref().or(has_dash.then_some(Path::new("Pulumi.yaml"))).map(absolute).transpose()
}

fn unknown_stacks(wanted: &[String], projects: &[(Project, Arc<Surroundings>)]) -> Vec<String> {
    let known: BTreeSet<&str> =
        projects.iter().flat_map(|(project, _)| &project.stacks).map(|stack| &*stack.name).collect();
    let others = if known.is_empty() {
        "there is no stack file".to_owned()
    } else {
        format!("the stacks are {}", wording::list(&known, "and"))
    };
    let unknown = wanted.iter().filter(|name| !projects.is_empty() && !known.contains(name.as_str()));
    unknown.map(|name| format!("no project has a stack `{name}`; {others}")).collect()
}

fn baselines(arguments: &Check, all_surroundings: &[Arc<Surroundings>]) -> Result<BTreeMap<PathBuf, Baseline>, String> {
    match &arguments.baseline {
        _ if arguments.write_baseline.is_some() => Ok(BTreeMap::new()),
        Some(path) => Ok([(path.clone(), Baseline::read(&absolute(path)?)?)].into()),
        None => all_surroundings
            .iter()
            .filter_map(|surroundings| surroundings.settings.baseline.clone().zip(surroundings.baseline.clone()))
            .map(|(path, baseline)| Ok((path, baseline?)))
            .collect(),
    }
}

fn check_one(
    project: Project,
    surroundings: &Surroundings,
    baseline: Option<&Baseline>,
    files: &dyn Files,
    asked: &Policy,
    arguments: &Check,
) -> Done {
    let (manifest, policy, baselined) = (project.manifest.clone(), surroundings.policy(asked), std::cell::Cell::new(0));
    let check = |project: Project, files: &dyn Files| {
        let mut checked = check::check(project, &surroundings.resolver, files, &policy);
        baselined.set(surroundings.sift(&mut checked.verdict.diagnostics, baseline));
        checked
    };
    let checked = check(project, files);
    let mut done = Done::of(&checked, baselined.get());
    if arguments.fix || arguments.diff {
        let redactor = checked.verdict.redactor.clone();
        let fixed =
            fix::fix(checked, if arguments.unsafe_fixes { Safety::Unsafe } else { Safety::Safe }, files, &|files| {
                Some(check(program::load(&manifest, files, None)?, files))
            });
        if !arguments.diff {
            done = Done::of(&fixed.checked, baselined.get());
            done.summary.fixed = fixed.count;
        }
        let printable = |change: Change| {
            let file = fixed.checked.project.sources.find(&change.before.path).unwrap_or_default();
            let later = &fixed.checked.verdict.redactor;
            let texts =
                [masked(&redactor, later, file, &change.before.text), masked(later, &redactor, file, &change.text)];
            (change, texts)
        };
        done.changes = fixed.changes.into_iter().map(printable).collect();
    }
    done
}

/// A file's text without what is flagged in it, nor what is flagged in its other version.
fn masked(own: &Redactor, other: &Redactor, file: FileId, text: &str) -> String {
    let text = own.excerpt(file, text, 0..text.len());
    other.without_places().excerpt(file, &text, 0..text.len())
}

impl Done {
    fn of(checked: &Checked, baselined: usize) -> Self {
        Self {
            diagnostics: checked.verdict.diagnostics.clone(),
            summary: Summary { baselined, ..Summary::of(&checked.analysis) },
            lacks_schema: checked.verdict.lacks_schema,
            files: checked.project.sources.iter().map(|(_, source)| source.path.clone()).collect(),
            changes: Vec::new(),
        }
    }
}

fn write(change: &Change, cwd: &Path) -> Result<(), String> {
    let (source, shown) = (&change.before, files::relative(&change.before.path, cwd));
    if Disk.read(&source.path).is_ok_and(|now| *now == *source.encoding.encode(&source.text)) {
        files::write_atomically(&source.path, &source.encoding.encode(&change.text))
            .map_err(|error| format!("{shown} was not fixed: {error}"))
    } else {
        Err(format!("{shown} was not fixed: it changed while it was being checked"))
    }
}

/// Moves the findings into the baseline, and says how many that holds.
fn write_baseline(path: &Path, all: &mut Done) -> Result<usize, String> {
    let existing = if path.exists() { Baseline::read(path)? } else { Baseline::empty(path) };
    let total = existing.record(&all.files.drain(..).collect(), &all.diagnostics)?;
    Baseline::read(path)?.filter(&mut all.diagnostics);
    Ok(total)
}

fn diff(path: &str, [before, after]: &[String; 2]) -> String {
    let path = crate::base::wording::printable(path);
    let lines = similar::TextDiff::configure().timeout(std::time::Duration::from_secs(5)).diff_lines(before, after);
    let text = lines.unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string();
    let line = |line: &str| terminal::paint(line.chars().next().unwrap_or(' '), &output::without_escapes(line));
    text.split_inclusive('\n').map(line).collect()
}

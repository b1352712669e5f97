//! `pulint check`.

mod fixes;
mod stdin;

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::{Result, anyhow};
use fixes::Written;
use stdin::PipedFile;

use super::args::CheckArguments;
use super::output::{self, Detail, Results};
use super::{Status, house, report_troubles, terminal, working_folder};
use crate::analysis::Reach;
use crate::base::wording;
use crate::diagnostics::{Policy, Safety, Severity};
use crate::driver::batch::{self, BaselineChoice, Batch, BatchOptions, Fixing};
use crate::driver::totals::Totals;
use crate::files::{self, Disk, Overlay};
use crate::workspace::baseline::Baseline;
use crate::workspace::discover::{self, FoundProject};
use crate::workspace::neighbours::Memory;
use crate::workspace::{self, Neighbours, Workspace};

pub fn run(arguments: &CheckArguments) -> Result<Status> {
    let cwd = working_folder()?;
    let workspace = arguments.sources.workspace()?;

    let mut piped = PipedFile::read(arguments)?;
    let mut run = check(arguments, &workspace, piped.as_ref(), fixing(arguments))?;
    if arguments.fix && !arguments.diff && !run.batch.changes.is_empty() {
        let written = match &mut piped {
            Some(piped) => Written { fixes: piped.apply_fixes(&run.batch), troubles: Vec::new() },
            None => fixes::write(&run.batch, &cwd),
        };

        // The report is of the files as they now are, whichever of them could be written.
        run = check(arguments, &workspace, piped.as_ref(), Fixing::Off)?;
        run.batch.totals.fixed = written.fixes;
        run.troubles.extend(written.troubles);
    }

    let CheckRun { mut batch, mut troubles, skipped_links } = run;
    if let Some(path) = &arguments.write_baseline {
        batch.write_baseline(&workspace::absolute(path)?)?;
    }

    if arguments.diff {
        fixes::print_diff(&batch, &cwd)?;
    } else if let Some(piped) = &piped
        && arguments.fix
    {
        terminal::print_bytes(&piped.bytes)?;
        terminal::print_aside(&render(&batch, arguments, &cwd));
    } else if batch.totals.projects > 0 || troubles.is_empty() {
        terminal::print(&render(&batch, arguments, &cwd))?;
    }

    for link in &skipped_links {
        let link = files::relative(link, &cwd);
        let warning = format!("a project behind the link {link} is not checked; name the link to check it");
        terminal::complain(Severity::Warning, warning);
    }
    if batch.totals.stale > 0 {
        let stale = wording::count(batch.totals.stale, "stale finding");
        terminal::complain(
            Severity::Note,
            format!("the baseline has {stale}; `--write-baseline` drops what is mended"),
        );
    }
    if arguments.require_schemas && batch.lacks_schema {
        troubles.push(anyhow!("a schema is unavailable, and --require-schemas was given"));
    }
    report_troubles(&workspace.store, &troubles);
    Ok(status(&batch.totals, &troubles, arguments))
}

struct CheckRun {
    batch: Batch,
    troubles: Vec<anyhow::Error>,
    skipped_links: BTreeSet<PathBuf>,
}

fn check(
    arguments: &CheckArguments,
    workspace: &Workspace,
    piped: Option<&PipedFile>,
    fixing: Fixing,
) -> Result<CheckRun> {
    let mut files = Overlay { base: &Disk, texts: Default::default() };
    if let Some(piped) = piped {
        files.texts.insert(piped.path.clone(), piped.bytes.clone());
    }

    let paths = paths(arguments, piped);
    let folders = paths.iter().filter_map(|path| workspace::absolute(path).ok()).filter(|path| path.is_dir());
    let neighbours = Neighbours::remembering(workspace, &files, Arc::new(Memory::within(folders.collect())));
    let discovery = match piped {
        Some(_) => discover::projects(&paths, &files, workspace),
        None => discover::projects_and_dependents(&paths, &neighbours, workspace),
    };
    let mut troubles: Vec<anyhow::Error> = discovery.troubles.into_iter().map(Into::into).collect();
    troubles.extend(unknown_stacks(&arguments.stack, &discovery.projects));
    troubles.extend(house::unknown_names(arguments.select.iter().chain(&arguments.ignore), workspace));

    let mut options = batch_options(arguments, discovery.named_stack_files, fixing)?;
    if troubles.is_empty() {
        options.searched = paths.iter().map(|path| workspace::absolute(path)).collect::<Result<_, _>>()?;
    }
    let batch = batch::check_all(discovery.projects, workspace, &neighbours, &options)?;
    Ok(CheckRun { batch, troubles, skipped_links: discovery.skipped_links })
}

fn paths(arguments: &CheckArguments, piped: Option<&PipedFile>) -> Vec<PathBuf> {
    match piped {
        Some(piped) => vec![piped.path.clone()],
        None if arguments.paths.is_empty() => vec![".".into()],
        None => arguments.paths.clone(),
    }
}

fn unknown_stacks(wanted: &[String], projects: &[FoundProject]) -> Vec<anyhow::Error> {
    if projects.is_empty() {
        return Vec::new();
    }

    let known: BTreeSet<&str> =
        projects.iter().flat_map(|found| &found.project.stacks).map(|stack| &*stack.name).collect();
    let others = if known.is_empty() {
        "there is no stack file".to_owned()
    } else {
        format!("the stacks are {}", wording::list(&known, "and"))
    };

    let unknown = wanted.iter().filter(|name| !known.contains(name.as_str()));
    unknown.map(|name| anyhow!("no project has a stack `{name}`; {others}")).collect()
}

fn batch_options(arguments: &CheckArguments, named_files: Vec<PathBuf>, fixing: Fixing) -> Result<BatchOptions> {
    let policy = Policy {
        // A fix is proven on the values of every stack, side by side.
        reach: if let Fixing::Off = fixing { Reach::InTurns } else { Reach::Whole },
        stacks: arguments.stack.clone(),
        named_files: named_files.into(),
        selected: arguments.select.clone(),
        ignored: arguments.ignore.clone(),
        ..Policy::default()
    };

    let baseline = match &arguments.baseline {
        Some(path) => BaselineChoice::Given(Baseline::read(&workspace::absolute(path)?)?),
        None if arguments.write_baseline.is_some() => BaselineChoice::Off,
        None => BaselineChoice::FromSettings,
    };

    Ok(BatchOptions { policy, baseline, fixing, searched: Vec::new() })
}

fn fixing(arguments: &CheckArguments) -> Fixing {
    let allowed = if arguments.unsafe_fixes { Safety::Unsafe } else { Safety::Safe };
    if arguments.diff {
        Fixing::Preview(allowed)
    } else if arguments.fix {
        Fixing::Apply(allowed)
    } else {
        Fixing::Off
    }
}

fn render(batch: &Batch, arguments: &CheckArguments, cwd: &Path) -> String {
    let results = Results { diagnostics: &batch.diagnostics, totals: &batch.totals, cwd };
    let detail = if arguments.statistics { Detail::Statistics } else { Detail::Findings };
    output::render(&results, arguments.format, detail)
}

fn status(totals: &Totals, troubles: &[anyhow::Error], arguments: &CheckArguments) -> Status {
    if !troubles.is_empty() {
        Status::Trouble
    } else if totals.errors > 0 || (arguments.deny_warnings && totals.warnings > 0) {
        Status::Faults
    } else {
        Status::Clean
    }
}

//! Whether a project evaluates well enough to be compared. What a fault keeps out of a plan would pass for deleted.

use std::collections::BTreeSet;

use foldhash::HashSet;

use crate::base::{FileId, wording};
use crate::diagnostics::Diagnostic;
use crate::driver::dry_run::DryRun;
use crate::files;
use crate::plan::Plan;
use crate::program::{Area, LoadProblem, Project, SkipReason};

/// Why a plan cannot be trusted to hold all that the project declares.
pub fn obstacle(project: &Project, other: Option<&Project>, run: &DryRun, stack: Option<&str>) -> Option<String> {
    if is_generated(project) {
        return Some("another tool makes its program".into());
    }

    // What neither side can read is missing from both alike.
    let unread_by_other = other.map(unread).unwrap_or_default();
    let unread = &unread(project) - &unread_by_other;
    if other.is_some() && !unread.is_empty() {
        return Some(format!("{} cannot be read", wording::list(unread, "and")));
    }

    if is_understood(project, stack) && is_planned_whole(project, &run.plan) {
        return None;
    }
    let gravest = run.diagnostics.iter().rev().max_by_key(|each| each.finding.severity);
    Some(gravest.map_or("a part of it is not understood".into(), located))
}

fn located(diagnostic: &Diagnostic) -> String {
    let source = diagnostic.source();
    let line = source.position(diagnostic.finding.span.start).line;
    format!("{}:{line}: {}", files::file_name(&source.path), diagnostic.finding.message)
}

/// Whether the program and the stack's file were understood whole.
pub fn is_understood(project: &Project, stack: Option<&str>) -> bool {
    let others = project.stacks.iter().filter(|other| Some(&*other.name) != stack);
    let other_files: HashSet<FileId> = others.map(|other| other.file).collect();

    let hides_declarations = |problem: &LoadProblem| match problem {
        LoadProblem::Shape { area, .. } => *area == Area::Structure,
        LoadProblem::Alias(_)
        | LoadProblem::NoType(_)
        | LoadProblem::Outdented { .. }
        | LoadProblem::DuplicateName { .. }
        | LoadProblem::Cycle(_)
        | LoadProblem::MissingPackage { .. } => true,
        _ => false,
    };
    project.program.is_some()
        && project.sources.iter().all(|(file, source)| source.is_sound() || other_files.contains(&file))
        && !project.stacks.iter().any(|own| Some(&*own.name) == stack && own.is_partial)
        && !project.problems.iter().any(hides_declarations)
}

/// Whether evaluation reached every resource. It stops at a limit.
fn is_planned_whole(project: &Project, plan: &Plan) -> bool {
    let planned: HashSet<&str> = plan.resources.iter().map(|resource| resource.key.as_str()).collect();
    let mut declarations = project.program.iter().flat_map(|program| &program.declarations);
    declarations.all(|each| each.resource().is_none() || each.is_shadowed || planned.contains(&*each.name))
}

/// The names of the files and folders that belong to the project and could not be read.
fn unread(project: &Project) -> BTreeSet<&str> {
    let mut names = BTreeSet::new();
    for problem in &project.problems {
        if let LoadProblem::Skipped { path, reason: SkipReason::Unreadable(_) | SkipReason::BrokenLink, .. } = problem {
            names.insert(files::file_name(path));
        }
    }
    names
}

/// Whether another tool makes the program, so that there is none to evaluate.
pub fn is_generated(project: &Project) -> bool {
    project.problems.iter().any(|problem| matches!(problem, LoadProblem::Compiler(_) | LoadProblem::ForeignTemplate(_)))
}

//! How much of a project a check saw.

use std::sync::Arc;

use crate::analysis::Analysis;
use crate::diagnostics::Policy;
use crate::driver::check::{Checked, stack_files};
use crate::program::{Declaration, LoadProblem, Project, Template};
use crate::schema::{Choice, Lookup};
use crate::syntax::Step;
use crate::workspace::Surroundings;
use crate::workspace::coverage::Coverage;

/// Which of a project's files were checked in full.
pub fn coverage(checked: &Checked, surroundings: &Surroundings, asked: &Policy) -> Coverage {
    let project = &checked.project;
    let policy = Arc::new(surroundings.policy(asked));
    let is_whole = asked.stacks.is_empty() && !has_blind_spot(checked);

    let stack_files = stack_files(project, &checked.stacks);
    let mut coverage = Coverage::default();
    for (file, source) in project.sources.iter() {
        let is_left_out = stack_files.get(&file) == Some(&false);
        if is_whole && !is_left_out && !surroundings.settings.excludes(&source.path) {
            coverage.add_checked(&source.path, &policy);
        } else {
            coverage.add_unchecked(&source.path);
        }
    }
    for plugin in &project.plugins {
        coverage.add_shared_folder(&plugin.folder);
    }
    coverage
}

/// Whether something could not be read or checked. That may hide findings in any file of the project.
fn has_blind_spot(Checked { project, analysis, verdict, .. }: &Checked) -> bool {
    let has_stand_in = analysis.packages().iter().any(|(binding, _)| matches!(binding.choice, Choice::StandIn(_)));
    has_stand_in
        || verdict.lacks_schema
        || analysis.unchecked() > 0
        || has_unknown_token(analysis)
        || project.templates().any(|template| has_incomplete_resource(template))
        || project.problems.iter().any(|problem| hides_findings(problem, project))
        || verdict.diagnostics.iter().any(|each| each.finding.rule.is_about_coverage())
        || project.sources.iter().any(|(_, source)| source.first_error().is_some())
        || project.stacks.iter().any(|stack| stack.is_partial)
}

fn has_unknown_token(analysis: &Analysis) -> bool {
    let sinks = analysis.outcomes().flat_map(|outcome| &outcome.evaluated.sinks);
    sinks.filter_map(|sink| sink.subject.as_ref()).any(|subject| matches!(subject.lookup, Some(Lookup::Missing)))
}

fn has_incomplete_resource(template: &Template) -> bool {
    let mut resources = template.declarations.iter().filter_map(Declaration::resource);
    resources.any(|resource| resource.token.is_none() || resource.is_partial)
}

/// Whether a fault keeps part of the program from being checked, and with it whatever refers to that part.
fn hides_findings(problem: &LoadProblem, project: &Project) -> bool {
    match problem {
        // It may be a misspelt section.
        LoadProblem::UnknownField { field, .. } => {
            let steps = project.sources.get(field.span.file).steps_to(field.span);
            let Some(Step::Entry(_, entry)) = steps.last() else { return false };
            !entry.value.entries().is_empty() || !entry.value.items().is_empty()
        }
        LoadProblem::Shape { .. }
        | LoadProblem::Alias(_)
        | LoadProblem::BadAlias(_)
        | LoadProblem::KeyNotString(_)
        | LoadProblem::Outdented { .. }
        | LoadProblem::UnknownBuiltin(_)
        | LoadProblem::CrowdedBuiltin { .. }
        | LoadProblem::Malformed { .. }
        | LoadProblem::DuplicateName { .. }
        | LoadProblem::Cycle(_) => true,
        _ => false,
    }
}

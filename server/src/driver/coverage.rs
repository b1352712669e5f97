//! How much of a project a check saw.

use std::sync::Arc;

use crate::diagnostics::Policy;
use crate::driver::check::Checked;
use crate::schema::Choice;
use crate::workspace::Surroundings;
use crate::workspace::coverage::Coverage;

/// Which of a project's files were checked in full.
pub fn coverage(checked: &Checked, surroundings: &Surroundings, asked: &Policy) -> Coverage {
    let project = &checked.project;
    let policy = Arc::new(surroundings.policy(asked));
    let is_whole = asked.stacks.is_empty() && !has_blind_spot(checked);

    let mut coverage = Coverage::default();
    for (file, source) in project.sources.iter() {
        let stack = project.stacks.iter().position(|stack| stack.file == file);
        let is_left_out = stack.is_some_and(|stack| !checked.stacks.contains(&stack));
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
        || verdict.diagnostics.iter().any(|each| each.finding.rule.is_about_coverage())
        || project.sources.iter().any(|(_, source)| source.first_error().is_some())
        || project.stacks.iter().any(|stack| stack.is_partial)
}

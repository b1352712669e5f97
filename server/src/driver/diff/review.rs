//! Every project and stack at some paths, compared and checked.

use std::cmp::Reverse;
use std::collections::BTreeSet;
use std::path::PathBuf;

use super::comparison::compare_all;
use super::history::Histories;
use super::project::ComparedProject;
use super::scope::Scope;
use super::versions::{Version, Versions};
use super::{Review, ReviewError, Skip, SkippedProject, StackReview};
use crate::diagnostics::{self, Policy, Severity, Topic};
use crate::driver::batch::{self, BaselineChoice, BatchOptions, Fixing};
use crate::driver::evaluate;
use crate::files::Disk;
use crate::plan::diff::Action;
use crate::workspace::discover::FoundProject;
use crate::workspace::{Neighbours, Workspace, in_parallel};

/// With no `stacks`, all are taken.
pub fn review(paths: &[PathBuf], against: &str, stacks: &[String], workspace: &Workspace) -> Review {
    let today = &Neighbours::new(workspace, &Disk);
    let mut histories = Histories::at(against);
    let Scope { subjects, plugins, skipped, named_stack_files, skipped_links, troubles } =
        Scope::find(paths, &mut histories, today);

    let mut review = Review { projects: subjects.len(), skipped, skipped_links, troubles, ..Review::default() };
    if subjects.is_empty() && !review.troubles.is_empty() {
        return review;
    }

    let policy = Policy { stacks: stacks.to_vec(), named_files: named_stack_files.into(), ..Policy::default() };
    let mut projects = in_parallel(subjects, |subject| {
        let mut project = ComparedProject::new(subject, today);
        project.wanted = wanted_stacks(&project.versions, &policy);
        project
    });
    review.troubles.extend(unknown_stacks(stacks, &projects));

    compare_all(&mut projects, &mut histories, today);
    projects.truncate(review.projects);

    let mut to_check = plugins;
    for project in projects {
        to_check.extend(review.take_in(project));
    }
    review.stacks.sort_by_cached_key(|StackReview { difference, folder, .. }| {
        let destroyed = difference.count(Action::Delete) + difference.count(Action::Replace);
        (Reverse((difference.gravity(), destroyed)), folder.clone())
    });
    review.check(to_check, policy, today);
    review
}

impl Review {
    /// Gives today's version back, if it has yet to be checked.
    fn take_in(&mut self, project: ComparedProject) -> Option<FoundProject> {
        if project.is_foreign() {
            let versions @ Versions { folder, old_manifest, history, .. } = &project.versions;
            if history.has_changed_files(folder, old_manifest.as_deref()) {
                let reason = Skip::NotYaml;
                self.skipped.push(SkippedProject { project: versions.name(), folder: folder.clone(), reason });
            }
        } else if !project.survey.is_touched {
            self.unchanged += project.wanted.len();
        }

        let ComparedProject { versions, wanted, mut stacks, troubles, .. } = project;
        self.troubles.extend(troubles.into_iter().map(Into::into));
        stacks.retain(|stack| wanted.contains(&stack.name));

        // A check would show what only the old version treats as secret, so the dry runs' findings stand in for it.
        let has_former_secrets = stacks.iter().any(|stack| stack.sides.has_former_secrets);
        for stack in stacks {
            if stack.sides.is_worth_telling(&stack.difference) {
                self.stacks.push(StackReview {
                    project: versions.name(),
                    folder: versions.folder.clone(),
                    stack: stack.name,
                    standing: stack.sides.standing,
                    difference: stack.difference,
                });
            } else {
                self.unchanged += 1;
            }
            if let Some(mut run) = stack.sides.new.filter(|_| has_former_secrets) {
                // The check reports a baseline that cannot be read.
                let _ = evaluate::apply_baseline(&mut run, &versions.surroundings);
                run.diagnostics.retain(|each| !versions.surroundings.settings.excludes(&each.source().path));
                self.diagnostics.extend(run.diagnostics);
            }
        }

        match versions.new {
            Version::Yaml(project) if !has_former_secrets => {
                Some(FoundProject { project: *project, surroundings: versions.surroundings })
            }
            _ => None,
        }
    }

    fn check(&mut self, projects: Vec<FoundProject>, policy: Policy, today: &Neighbours) {
        let options =
            BatchOptions { policy, baseline: BaselineChoice::FromSettings, fixing: Fixing::Off, searched: Vec::new() };
        match batch::check_all(projects, today.workspace, today, &options) {
            Ok(batch) => self.diagnostics.extend(batch.diagnostics),
            Err(trouble) => self.troubles.push(trouble.into()),
        }
        self.diagnostics
            .retain(|each| each.finding.severity == Severity::Error || each.finding.rule.topic == Topic::MissingSchema);
        diagnostics::sort(&mut self.diagnostics);
    }
}

fn wanted_stacks(versions: &Versions, policy: &Policy) -> Vec<Option<String>> {
    let chosen = versions.stack_names(|project, stack| {
        if !policy.stacks.is_empty() {
            return policy.stacks.iter().any(|name| **name == *stack.name);
        }
        !stack.is_model() || policy.named_files.contains(&project.sources.get(stack.file).path)
    });
    let is_stackless = if versions.usual_stacks() == [None] {
        chosen.is_empty()
    } else {
        // Its first files make new stacks, which alone would hide what the same change deletes.
        versions.had_no_stack_file()
    };
    is_stackless.then_some(None).into_iter().chain(chosen.into_iter().map(Some)).collect()
}

fn unknown_stacks(wanted: &[String], projects: &[ComparedProject]) -> Vec<ReviewError> {
    let known: BTreeSet<String> = projects.iter().flat_map(|each| each.versions.stack_names(|_, _| true)).collect();
    let unknown = wanted.iter().filter(|name| !projects.is_empty() && !known.contains(*name));
    unknown.map(|name| ReviewError::UnknownStack { name: name.clone(), known: known.clone() }).collect()
}

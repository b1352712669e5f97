//! Compares projects together, so that a change of an output reaches the stacks that refer to it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::Standing;
use super::history::Histories;
use super::project::{ChangedOutputs, ComparedProject, ComparedStack};
use super::scope::Subject;
use super::versions::Version;
use crate::files;
use crate::workspace::{Neighbours, in_parallel};

/// Fills in the stacks of `projects`, and adds the projects that they refer to.
pub fn compare_all<'a>(projects: &mut Vec<ComparedProject<'a>>, histories: &mut Histories, today: &'a Neighbours<'a>) {
    add_upstream(projects, histories, today);
    spread_touch(projects);

    evaluate_touched(projects);

    // Outputs are only ever added, or become surer, so this ends even if references form a cycle.
    let mut changed = ChangedOutputs::new();
    let mut due: Vec<&mut ComparedProject> = projects.iter_mut().collect();
    while !due.is_empty() {
        let compared = in_parallel(due, |project| {
            project.compare(&changed);
            project
        });
        let with_news = compared.iter().filter(|each| each.tell_outputs(&mut changed));
        let with_news: BTreeSet<PathBuf> = with_news.filter_map(|each| each.manifest().map(Path::to_owned)).collect();
        due = projects.iter_mut().filter(|each| !each.survey.upstream.is_disjoint(&with_news)).collect();
    }
    warn_of_blind_spots(projects);
}

/// Those that are referred to come first, so that what either version of them hides is hidden in their readers.
fn evaluate_touched(projects: &mut [ComparedProject]) {
    let referred_to: BTreeSet<PathBuf> = projects.iter().flat_map(|each| &each.survey.upstream).cloned().collect();
    let is_referred_to = |project: &ComparedProject| project.manifest().is_some_and(|path| referred_to.contains(path));
    let is_due =
        |project: &ComparedProject| project.given.is_some() || (project.survey.is_touched && !project.is_foreign());

    let first = projects.iter_mut().filter(|each| is_due(each) && is_referred_to(each));
    in_parallel(first.collect(), |project| project.evaluate(&project.versions.usual_stacks()));

    let mut has_secrets = false;
    for project in projects.iter() {
        has_secrets |= project.share_secrets();
    }

    let is_outdated = |project: &ComparedProject| has_secrets && !project.survey.upstream.is_empty();
    let rest = projects.iter_mut().filter(|each| is_due(each) && (!is_referred_to(each) || is_outdated(each)));
    in_parallel(rest.collect(), |project| {
        let read = if is_referred_to(project) { project.versions.usual_stacks() } else { Vec::new() };
        project.evaluate(&read);
    });
}

fn add_upstream<'a>(projects: &mut Vec<ComparedProject<'a>>, histories: &mut Histories, today: &'a Neighbours<'a>) {
    let mut known: BTreeSet<PathBuf> = projects.iter().filter_map(|each| each.manifest().map(Path::to_owned)).collect();
    let mut searched = 0;
    while searched < projects.len() {
        let mut subjects = Vec::new();
        for manifest in projects[searched..].iter().flat_map(|each| &each.survey.upstream) {
            let folder = files::parent(manifest).to_owned();
            if known.insert(manifest.clone())
                && let Ok(history) = histories.around(&folder)
                && let Ok(surroundings) = today.workspace.surroundings_of_neighbour(&folder, today.files)
            {
                let (old_manifest, new) = (history.origin(&folder), Version::load(Some(manifest), today.files));
                subjects.push(Subject { folder, old_manifest, new, history, surroundings });
            }
        }
        searched = projects.len();
        projects.extend(in_parallel(subjects, |subject| ComparedProject::new(subject, today)));
    }
}

/// A project that refers to a touched one is touched.
fn spread_touch(projects: &mut [ComparedProject]) {
    let mut users = BTreeMap::<PathBuf, Vec<usize>>::new();
    for (place, project) in projects.iter().enumerate() {
        for manifest in &project.survey.upstream {
            users.entry(manifest.clone()).or_default().push(place);
        }
    }

    let mut pending: Vec<usize> = (0..projects.len()).filter(|&place| projects[place].survey.is_touched).collect();
    while let Some(place) = pending.pop() {
        for user in projects[place].manifest().and_then(|manifest| users.remove(manifest)).unwrap_or_default() {
            projects[user].survey.is_touched = true;
            pending.push(user);
        }
    }
}

/// A stack is taken to read its namesake in the other project, or any if that has none.
fn warn_of_blind_spots(projects: &mut [ComparedProject]) {
    let mut blind_spots = BTreeMap::new();
    for project in projects.iter() {
        let is_blind = |stack: &ComparedStack| stack.sides.standing == Standing::NotCompared;
        if let Some(manifest) = project.manifest().filter(|_| project.stacks.iter().any(is_blind)) {
            let seen: Vec<_> = project.stacks.iter().filter(|it| !is_blind(it)).map(|it| it.name.clone()).collect();
            blind_spots.insert(manifest.to_owned(), (project.versions.name(), seen));
        }
    }

    for project in projects {
        for (name, seen) in project.survey.upstream.iter().filter_map(|manifest| blind_spots.get(manifest)) {
            for stack in &mut project.stacks {
                if stack.sides.standing != Standing::NotCompared && !seen.contains(&stack.name) {
                    stack.sides.is_doubtful = true;
                    stack.difference.warnings.push(format!(
                        "`{name}` could not be compared, so what is read from it may change unseen, or only seem to"
                    ));
                }
            }
        }
    }
}

//! Compares projects together, so that a change of an output reaches the stacks that refer to it.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::history::Histories;
use super::scope::Subject;
use super::survey::{Survey, survey};
use super::versions::{Asked, Sides, Version, Versions};
use super::{Standing, soundness};
use crate::analysis::Purpose;
use crate::driver::evaluate::{EvaluateError, EvaluateOptions};
use crate::files::git::Watched;
use crate::files::{self, Disk};
use crate::plan::diff::Difference;
use crate::workspace::{Neighbours, in_parallel};

pub struct ComparedProject<'a> {
    pub versions: Versions<'a>,
    /// The stacks that are asked for. A project that is only referred to has none.
    pub wanted: Vec<Option<String>>,
    /// What the user has given for the one stack that is asked for by name.
    pub given: Option<&'a EvaluateOptions<'a>>,
    pub survey: Survey,
    /// None, if nothing that it reads has changed.
    pub stacks: Vec<ComparedStack>,
    pub troubles: Vec<EvaluateError>,
}

pub struct ComparedStack {
    pub name: Option<String>,
    pub sides: Sides,
    pub difference: Difference,
}

/// The outputs that change, by project file and stack.
type ChangedOutputs = BTreeMap<PathBuf, BTreeMap<Option<String>, BTreeSet<String>>>;

impl<'a> ComparedProject<'a> {
    /// Loads the old version, and takes a first look.
    pub fn new(subject: Subject, today: &'a Neighbours<'a>) -> Self {
        let Subject { folder, old_manifest, new, history, surroundings } = subject;
        let watched = Watched::new(&history.revision);
        let old = Version::load(old_manifest.as_deref(), &watched);
        let versions = Versions { folder, old_manifest, old, new, history: history.clone(), surroundings, today };
        let survey = survey(&versions, &watched);
        Self { versions, wanted: Vec::new(), given: None, survey, stacks: Vec::new(), troubles: Vec::new() }
    }

    /// Whether neither side has a program in YAML.
    pub fn is_foreign(&self) -> bool {
        [&self.versions.old, &self.versions.new].into_iter().filter_map(Version::project).all(soundness::is_generated)
    }

    fn manifest(&self) -> Option<&Path> {
        Some(&self.versions.new.project()?.manifest)
    }

    fn evaluate(&mut self, is_referred_to: bool) {
        let mut names: BTreeSet<Option<String>> = self.wanted.iter().cloned().collect();
        if is_referred_to {
            names.extend(self.versions.usual_stacks());
        }

        for name in names {
            let usual = EvaluateOptions { stack: name.as_deref(), purpose: Purpose::Compared, ..Default::default() };
            let sides = match self.given {
                Some(given) if given.stack == usual.stack => self.versions.sides(given, Asked::ByName),
                _ => self.versions.sides(&usual, Asked::ByItsFile),
            };
            match sides {
                Ok(sides) => self.stacks.push(ComparedStack { name, sides, difference: Difference::default() }),
                Err(trouble) => self.troubles.push(trouble),
            }
        }
    }

    fn compare(&mut self, changed: &ChangedOutputs) {
        let versions = &self.versions;
        for stack in &mut self.stacks {
            let upstream = |name: &str, output: &str| {
                let Some(project) = versions.new.project() else { return false };
                let Some(id) = versions.today.stack_named(name, project, stack.name.as_deref()) else { return false };
                let is_meant = |other: &Option<String>| id.stack.is_none() || id.stack.as_deref() == other.as_deref();
                let mut stacks = changed.get(&id.manifest).into_iter().flatten();
                stacks.any(|(other, outputs)| is_meant(other) && outputs.contains(output))
            };
            stack.difference = stack.sides.difference(&versions.surroundings, &upstream);
        }
    }

    /// Says whether any of them is news.
    fn tell_outputs(&self, changed: &mut ChangedOutputs) -> bool {
        let Some(manifest) = self.manifest() else { return false };
        let mut has_news = false;
        for stack in &self.stacks {
            let known = changed.entry(manifest.to_owned()).or_default().entry(stack.name.clone()).or_default();
            for output in stack.difference.outputs.iter().filter_map(|change| change.name_at(0)) {
                has_news |= known.insert(output.to_owned());
            }
        }
        has_news
    }
}

/// Fills in the stacks of `projects`, and adds the projects that they refer to.
pub fn compare_all<'a>(projects: &mut Vec<ComparedProject<'a>>, histories: &mut Histories, today: &'a Neighbours<'a>) {
    add_upstream(projects, histories, today);
    spread_touch(projects);

    let referred_to: BTreeSet<PathBuf> = projects.iter().flat_map(|each| &each.survey.upstream).cloned().collect();
    let touched =
        projects.iter_mut().filter(|each| each.given.is_some() || (each.survey.is_touched && !each.is_foreign()));
    in_parallel(touched.collect(), |project| {
        project.evaluate(project.manifest().is_some_and(|manifest| referred_to.contains(manifest)));
        project.compare(&ChangedOutputs::new());
    });

    // Outputs are only ever added, so this ends even if references form a cycle.
    let mut changed = ChangedOutputs::new();
    loop {
        let with_news = projects.iter().filter(|each| each.tell_outputs(&mut changed));
        let with_news: BTreeSet<PathBuf> = with_news.filter_map(|each| each.manifest().map(Path::to_owned)).collect();
        if with_news.is_empty() {
            break;
        }
        let affected = projects.iter_mut().filter(|each| !each.survey.upstream.is_disjoint(&with_news));
        in_parallel(affected.collect(), |project| project.compare(&changed));
    }
    warn_of_blind_spots(projects);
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
                && let Ok(surroundings) = today.workspace.surroundings_of_neighbour(&folder, &Disk)
            {
                let (old_manifest, new) = (history.origin(&folder), Version::load(Some(manifest), &Disk));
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

/// What a stack reads of a project that could not be compared may change unseen, or only seem to.
fn warn_of_blind_spots(projects: &mut [ComparedProject]) {
    let mut blind_spots = BTreeMap::new();
    for project in projects.iter() {
        if project.stacks.iter().any(|stack| stack.sides.standing == Standing::NotCompared) {
            blind_spots.extend(project.manifest().map(|manifest| (manifest.to_owned(), project.versions.name())));
        }
    }

    for project in projects {
        let others = project.survey.upstream.iter().filter(|&manifest| Some(&**manifest) != project.manifest());
        let names: Vec<&String> = others.filter_map(|manifest| blind_spots.get(manifest)).collect();
        for stack in project.stacks.iter_mut().filter(|stack| !stack.difference.is_empty()) {
            stack.difference.warnings.extend(names.iter().map(|name| {
                format!("`{name}` could not be compared in full, so what is read from it may only seem to change")
            }));
        }
    }
}

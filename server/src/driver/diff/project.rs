//! One project on its way through a comparison.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::scope::Subject;
use super::soundness;
use super::survey::{Survey, survey};
use super::versions::{Asked, Sides, Version, Versions};
use crate::analysis::Purpose;
use crate::diagnostics::masking::KnownSecrets;
use crate::driver::evaluate::{EvaluateError, EvaluateOptions};
use crate::files::git::Watched;
use crate::plan::diff::{Certainty, Difference, Export};
use crate::workspace::Neighbours;
use crate::workspace::neighbours::StackId;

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

/// The outputs that change, or may, by project file, stack and name.
pub type ChangedOutputs = BTreeMap<PathBuf, BTreeMap<Option<String>, BTreeMap<String, Certainty>>>;

impl<'a> ComparedProject<'a> {
    /// Loads the old version, and takes a first look.
    pub fn new(subject: Subject, today: &'a Neighbours<'a>) -> Self {
        let Subject { folder, old_manifest, new, history, surroundings } = subject;
        let watched = Watched::new(&history.revision, today.files);
        let old = Version::load(old_manifest.as_deref(), &watched);
        let versions = Versions { folder, old_manifest, old, new, history: history.clone(), surroundings, today };
        let survey = survey(&versions, &watched);
        Self { versions, wanted: Vec::new(), given: None, survey, stacks: Vec::new(), troubles: Vec::new() }
    }

    /// Whether neither side has a program in YAML.
    pub fn is_foreign(&self) -> bool {
        [&self.versions.old, &self.versions.new].into_iter().filter_map(Version::project).all(soundness::is_generated)
    }

    pub fn manifest(&self) -> Option<&Path> {
        Some(&self.versions.new.project()?.manifest)
    }

    /// `read` are the stacks that others may read.
    pub fn evaluate(&mut self, read: &[Option<String>]) {
        let names: BTreeSet<Option<String>> = self.wanted.iter().chain(read).cloned().collect();
        self.stacks.clear();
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

    /// Tells each version what both treat as secret, and says whether there is any.
    pub fn share_secrets(&self) -> bool {
        let (Some(old_manifest), Some(manifest)) = (&self.versions.old_manifest, self.manifest()) else { return false };
        let mut has_any = false;
        for stack in &self.stacks {
            let Some(run) = stack.sides.old.as_ref().filter(|run| run.secrets != KnownSecrets::default()) else {
                continue;
            };
            let id = |path: &Path| StackId { manifest: path.to_owned(), stack: stack.name.as_deref().map(Into::into) };
            self.versions.past().withhold(id(old_manifest), &run.secrets);
            self.versions.today.withhold(id(manifest), &run.secrets);
            has_any = true;
        }
        has_any
    }

    pub fn compare(&mut self, changed: &ChangedOutputs) {
        let versions = &self.versions;
        for stack in &mut self.stacks {
            let upstream = |export: Export, least: Certainty| {
                let Some(project) = versions.new.project() else { return false };
                let Some(id) = versions.today.stack_named(export.stack, project, stack.name.as_deref()) else {
                    return false;
                };
                let is_meant = |other: &Option<String>| id.stack.is_none() || id.stack.as_deref() == other.as_deref();
                let mut stacks = changed.get(&id.manifest).into_iter().flatten().filter(|(other, _)| is_meant(other));
                stacks.any(|(_, outputs)| match export.output {
                    Some(name) => outputs.get(name) >= Some(&least),
                    None => outputs.values().max() >= Some(&least),
                })
            };
            stack.difference = stack.sides.difference(&versions.surroundings, &upstream);
        }
    }

    /// Says whether any of them is news.
    pub fn tell_outputs(&self, changed: &mut ChangedOutputs) -> bool {
        let Some(manifest) = self.manifest() else { return false };
        let mut has_news = false;
        for stack in &self.stacks {
            let known = changed.entry(manifest.to_owned()).or_default().entry(stack.name.clone()).or_default();
            for (output, certainty) in stack.difference.changing_outputs() {
                if known.get(output) < Some(&certainty) {
                    known.insert(output.to_owned(), certainty);
                    has_news = true;
                }
            }
        }
        has_news
    }
}

//! One project as it was and as it is, and a stack of it evaluated in both.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use tracing::info_span;

use super::history::History;
use super::{Standing, soundness};
use crate::base::wording::count;
use crate::diagnostics::{Severity, Topic};
use crate::driver::dry_run::DryRun;
use crate::driver::evaluate::{EvaluateError, EvaluateOptions, evaluate};
use crate::files::Files;
use crate::plan::diff::{self, Difference, Side, Upstream};
use crate::program::{self, Project, Stack};
use crate::workspace::{Neighbours, Surroundings};

pub struct Versions<'a> {
    /// Today's, if it has one.
    pub folder: PathBuf,
    pub old_manifest: Option<PathBuf>,
    pub old: Version,
    pub new: Version,
    pub history: Arc<History>,
    /// Today's serve both, so that both are held against the same schemas.
    pub surroundings: Arc<Surroundings>,
    pub today: &'a Neighbours<'a>,
}

pub enum Version {
    Absent,
    OtherRuntime,
    Yaml(Box<Project>),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Asked {
    /// The stack exists today, even if it has no file.
    ByName,
    ByItsFile,
}

/// One stack, evaluated on each side that has it.
pub struct Sides {
    pub old: Option<DryRun>,
    pub new: Option<DryRun>,
    pub standing: Standing,
    /// Whether the old side treats as secret what the new one does not.
    pub has_former_secrets: bool,
    /// Whether a side has errors, or less than all of it could be compared.
    pub is_doubtful: bool,
    warnings: Vec<String>,
}

impl Version {
    pub fn load(manifest: Option<&Path>, files: &dyn Files) -> Self {
        let Some(manifest) = manifest else { return Self::Absent };
        program::load(manifest, files, None).map_or(Self::OtherRuntime, |project| Self::Yaml(Box::new(project)))
    }

    pub fn project(&self) -> Option<&Project> {
        if let Self::Yaml(project) = self { Some(project) } else { None }
    }

    fn has_file_of(&self, stack: Option<&str>) -> bool {
        self.project().is_some_and(|project| project.stacks.iter().any(|each| Some(&*each.name) == stack))
    }

    fn evaluate(
        &mut self,
        surroundings: &Surroundings,
        neighbours: &Neighbours,
        options: &EvaluateOptions,
    ) -> Result<Option<DryRun>, EvaluateError> {
        let Self::Yaml(project) = self else { return Ok(None) };
        evaluate(project, surroundings, neighbours, options).map(Some)
    }
}

impl Versions<'_> {
    pub fn past(&self) -> Neighbours<'_> {
        self.history.neighbours(self.today.workspace)
    }

    /// Today's, if it has one.
    pub fn name(&self) -> String {
        let is_gone = matches!(self.new, Version::Absent);
        self.history.project_name(&self.folder, self.old_manifest.as_deref(), is_gone)
    }

    /// The names of the stacks that have a file on either side, of those that are wanted.
    pub fn stack_names(&self, is_wanted: impl Fn(&Project, &Stack) -> bool) -> BTreeSet<String> {
        let mut names = BTreeSet::new();
        for project in [&self.old, &self.new].into_iter().filter_map(Version::project) {
            let wanted = project.stacks.iter().filter(|stack| is_wanted(project, stack));
            names.extend(wanted.map(|stack| stack.name.to_string()));
        }
        names
    }

    /// All but the models. A project that has none on either side is compared with no stack.
    pub fn usual_stacks(&self) -> Vec<Option<String>> {
        let names = self.stack_names(|_, stack| !stack.is_model());
        if names.is_empty() { vec![None] } else { names.into_iter().map(Some).collect() }
    }

    /// Whether the project was there with no stack's file. Its stacks may have been deployed all the same.
    pub fn had_no_stack_file(&self) -> bool {
        self.old.project().is_some_and(|old| old.program.is_some() && old.stacks.iter().all(Stack::is_model))
    }

    /// A stack exists where it has a file. One that has none on either side exists on both.
    pub fn sides(&mut self, options: &EvaluateOptions, asked: Asked) -> Result<Sides, EvaluateError> {
        let (was_filed, is_filed) = (self.old.has_file_of(options.stack), self.new.has_file_of(options.stack));
        // A damaged project file hides its stacks.
        let is_damaged = |version: &Version| version.project().is_some_and(|project| project.program.is_none());
        let existed = was_filed || !is_filed || is_damaged(&self.old);
        let exists = is_filed || !was_filed || is_damaged(&self.new) || asked == Asked::ByName;

        let mut sides = self.evaluate(existed, exists, options)?;
        self.judge(&mut sides, options.stack);
        Ok(sides)
    }

    /// Each side hides what either treats as secret, so even one that lacks the stack is evaluated.
    fn evaluate(&mut self, existed: bool, exists: bool, options: &EvaluateOptions) -> Result<Sides, EvaluateError> {
        let knowing = |other: &Option<DryRun>| {
            let known_secrets = other.as_ref().map_or(&options.known_secrets, |run| &run.secrets).clone();
            EvaluateOptions { known_secrets, ..options.clone() }
        };

        let mut new = self.new.evaluate(&self.surroundings, self.today, options)?;
        let old = {
            let _span = info_span!("revision").entered();
            let past = self.history.neighbours(self.today.workspace);
            self.old.evaluate(&self.surroundings, &past, &knowing(&new))?
        };
        let has_former_secrets = old.as_ref().zip(new.as_ref()).is_some_and(|(old, new)| old.secrets != new.secrets);
        if has_former_secrets {
            new = self.new.evaluate(&self.surroundings, self.today, &knowing(&old))?;
        }

        let (old, new) = (old.filter(|_| existed), new.filter(|_| exists));
        let has_former_secrets = has_former_secrets && exists;
        let standing = match (&old, &new) {
            (None, _) => Standing::New,
            (_, None) => Standing::Removed,
            _ => Standing::Kept,
        };
        Ok(Sides { old, new, standing, has_former_secrets, is_doubtful: false, warnings: Vec::new() })
    }

    fn judge(&self, sides: &mut Sides, stack: Option<&str>) {
        let then = format!("at {}", self.history.name);
        let mut obstacles = Vec::new();
        let mut causes = BTreeSet::new();
        for (version, other, run, when) in
            [(&self.new, &self.old, &sides.new, "now"), (&self.old, &self.new, &sides.old, then.as_str())]
        {
            if let Version::OtherRuntime = version {
                obstacles.push(format!("its runtime {when} is not YAML"));
            }
            let (Some(project), Some(run)) = (version.project(), run) else { continue };

            if let Some(obstacle) = soundness::obstacle(project, other.project(), run, stack) {
                if causes.insert(obstacle.clone()) {
                    obstacles.push(format!("it does not evaluate {when}: {obstacle}"));
                }
            } else if let errors @ 1.. = self.errors_in(run) {
                let errors = count(errors, "error");
                sides.warnings.push(format!("the program has {errors} {when}, so some of its values may be unknown"));
            }
        }
        let manifest = self.new.project().map(|project| project.manifest.as_path());
        obstacles.extend(manifest.and_then(|path| self.history.revision.obstacle(path)).map(str::to_owned));

        if !obstacles.is_empty() {
            sides.standing = Standing::NotCompared;
            sides.warnings = obstacles.iter().map(|obstacle| format!("not compared, since {obstacle}")).collect();
        }
        sides.is_doubtful = !sides.warnings.is_empty();
        if sides.standing == Standing::Removed {
            let what = if let Version::Absent = self.new { "project" } else { "stack's file" };
            let warning = format!("the {what} is removed, but Pulumi deletes nothing until the stack is destroyed");
            sides.warnings.insert(0, warning);
        }
    }

    /// Those that would stop a deployment, and that the baseline has not accepted.
    fn errors_in(&self, run: &DryRun) -> usize {
        let mut errors = run.diagnostics.clone();
        errors.retain(|each| each.finding.severity == Severity::Error && each.finding.rule.topic == Topic::Correctness);
        if let Some(baseline) = self.surroundings.usable_baseline() {
            baseline.take_accepted(&mut errors);
        }
        errors.len()
    }
}

impl Sides {
    pub fn difference(&self, surroundings: &Surroundings, upstream: Upstream) -> Difference {
        if self.standing == Standing::NotCompared {
            let mut difference = Difference::default();
            difference.warnings.clone_from(&self.warnings);
            return difference;
        }

        let absent = Side::default();
        let [old, new] = [&self.old, &self.new].map(|run| run.as_ref().map_or(&absent, |run| &run.side));
        let mut difference = diff::compare(old, new, &surroundings.resolver, upstream);
        difference.warnings.splice(0..0, self.warnings.iter().cloned());

        let unchecked = self.old.iter().chain(&self.new).map(|run| run.unchecked).max().unwrap_or(0);
        if unchecked > 0 && !difference.is_empty() {
            let warning = format!("a schema is unavailable for {unchecked} of the resources and invokes");
            difference.warnings.push(warning + ", so less is known of what a change does to them");
        }
        difference
    }

    /// Whether it would be wrong to call the stack unchanged.
    pub fn is_worth_telling(&self, difference: &Difference) -> bool {
        self.standing != Standing::Kept
            || self.is_doubtful
            || !difference.is_empty()
            || !difference.uncertain.is_empty()
    }
}

//! Projects compared with a git revision: one stack for `eval --against`, or all for `diff`.

mod comparison;
mod history;
mod project;
mod review;
mod scope;
mod soundness;
mod survey;
mod versions;

use std::collections::BTreeSet;
use std::path::PathBuf;
use std::sync::Arc;

use comparison::compare_all;
pub use history::Histories;
use project::{ComparedProject, ComparedStack};
pub use review::review;
use scope::Subject;
use serde::Serialize;
use versions::Version;

use crate::base::wording;
use crate::diagnostics::{Diagnostic, Severity};
use crate::driver::dry_run::DryRun;
use crate::driver::evaluate::{EvaluateError, EvaluateOptions};
use crate::files;
use crate::files::git::GitError;
use crate::plan::diff::Difference;
use crate::program::Project;
use crate::workspace::baseline::BaselineError;
use crate::workspace::discover::DiscoveryError;
use crate::workspace::{Neighbours, Surroundings};

/// Evaluates one stack of a project, and compares it with the revision of `histories`.
pub fn one_stack(
    project: Project,
    histories: &mut Histories,
    surroundings: Arc<Surroundings>,
    today: &Neighbours,
    options: &EvaluateOptions,
) -> Result<OneStack, ReviewError> {
    let folder = files::parent(&project.manifest).to_owned();
    let history = histories.around(&folder)?;
    let (old_manifest, new) = (history.origin(&folder), Version::Yaml(Box::new(project)));

    let mut project = ComparedProject::new(Subject { folder, old_manifest, new, history, surroundings }, today);
    project.wanted = vec![options.stack.map(str::to_owned)];
    project.given = Some(options);

    let mut projects = vec![project];
    compare_all(&mut projects, histories, today);
    let mut project = projects.swap_remove(0);
    if let Some(trouble) = project.troubles.pop() {
        return Err(trouble.into());
    }

    let asked = project.stacks.into_iter().find(|stack| stack.name.as_deref() == options.stack);
    let ComparedStack { sides, difference, .. } = asked.expect("a stack that is asked for by name is compared");
    let now = sides.new.expect("a stack that is asked for by name exists today");
    Ok(OneStack { now, standing: sides.standing, difference })
}

pub struct OneStack {
    pub now: DryRun,
    pub standing: Standing,
    pub difference: Difference,
}

#[derive(Default)]
pub struct Review {
    /// Those that change, or may. The gravest come first.
    pub stacks: Vec<StackReview>,
    pub unchanged: usize,
    pub projects: usize,
    pub skipped: Vec<SkippedProject>,
    /// Today's errors, and the schemas that are unavailable.
    pub diagnostics: Vec<Diagnostic>,
    pub skipped_links: BTreeSet<PathBuf>,
    /// What went wrong on the way. The rest is still compared.
    pub troubles: Vec<ReviewError>,
}

pub struct StackReview {
    pub project: String,
    pub folder: PathBuf,
    pub stack: Option<String>,
    pub standing: Standing,
    pub difference: Difference,
}

/// What has become of a stack.
#[derive(Clone, Copy, PartialEq, Eq, Hash, Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Standing {
    Kept,
    New,
    Removed,
    /// A side does not evaluate. The difference is then empty, but for warnings that say why.
    NotCompared,
}

/// A project whose files have changed, and that is not compared.
pub struct SkippedProject {
    pub project: String,
    pub folder: PathBuf,
    pub reason: Skip,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Skip {
    NotYaml,
    Excluded,
}

#[derive(Debug, thiserror::Error)]
pub enum ReviewError {
    #[error(transparent)]
    Git(#[from] Arc<GitError>),
    #[error(transparent)]
    Discovery(#[from] DiscoveryError),
    #[error(transparent)]
    Evaluate(#[from] EvaluateError),
    #[error(transparent)]
    Baseline(#[from] Arc<BaselineError>),
    #[error("no project has a stack `{name}`; {}", stacks_in_words(known))]
    UnknownStack { name: String, known: BTreeSet<String> },
}

fn stacks_in_words(names: &BTreeSet<String>) -> String {
    if names.is_empty() {
        "there is no stack file".into()
    } else {
        format!("the stacks are {}", wording::list(names, "and"))
    }
}

impl Review {
    pub fn errors(&self) -> usize {
        self.diagnostics.iter().filter(|each| each.finding.severity == Severity::Error).count()
    }
}

//! One project at one moment. Its analysis is done once, by whoever needs it first.
//!
//! A large project with several stacks is checked in two steps: a draft that judges the chosen stack, and then whole.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::chosen_stacks::StackWishes;
use super::findings::Findings;
use super::snapshot::Snapshot;
use super::world::World;
use crate::base::limits;
use crate::diagnostics::Policy;
use crate::driver::check::{Checked, selected_stacks};
use crate::driver::sift::check_and_sift;
use crate::files;
use crate::program::{self, Project, locate};
use crate::rules::unpinned_provider;
use crate::workspace::{Neighbours, Surroundings, SurroundingsError};

/// Up to this much text, counted once for each stack, the whole check is quick enough for a keystroke.
const MOST_BYTES_IN_ONE_STEP: usize = 64 * 1024;

pub struct Job {
    pub manifest: PathBuf,
    pub world: World,
    /// They choose the stack of a draft. With none, there is no draft.
    wishes: Option<StackWishes>,
    first: Step,
    /// Only after a draft.
    second: Step,
    is_superseded: AtomicBool,
}

#[derive(Default)]
struct Step {
    result: OnceLock<JobResult>,
    findings: OnceLock<Arc<Findings>>,
}

pub enum JobResult {
    Checked(Box<Snapshot>),
    /// The project is excluded, or not in YAML.
    Skipped,
    /// Its settings or its lock cannot be read.
    Failed(Arc<SurroundingsError>),
}

impl Job {
    pub fn new(manifest: &Path, world: &World, wishes: Option<StackWishes>) -> Arc<Self> {
        Arc::new(Self {
            manifest: manifest.to_owned(),
            world: world.clone(),
            wishes,
            first: Step::default(),
            second: Step::default(),
            is_superseded: AtomicBool::new(false),
        })
    }

    /// The whole check if that is done, and else perhaps a draft. It blocks until there is one.
    pub fn quick_result(&self) -> &JobResult {
        self.second.result.get().unwrap_or_else(|| self.first_result())
    }

    /// Blocks until every stack is checked.
    pub fn whole_result(&self) -> &JobResult {
        match self.first_result() {
            JobResult::Checked(snapshot) if snapshot.is_draft() => self.second.result.get_or_init(|| self.run(None)),
            whole => whole,
        }
    }

    fn first_result(&self) -> &JobResult {
        self.first.result.get_or_init(|| self.run(self.wishes.as_ref()))
    }

    /// As [`Self::quick_result`], for its findings.
    pub fn quick_findings(&self) -> &Arc<Findings> {
        self.second.findings.get().unwrap_or_else(|| self.first_findings())
    }

    /// As [`Self::whole_result`], for its findings.
    pub fn whole_findings(&self) -> &Arc<Findings> {
        let first = self.first_findings();
        if !first.is_draft {
            return first;
        }
        self.second.findings.get_or_init(|| Arc::new(self.findings(Self::whole_result).after(first)))
    }

    fn first_findings(&self) -> &Arc<Findings> {
        self.first.findings.get_or_init(|| Arc::new(self.findings(Self::first_result)))
    }

    /// A panic in one project must not cost the others their findings.
    fn findings(&self, result: fn(&Self) -> &JobResult) -> Findings {
        let findings = catch_unwind(AssertUnwindSafe(|| Findings::of(self, result(self))));
        findings.unwrap_or_else(|_| {
            tracing::error!(manifest = %self.manifest.display(), "checking a project panicked");
            Findings::of_panic(&self.manifest)
        })
    }

    fn run(&self, wishes: Option<&StackWishes>) -> JobResult {
        let started = Instant::now();
        let result = self.load_and_check(wishes);

        let manifest = self.manifest.display();
        match &result {
            JobResult::Checked(snapshot) => tracing::debug!(
                %manifest,
                elapsed = ?started.elapsed(),
                stacks = snapshot.checked.stacks.len(),
                findings = snapshot.checked.verdict.diagnostics.len(),
                "checked a project"
            ),
            JobResult::Skipped => tracing::debug!(%manifest, "skipped a project that is excluded or not in YAML"),
            // Not the error itself, which may quote the file.
            JobResult::Failed(_) => tracing::warn!(%manifest, "cannot read a project's settings or lock"),
        }
        result
    }

    fn load_and_check(&self, wishes: Option<&StackWishes>) -> JobResult {
        let files = self.world.files();
        let surroundings = match self.world.workspace.surroundings(files::parent(&self.manifest), &files) {
            Ok(surroundings) => surroundings,
            Err(error) => return JobResult::Failed(error),
        };
        if surroundings.settings.excludes(&self.manifest) {
            return JobResult::Skipped;
        }
        let Some(project) = program::load(&self.manifest, &files, Some(&self.world.chunks)) else {
            return JobResult::Skipped;
        };

        let mut policy = self.policy(&surroundings);
        let stacks = selected_stacks(&project, &policy);
        if deserves_draft(&project)
            && let Some(stack) = wishes.and_then(|wishes| wishes.stack_among(&stacks, &project))
        {
            policy.stacks = vec![project.stacks[stack].name.to_string()];
            // One stack cannot tell that an older provider would suit them all.
            policy.ignored.push(unpinned_provider::RULE.name.into());
        }

        let neighbours = self.world.neighbours(&files);
        let checked =
            check_and_sift(project, &surroundings, surroundings.usable_baseline(), &neighbours, &policy).checked;
        JobResult::Checked(Box::new(Snapshot { surroundings, checked, stacks }))
    }

    /// Checks the whole project anew, as it is among `neighbours`. `None` if it is not in YAML.
    pub fn check_among(&self, neighbours: &Neighbours, surroundings: &Surroundings) -> Option<Checked> {
        let project = program::load(&self.manifest, neighbours.files, Some(&self.world.chunks))?;
        let policy = self.policy(surroundings);
        Some(check_and_sift(project, surroundings, surroundings.usable_baseline(), neighbours, &policy).checked)
    }

    /// To open a file is to name it: a model stack is checked for as long as its file is open.
    pub fn policy(&self, surroundings: &Surroundings) -> Policy {
        let is_stack_file = |path: &&PathBuf| locate::stack_name(files::file_name(path)).is_some();
        let named_files = self.world.documents.keys().filter(is_stack_file).cloned().collect();
        surroundings.policy(&Policy { named_files, ..Policy::default() })
    }

    /// Its first analysis, if that is done. This never blocks, nor does what is built on it.
    pub fn snapshot(&self) -> Option<&Snapshot> {
        if let JobResult::Checked(snapshot) = self.first.result.get()? { Some(snapshot) } else { None }
    }

    /// Whether its whole findings have yet to be made.
    pub fn is_pending(&self) -> bool {
        self.first.findings.get().is_none_or(|first| first.is_draft) && self.second.findings.get().is_none()
    }

    /// Whether there may be no room for it beside the job that replaces it.
    pub fn is_large(&self) -> bool {
        let bytes = |step: &Step| match step.result.get() {
            Some(JobResult::Checked(snapshot)) => snapshot.checked.analysis.bytes(),
            _ => 0,
        };
        bytes(&self.first) + bytes(&self.second) > limits::ANALYSIS_BYTES / 8
    }

    /// Whether the file is one of its project's, as far as is known.
    pub fn may_hold(&self, path: &Path) -> bool {
        self.snapshot().is_none_or(|snapshot| snapshot.checked.project.sources.find(path).is_some())
    }

    /// Whether the text of any other project may matter to it.
    pub fn has_stack_reference(&self) -> bool {
        self.snapshot().is_some_and(|snapshot| snapshot.checked.project.has_stack_reference())
    }

    pub fn supersede(&self) {
        self.is_superseded.store(true, Ordering::Relaxed);
    }

    /// Whether it is out of date, so that its findings are of no use.
    pub fn is_superseded(&self) -> bool {
        self.is_superseded.load(Ordering::Relaxed)
    }
}

/// A draft must leave out a real stack, since the rules go by that to know that they see only a part.
fn deserves_draft(project: &Project) -> bool {
    let stacks = project.stacks.iter().filter(|stack| !stack.is_model()).count();
    stacks > 1 && project.sources.bytes() * stacks > MOST_BYTES_IN_ONE_STEP
}

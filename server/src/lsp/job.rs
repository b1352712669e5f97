//! One project at one moment. Its analysis is done once, by whoever needs it first.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::chosen_stacks::StackWishes;
use super::world::World;
use crate::base::limits;
use crate::diagnostics::Policy;
use crate::driver::check::Checked;
use crate::driver::sift::check_and_sift;
use crate::files::{self};
use crate::ide::View;
use crate::program;
use crate::syntax::ChunkCache;
use crate::workspace::{Neighbours, Surroundings, SurroundingsError};

pub struct Job {
    pub manifest: PathBuf,
    pub world: World,
    result: OnceLock<JobResult>,
    has_panicked: AtomicBool,
}

pub enum JobResult {
    Checked(Box<Snapshot>),
    /// The project is excluded, or not in YAML.
    Skipped,
    /// Its settings or its lock cannot be read.
    Failed(Arc<SurroundingsError>),
}

/// A project that was checked.
pub struct Snapshot {
    pub surroundings: Arc<Surroundings>,
    pub checked: Checked,
}

impl Job {
    pub fn new(manifest: &Path, world: &World) -> Arc<Self> {
        Arc::new(Self {
            manifest: manifest.to_owned(),
            world: world.clone(),
            result: OnceLock::new(),
            has_panicked: AtomicBool::new(false),
        })
    }

    /// Blocks until the project is checked.
    pub fn result(&self) -> &JobResult {
        self.result.get_or_init(|| {
            let started = Instant::now();
            let result = self.run();
            self.log(&result, started);
            result
        })
    }

    fn run(&self) -> JobResult {
        let files = self.world.files();
        let surroundings = match self.world.workspace.surroundings(files::parent(&self.manifest), &files) {
            Ok(surroundings) => surroundings,
            Err(error) => return JobResult::Failed(error),
        };
        if surroundings.settings.excludes(&self.manifest) {
            return JobResult::Skipped;
        }

        let Some(checked) = self.check(&surroundings, &self.world.neighbours(&files)) else {
            return JobResult::Skipped;
        };
        JobResult::Checked(Box::new(Snapshot { surroundings, checked }))
    }

    fn log(&self, result: &JobResult, started: Instant) {
        let manifest = self.manifest.display();
        match result {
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
    }

    /// Checks the project as it is among `neighbours`. `None` if it is not in YAML.
    pub fn check(&self, surroundings: &Surroundings, neighbours: &Neighbours) -> Option<Checked> {
        let project = program::load(&self.manifest, neighbours.files, Some(&self.world.chunks))?;
        Some(
            check_and_sift(
                project,
                surroundings,
                surroundings.usable_baseline(),
                neighbours,
                &self.policy(surroundings),
            )
            .checked,
        )
    }

    /// To open a file is to name it: a model stack is checked for as long as its file is open.
    pub fn policy(&self, surroundings: &Surroundings) -> Policy {
        let named_files = self.world.documents.keys().cloned().collect();
        surroundings.policy(&Policy { named_files, ..Policy::default() })
    }

    /// Whether someone has yet to finish it. This never blocks.
    pub fn is_pending(&self) -> bool {
        self.result.get().is_none() && !self.has_panicked.load(Ordering::Relaxed)
    }

    /// As [`Self::result`], but `None` in place of a panic.
    pub fn try_result(&self) -> Option<&JobResult> {
        let result = catch_unwind(AssertUnwindSafe(|| self.result())).ok();
        self.has_panicked.store(result.is_none(), Ordering::Relaxed);
        result
    }

    /// Whether there may be no room for it beside the job that replaces it. This never blocks.
    pub fn is_large(&self) -> bool {
        let Some(JobResult::Checked(snapshot)) = self.result.get() else { return false };
        snapshot.checked.analysis.bytes() > limits::ANALYSIS_BYTES / 8
    }

    /// Whether a file is known not to matter to it. This never blocks.
    pub fn ignores(&self, path: &Path) -> bool {
        let Some(JobResult::Checked(snapshot)) = self.result.get() else { return false };
        let project = &snapshot.checked.project;
        project.sources.find(path).is_none() && !project.has_stack_reference()
    }
}

impl Snapshot {
    pub fn view<'a>(&'a self, neighbours: &'a Neighbours, chunks: &'a ChunkCache, stack: Option<usize>) -> View<'a> {
        View {
            checked: &self.checked,
            schemas: &self.surroundings.resolver,
            files: neighbours.files,
            neighbours,
            chunks,
            stack,
        }
    }

    /// The stack that a request about a file is answered for.
    pub fn stack_for(&self, path: &Path, wishes: &StackWishes) -> Option<usize> {
        let followed = wishes.followed_file.as_deref().and_then(|followed| self.stack_in(followed));
        self.stack_in(path)
            .or(followed.filter(|&stack| !self.checked.project.stacks[stack].is_model()))
            .or_else(|| self.stack_named(wishes.chosen.as_deref()?))
            .or_else(|| self.default_stack())
    }

    fn stack_in(&self, path: &Path) -> Option<usize> {
        let project = &self.checked.project;
        let file = project.sources.find(path)?;
        self.checked.stacks.iter().copied().find(|&stack| project.stacks[stack].file == file)
    }

    /// Among the stacks that were checked.
    pub fn stack_named(&self, name: &str) -> Option<usize> {
        self.checked.stacks.iter().copied().find(|&stack| *self.checked.project.stacks[stack].name == *name)
    }

    /// `dev`, else the first. Models come last, so that opening one does not change the values that are shown.
    fn default_stack(&self) -> Option<usize> {
        let is_model = |&stack: &usize| self.checked.project.stacks[stack].is_model();
        self.stack_named("dev").or_else(|| self.checked.stacks.iter().copied().min_by_key(is_model))
    }
}

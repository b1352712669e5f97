//! One project at one moment. Its analysis is done once, by whoever needs it first.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, OnceLock};
use std::time::Instant;

use super::chosen_stacks::StackWishes;
use super::draft::{self, Edit};
use super::findings::Findings;
use super::snapshot::Snapshot;
use super::world::World;
use crate::analysis::Reach;
use crate::base::limits;
use crate::diagnostics::Policy;
use crate::driver::check::{Checked, check, selected_stacks};
use crate::driver::sift::{check_and_sift, sift};
use crate::files::{self, Files};
use crate::program::{self, locate};
use crate::workspace::{Neighbours, Surroundings, SurroundingsError};

pub struct Job {
    pub manifest: PathBuf,
    pub world: World,
    /// Only for a large project that has been checked before.
    shortcuts: Option<Shortcuts>,
    whole: OnceLock<JobResult>,
    findings: OnceLock<Arc<Findings>>,
    is_superseded: AtomicBool,
}

/// What is done in place of the whole check while the user types.
struct Shortcuts {
    /// Those of the job before.
    earlier: Arc<Findings>,
    wishes: StackWishes,
    /// For the publisher.
    draft: OnceLock<Arc<Findings>>,
    /// For requests.
    one_stack: OnceLock<JobResult>,
}

pub enum JobResult {
    Checked(Box<Snapshot>),
    /// The project is excluded, or not in YAML.
    Skipped,
    /// Its settings or its lock cannot be read.
    Failed(Arc<SurroundingsError>),
}

impl JobResult {
    fn snapshot(&self) -> Option<&Snapshot> {
        if let Self::Checked(snapshot) = self { Some(snapshot) } else { None }
    }
}

impl Job {
    pub fn new(manifest: &Path, world: &World) -> Self {
        Self {
            manifest: manifest.to_owned(),
            world: world.clone(),
            shortcuts: None,
            whole: OnceLock::new(),
            findings: OnceLock::new(),
            is_superseded: AtomicBool::new(false),
        }
    }

    /// The job that takes its place.
    pub fn successor(&self, world: &World, wishes: StackWishes) -> Self {
        let shortcuts = self.latest_findings().filter(|findings| findings.is_large).map(|earlier| Shortcuts {
            earlier: earlier.clone(),
            wishes,
            draft: OnceLock::new(),
            one_stack: OnceLock::new(),
        });
        Self { shortcuts, ..Self::new(&self.manifest, world) }
    }

    fn latest_findings(&self) -> Option<&Arc<Findings>> {
        self.findings.get().or_else(|| {
            let shortcuts = self.shortcuts.as_ref()?;
            Some(shortcuts.draft.get().unwrap_or(&shortcuts.earlier))
        })
    }

    /// The whole check if that is done or cheap, and else that of the chosen stack. It blocks until there is one.
    pub fn quick_snapshot(&self) -> Option<&Snapshot> {
        match &self.shortcuts {
            Some(Shortcuts { earlier, wishes, one_stack, .. }) if earlier.stacks > 1 && self.whole.get().is_none() => {
                one_stack.get_or_init(|| self.check(Some(wishes))).snapshot()
            }
            _ => self.whole_snapshot(),
        }
    }

    /// Blocks until every stack is checked.
    pub fn whole_snapshot(&self) -> Option<&Snapshot> {
        self.whole_result().snapshot()
    }

    fn whole_result(&self) -> &JobResult {
        self.whole.get_or_init(|| self.check(None))
    }

    /// What will do until the typing pauses. `None` if the whole findings are made, or cheap, or needed.
    pub fn draft(&self, edit: Option<&Edit>) -> Option<&Arc<Findings>> {
        let Shortcuts { earlier, draft, .. } = self.shortcuts.as_ref().filter(|_| self.is_pending())?;
        if let Some(made) = draft.get() {
            return Some(made);
        }

        // After a panic the whole check has its turn, and tells of its own.
        let made = catch_unwind(AssertUnwindSafe(|| draft::make(self, edit?, earlier))).ok()??;
        Some(draft.get_or_init(|| Arc::new(made)))
    }

    /// A panic in one project must not cost the others their findings.
    pub fn whole_findings(&self) -> &Arc<Findings> {
        self.findings.get_or_init(|| {
            let findings = catch_unwind(AssertUnwindSafe(|| Findings::of(self, self.whole_result())));
            Arc::new(findings.unwrap_or_else(|_| {
                tracing::error!(manifest = %self.manifest.display(), "checking a project panicked");
                Findings::of_panic(&self.manifest)
            }))
        })
    }

    /// With `wishes`, only the stack that they choose.
    fn check(&self, wishes: Option<&StackWishes>) -> JobResult {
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
        if let Some(stack) = wishes.and_then(|wishes| wishes.stack_among(&stacks, &project)) {
            policy.stacks = vec![project.stacks[stack].name.to_string()];
        }

        let neighbours = self.world.neighbours(&files);
        let checked =
            check_and_sift(project, &surroundings, surroundings.usable_baseline(), &neighbours, &policy).checked;
        JobResult::Checked(Box::new(Snapshot { surroundings, checked, stacks }))
    }

    /// Checks the project as `--fix` does with each text that it tries. `None` if it is not in YAML.
    pub fn try_files(
        &self,
        files: &dyn Files,
        neighbours: &Neighbours,
        surroundings: &Surroundings,
    ) -> Option<Checked> {
        let project = program::load(&self.manifest, files, Some(&self.world.chunks))?;
        let policy = Policy { reach: Reach::Whole, ..self.policy(surroundings) };
        let checked = check(project, &surroundings.resolver, files, neighbours, &policy);
        Some(sift(checked, surroundings, surroundings.usable_baseline()).checked)
    }

    /// To open a file is to name it: a model stack is checked for as long as its file is open.
    pub fn policy(&self, surroundings: &Surroundings) -> Policy {
        let is_stack_file = |path: &&PathBuf| locate::stack_name(files::file_name(path)).is_some();
        let named_files = self.world.documents.keys().filter(is_stack_file).cloned().collect();
        surroundings.policy(&Policy { named_files, reach: Reach::InTurns, ..Policy::default() })
    }

    /// The analyses that are done. This never blocks, nor does what is built on it.
    pub fn snapshots(&self) -> impl Iterator<Item = &Snapshot> {
        let one_stack = self.shortcuts.as_ref().and_then(|shortcuts| shortcuts.one_stack.get());
        self.whole.get().into_iter().chain(one_stack).filter_map(JobResult::snapshot)
    }

    /// Whether its whole findings have yet to be made.
    pub fn is_pending(&self) -> bool {
        self.findings.get().is_none()
    }

    /// Whether there may be no room for it beside the job that replaces it.
    pub fn holds_much_memory(&self) -> bool {
        self.snapshots().map(|snapshot| snapshot.checked.analysis.bytes()).sum::<usize>() > limits::TURN_BYTES
    }

    /// Whether the file is one of its project's, as far as is known.
    pub fn may_hold(&self, path: &Path) -> bool {
        self.snapshots().next().is_none_or(|snapshot| snapshot.checked.project.sources.find(path).is_some())
    }

    /// Whether the text of any other project may matter to it.
    pub fn has_stack_reference(&self) -> bool {
        self.snapshots().next().is_some_and(|snapshot| snapshot.checked.project.has_stack_reference())
    }

    pub fn supersede(&self) {
        self.is_superseded.store(true, Ordering::Relaxed);
    }

    /// Whether it is out of date, so that its findings are of no use.
    pub fn is_superseded(&self) -> bool {
        self.is_superseded.load(Ordering::Relaxed)
    }
}

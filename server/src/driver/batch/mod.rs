//! Many projects checked, and perhaps fixed in memory, as one run.

mod options;
mod project;

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use self::options::{BaselineChoice, BatchOptions, Fixing};
use self::project::check_one;
use crate::diagnostics::{self, Diagnostic};
use crate::driver::fix::{Change, Fixed};
use crate::driver::preview::Preview;
use crate::driver::totals::Totals;
use crate::files::Files;
use crate::workspace::baseline::{Baseline, BaselineError};
use crate::workspace::coverage::Coverage;
use crate::workspace::discover::FoundProject;
use crate::workspace::{self, Neighbours, Surroundings, Workspace};

/// Checks projects side by side. It changes no file, and its findings are those before any fix.
pub fn check_all(
    projects: Vec<FoundProject>,
    workspace: &Workspace,
    neighbours: &Neighbours,
    options: &BatchOptions,
) -> Result<Batch, Arc<BaselineError>> {
    let mut batch = Batch { coverage: Coverage::below(options.searched.clone()), ..Batch::default() };
    let all_surroundings = workspace.all_surroundings();
    let baselines = options.baseline.all(&all_surroundings)?;
    for baseline in &baselines {
        batch.diagnostics.extend(options.policy.apply_to_all(baseline.diagnostics()));
    }
    for surroundings in &all_surroundings {
        batch.check_settings(surroundings, options);
    }
    for one in workspace::in_parallel(projects, |found| check_one(found, neighbours, options)) {
        batch.absorb(one);
    }

    // Of a finding that projects share the first is kept, and its fix is safe only if it is so for all.
    batch.diagnostics.sort_by_key(Diagnostic::has_safe_fix);
    diagnostics::sort(&mut batch.diagnostics);
    batch.changes.retain(|_, planned| planned.change.count > 0);
    let changed: BTreeSet<&PathBuf> = batch.changes.values().map(|planned| &planned.change.before.path).collect();
    batch.previews.retain(|path, _| changed.contains(path));

    batch.totals.count_findings(&batch.diagnostics);
    batch.count_accepted(&baselines);
    Ok(batch)
}

/// What is kept of projects once they have been checked.
#[derive(Default)]
pub struct Batch {
    pub diagnostics: Vec<Diagnostic>,
    pub totals: Totals,
    pub lacks_schema: bool,
    /// By real path, since links may give one file several.
    pub changes: BTreeMap<PathBuf, PlannedChange>,
    pub previews: BTreeMap<PathBuf, Preview>,
    /// The findings that each baseline took out, by its path.
    accepted: BTreeMap<PathBuf, Vec<Diagnostic>>,
    coverage: Coverage,
}

pub struct PlannedChange {
    pub change: Change,
    /// The root of the project that made it.
    pub root: PathBuf,
}

impl Batch {
    /// Moves the findings into the baseline at `path`.
    pub fn write_baseline(&mut self, path: &Path) -> Result<(), BaselineError> {
        let mut baseline = if path.exists() { Baseline::read(path)? } else { Baseline::empty(path) };
        baseline.record(&self.diagnostics, &self.coverage);
        baseline.write()?;

        self.totals.baselined = baseline.take_accepted(&mut self.diagnostics).len();
        self.totals.count_findings(&self.diagnostics);
        Ok(())
    }

    fn check_settings(&mut self, surroundings: &Surroundings, options: &BatchOptions) {
        let mut diagnostics = surroundings.diagnostics(&options.policy);
        if let Some(baseline) = options.baseline.in_surroundings(surroundings) {
            self.add_accepted(baseline.path(), baseline.take_accepted(&mut diagnostics));
        }
        self.diagnostics.extend(diagnostics);

        if let Some(path) = &surroundings.places.settings {
            self.coverage.add_checked(path, &Arc::new(options.policy.clone()));
        }
    }

    fn add_accepted(&mut self, baseline: &Path, accepted: Vec<Diagnostic>) {
        self.accepted.entry(baseline.to_owned()).or_default().extend(accepted);
    }

    /// Counts what the baselines took out, and what they hold in vain.
    fn count_accepted(&mut self, baselines: &[&Baseline]) {
        let mut all = Vec::new();
        for baseline in baselines {
            let mut accepted = self.accepted.remove(baseline.path()).unwrap_or_default();
            diagnostics::sort(&mut accepted);
            self.totals.stale = self.totals.stale.saturating_add(baseline.stale(&accepted, &self.coverage));
            all.append(&mut accepted);
        }
        diagnostics::sort(&mut all);
        self.totals.baselined = all.len();
    }

    fn absorb(&mut self, mut other: Self) {
        self.diagnostics.extend(other.diagnostics);
        for (baseline, accepted) in other.accepted {
            self.add_accepted(&baseline, accepted);
        }
        self.totals.absorb(other.totals);
        self.lacks_schema |= other.lacks_schema;
        self.coverage.absorb(other.coverage);

        // Of the changes that projects make to a file which they share, the most cautious is taken.
        for (real_path, planned) in other.changes {
            if self.changes.get(&real_path).is_some_and(|earlier| earlier.change.count <= planned.change.count) {
                continue;
            }
            if let Some((path, preview)) = other.previews.remove_entry(&planned.change.before.path) {
                self.previews.insert(path, preview);
            }
            self.changes.insert(real_path, planned);
        }
    }

    fn plan_changes(&mut self, fixed: Fixed, files: &dyn Files) {
        let mut changes = Vec::new();
        // Leaving a file as it is must count too, or another project would make the change that harms this one.
        for left in fixed.checked.verdict.diagnostics.iter().filter(|each| fixed.withdrawn.contains(each)) {
            let before = left.sources.get(left.finding.span.file).clone();
            changes.push(Change { before, text: String::new(), count: 0 });
        }
        changes.extend(fixed.changes);

        for change in changes {
            let path = &change.before.path;
            let real_path = files.real_path(path).unwrap_or_else(|| path.clone());
            self.changes.insert(real_path, PlannedChange { change, root: fixed.checked.project.root.clone() });
        }
    }
}

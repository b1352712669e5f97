//! Many projects checked, and perhaps fixed in memory, as one run.

use std::cell::Cell;
use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashSet;

use crate::diagnostics::{self, Diagnostic, Policy, Safety};
use crate::driver::fix::{self, Change};
use crate::driver::preview::Preview;
use crate::driver::sift::{Sifted, check_and_sift};
use crate::driver::totals::Totals;
use crate::files::Files;
use crate::program;
use crate::workspace::baseline::{Baseline, BaselineError};
use crate::workspace::discover::FoundProject;
use crate::workspace::{self, Surroundings, Workspace};

/// Checks projects side by side. It changes no file.
pub fn check_all(
    projects: Vec<FoundProject>,
    workspace: &Workspace,
    files: &dyn Files,
    options: &BatchOptions,
) -> Result<Batch, Arc<BaselineError>> {
    let mut batch = Batch { diagnostics: about_surroundings(workspace, options)?, ..Batch::default() };
    for one in workspace::in_parallel(projects, |found| check_one(found, files, options)) {
        batch.absorb(one);
    }

    diagnostics::sort(&mut batch.diagnostics);
    batch.totals.count_findings(&batch.diagnostics);
    Ok(batch)
}

pub struct BatchOptions {
    pub policy: Policy,
    pub baseline: BaselineChoice,
    pub fixing: Fixing,
}

pub enum BaselineChoice {
    /// Each project has the one that its settings name.
    FromSettings,
    Given(Baseline),
    Off,
}

#[derive(Clone, Copy)]
pub enum Fixing {
    Off,
    /// Give the changes, and the findings that are left after them.
    Apply(Safety),
    /// Give previews of the changes, and the findings as they are without them.
    Preview(Safety),
}

/// What is kept of projects once they have been checked.
#[derive(Default)]
pub struct Batch {
    pub diagnostics: Vec<Diagnostic>,
    pub totals: Totals,
    pub lacks_schema: bool,
    pub changes: BTreeMap<PathBuf, Change>,
    pub previews: BTreeMap<PathBuf, Preview>,
    checked_files: HashSet<PathBuf>,
}

impl Batch {
    /// Moves the findings into the baseline at `path`.
    pub fn write_baseline(&mut self, path: &Path) -> Result<(), BaselineError> {
        let mut baseline = if path.exists() { Baseline::read(path)? } else { Baseline::empty(path) };
        baseline.record(&self.checked_files, &self.diagnostics);
        baseline.write()?;

        baseline.filter(&mut self.diagnostics);
        self.totals.baselined = baseline.total();
        self.totals.count_findings(&self.diagnostics);
        Ok(())
    }

    fn of(Sifted { checked, baselined }: &Sifted) -> Self {
        Self {
            diagnostics: checked.verdict.diagnostics.clone(),
            totals: Totals { baselined: *baselined, ..Totals::of(&checked.analysis) },
            lacks_schema: checked.verdict.lacks_schema,
            checked_files: checked.project.sources.iter().map(|(_, source)| source.path.clone()).collect(),
            ..Self::default()
        }
    }

    fn absorb(&mut self, other: Self) {
        self.diagnostics.extend(other.diagnostics);
        self.totals.absorb(other.totals);
        self.lacks_schema |= other.lacks_schema;
        self.checked_files.extend(other.checked_files);

        // Projects that share a component make the same change to it.
        for (path, change) in other.changes {
            self.changes.entry(path).or_insert(change);
        }
        for (path, preview) in other.previews {
            self.previews.entry(path).or_insert(preview);
        }
    }
}

fn check_one(found: FoundProject, files: &dyn Files, options: &BatchOptions) -> Batch {
    let surroundings = &*found.surroundings;
    let baseline = options.baseline.in_surroundings(surroundings);
    let original = check_and_sift(found.project, surroundings, baseline, files, &options.policy);

    match options.fixing {
        Fixing::Off => Batch::of(&original),
        Fixing::Apply(allowed) => {
            let (fixed, baselined) = fix_and_sift(original, allowed, surroundings, files, options);
            let mut batch = Batch::of(&Sifted { checked: fixed.checked, baselined });
            batch.totals.fixed = fixed.count;
            batch.changes = fixed.changes.into_iter().map(|change| (change.before.path.clone(), change)).collect();
            batch
        }
        Fixing::Preview(allowed) => {
            let mut batch = Batch::of(&original);
            let earlier = original.checked.verdict.redactor.clone();
            let (fixed, _) = fix_and_sift(original, allowed, surroundings, files, options);
            for change in &fixed.changes {
                batch.previews.insert(change.before.path.clone(), Preview::new(change, &earlier, &fixed.checked));
            }
            batch
        }
    }
}

/// Runs the fix loop over sifted findings, and says how many the baseline took out in its last pass.
fn fix_and_sift(
    original: Sifted,
    allowed: Safety,
    surroundings: &Surroundings,
    files: &dyn Files,
    options: &BatchOptions,
) -> (fix::Fixed, usize) {
    let manifest = original.checked.project.manifest.clone();
    let baseline = options.baseline.in_surroundings(surroundings);
    let baselined = Cell::new(original.baselined);
    let recheck = |files: &dyn Files| {
        let project = program::load(&manifest, files, None)?;
        let sifted = check_and_sift(project, surroundings, baseline, files, &options.policy);
        baselined.set(sifted.baselined);
        Some(sifted.checked)
    };

    let fixed = fix::fix(original.checked, allowed, files, &recheck);
    (fixed, baselined.get())
}

/// The findings about the settings and the baselines themselves. A baseline that cannot be read stops the run.
fn about_surroundings(workspace: &Workspace, options: &BatchOptions) -> Result<Vec<Diagnostic>, Arc<BaselineError>> {
    let mut diagnostics = Vec::new();
    if let BaselineChoice::Given(baseline) = &options.baseline {
        diagnostics.extend(baseline.diagnostics());
    }
    for surroundings in workspace.all_surroundings() {
        diagnostics.extend_from_slice(&surroundings.settings.diagnostics);
        if let BaselineChoice::FromSettings = options.baseline
            && let Some(baseline) = &surroundings.baseline
        {
            diagnostics.extend(baseline.as_ref().map_err(Arc::clone)?.diagnostics());
        }
    }

    let if_wanted = |each: Diagnostic| Some(Diagnostic { finding: options.policy.apply(each.finding)?, ..each });
    Ok(diagnostics.into_iter().filter_map(if_wanted).collect())
}

impl BaselineChoice {
    fn in_surroundings<'a>(&'a self, surroundings: &'a Surroundings) -> Option<&'a Baseline> {
        match self {
            Self::FromSettings => surroundings.usable_baseline(),
            Self::Given(baseline) => Some(baseline),
            Self::Off => None,
        }
    }
}

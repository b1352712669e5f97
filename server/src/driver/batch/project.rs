//! One project's part of a run: its findings, and what its fixes would do.

use super::{Batch, BatchOptions, Fixing};
use crate::diagnostics::{Policy, Safety};
use crate::driver::check::{self, Checked};
use crate::driver::coverage::coverage;
use crate::driver::fix::{Fixed, Fixer, Recheck};
use crate::driver::preview::Preview;
use crate::driver::sift::{Sifted, check_and_sift, sift};
use crate::driver::totals::Totals;
use crate::files::Files;
use crate::program;
use crate::workspace::discover::FoundProject;
use crate::workspace::{Neighbours, Surroundings};

/// A plain check tries the safe fixes of a project up to this size, so as to promise only those that hold.
const REHEARSED_BYTES: usize = 1 << 20;

pub(super) fn check_one(found: FoundProject, neighbours: &Neighbours, options: &BatchOptions) -> Batch {
    let surroundings = &*found.surroundings;
    let baseline = options.baseline.in_surroundings(surroundings);
    let Sifted { checked, accepted } =
        check_and_sift(found.project, surroundings, baseline, neighbours, &options.policy);
    let mut batch = Batch {
        diagnostics: checked.verdict.diagnostics.clone(),
        totals: Totals::of(&checked.analysis),
        lacks_schema: checked.verdict.lacks_schema,
        coverage: coverage(&checked, surroundings, &options.policy),
        ..Batch::default()
    };
    if let Some(baseline) = baseline {
        batch.add_accepted(baseline.path(), accepted);
    }

    let allowed = match options.fixing {
        Fixing::Apply(allowed) | Fixing::Preview(allowed) => allowed,
        Fixing::Off if checked.project.sources.bytes() <= REHEARSED_BYTES => Safety::Safe,
        Fixing::Off => return batch,
    };
    let earlier = checked.verdict.redactor.clone();
    let fixed = fix_and_sift(checked, allowed, surroundings, neighbours, options);
    for diagnostic in &mut batch.diagnostics {
        fixed.withdrawn.mark(diagnostic);
    }

    if let Fixing::Preview(_) = options.fixing {
        for change in &fixed.changes {
            batch.previews.insert(change.before.path.clone(), Preview::new(change, &earlier, &fixed.checked));
        }
    }
    if !matches!(options.fixing, Fixing::Off) {
        batch.plan_changes(fixed, neighbours.files);
    }
    batch
}

/// Runs the fix loop over sifted findings.
fn fix_and_sift(
    original: Checked,
    allowed: Safety,
    surroundings: &Surroundings,
    neighbours: &Neighbours,
    options: &BatchOptions,
) -> Fixed {
    let manifest = original.project.manifest.clone();
    let baseline = options.baseline.in_surroundings(surroundings);
    let policy = &options.policy;
    // The stacks that it refers to stay as they are written, or each project's fixes would evaluate them all again.
    let check_with = |files: &dyn Files, policy: &Policy| {
        let project = program::load(&manifest, files, None)?;
        Some(check::check(project, &surroundings.resolver, files, neighbours, policy))
    };
    let recheck: Recheck =
        &|files| Some(sift(check_with(files, &surroundings.policy(policy))?, surroundings, baseline).checked);
    let check_whole: Recheck = &|files| check_with(files, &Policy { reach: policy.reach.clone(), ..Policy::default() });

    let check_whole = if leaves_some_out(policy, surroundings) { Some(check_whole) } else { None };
    Fixer { allowed, files: neighbours.files, recheck, check_whole }.fix(original)
}

/// Whether the run passes over a rule or a stack.
fn leaves_some_out(asked: &Policy, surroundings: &Surroundings) -> bool {
    !asked.selected.is_empty()
        || !asked.ignored.is_empty()
        || !asked.stacks.is_empty()
        || surroundings.settings.levels.values().any(Option::is_none)
}

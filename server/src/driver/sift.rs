//! A project checked in its surroundings, and its findings sifted by the settings and a baseline.

use std::time::Instant;

use tracing::{info, info_span};

use crate::diagnostics::{Diagnostic, Policy};
use crate::driver::check::{self, Checked};
use crate::program::Project;
use crate::workspace::baseline::Baseline;
use crate::workspace::{Neighbours, Surroundings};

/// The usual `baseline` is [`Surroundings::usable_baseline`]. The settings' levels are added to what is `asked`.
pub fn check_and_sift(
    project: Project,
    surroundings: &Surroundings,
    baseline: Option<&Baseline>,
    neighbours: &Neighbours,
    asked: &Policy,
) -> Sifted {
    let _span = info_span!("check", manifest = ?project.manifest).entered();
    let start = Instant::now();

    let policy = surroundings.policy(asked);
    let checked = check::check(project, &surroundings.resolver, neighbours.files, neighbours, &policy);
    let sifted = sift(checked, surroundings, baseline);

    let findings = sifted.checked.verdict.diagnostics.len();
    let baselined = sifted.accepted.len();
    info!(stacks = sifted.checked.stacks.len(), findings, baselined, elapsed = ?start.elapsed(), "checked the project");
    sifted
}

pub fn sift(mut checked: Checked, surroundings: &Surroundings, baseline: Option<&Baseline>) -> Sifted {
    let diagnostics = &mut checked.verdict.diagnostics;
    diagnostics.retain(|each| !surroundings.settings.excludes(&each.source().path));
    let accepted = baseline.map(|baseline| baseline.take_accepted(diagnostics)).unwrap_or_default();
    Sifted { checked, accepted }
}

pub struct Sifted {
    pub checked: Checked,
    /// The findings that the baseline took out.
    pub accepted: Vec<Diagnostic>,
}

//! A project checked in its surroundings, and its findings sifted by the settings and a baseline.

use std::time::Instant;

use tracing::{info, info_span};

use crate::diagnostics::Policy;
use crate::driver::check::{self, Checked};
use crate::files::Files;
use crate::program::Project;
use crate::workspace::Surroundings;
use crate::workspace::baseline::Baseline;

/// The usual `baseline` is [`Surroundings::usable_baseline`]. The settings' levels are added to what is `asked`.
pub fn check_and_sift(
    project: Project,
    surroundings: &Surroundings,
    baseline: Option<&Baseline>,
    files: &dyn Files,
    asked: &Policy,
) -> Sifted {
    let _span = info_span!("check", manifest = ?project.manifest).entered();
    let start = Instant::now();

    let mut checked = check::check(project, &surroundings.resolver, files, &surroundings.policy(asked));
    let baselined = surroundings.sift(&mut checked.verdict.diagnostics, baseline);

    let findings = checked.verdict.diagnostics.len();
    info!(stacks = checked.stacks.len(), findings, baselined, elapsed = ?start.elapsed(), "checked the project");
    Sifted { checked, baselined }
}

pub struct Sifted {
    pub checked: Checked,
    /// How many findings the baseline took out.
    pub baselined: usize,
}

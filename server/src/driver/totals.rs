//! What a run checked and found, in numbers.

use std::collections::BTreeSet;
use std::sync::Arc;

use foldhash::HashSet;
use semver::Version;
use serde::Serialize;

use crate::analysis::Analysis;
use crate::diagnostics::{Diagnostic, Severity};

/// This is the `summary` of the JSON output.
#[derive(Default, Serialize)]
pub struct Totals {
    pub projects: usize,
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
    /// Resources and invokes that had no schema.
    pub unchecked: usize,
    pub fixed: usize,
    pub baselined: usize,
    /// Findings that a baseline accepts, but that are no longer there.
    pub stale: usize,
    pub packages: BTreeSet<UsedPackage>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct UsedPackage {
    pub name: String,
    pub version: Option<Version>,
    source: &'static str,
}

impl Totals {
    /// Those of one project. Its findings are counted later, once those that projects share have been merged.
    pub fn of(analysis: &Analysis) -> Self {
        Self { projects: 1, unchecked: analysis.unchecked(), packages: used_packages(analysis), ..Self::default() }
    }

    pub fn absorb(&mut self, mut other: Self) {
        self.projects += other.projects;
        self.unchecked += other.unchecked;
        self.packages.append(&mut other.packages);
    }

    pub fn count_findings(&mut self, diagnostics: &[Diagnostic]) {
        let count = |severity| diagnostics.iter().filter(|each| each.finding.severity == severity).count();
        self.errors = count(Severity::Error);
        self.warnings = count(Severity::Warning);
        self.notes = count(Severity::Note);
    }
}

fn used_packages(analysis: &Analysis) -> BTreeSet<UsedPackage> {
    let mut packages = BTreeSet::new();
    let mut seen = HashSet::default();
    for sink in analysis.outcomes().flat_map(|outcome| &outcome.evaluated.sinks) {
        let Some(binding) = sink.binding() else { continue };
        if !seen.insert(Arc::as_ptr(binding)) || binding.request.name == "pulumi" {
            continue;
        }
        if let (Some(package), Some(source)) = (binding.package(), binding.found_in) {
            let name = binding.request.name.clone();
            packages.insert(UsedPackage { name, version: package.version.clone(), source: source.as_str() });
        }
    }
    packages
}

//! Whether a program that fails on the newest version of a provider was written for an older one.

use std::sync::Arc;

use semver::Version;

use crate::analysis::{Analysis, Inputs};
use crate::diagnostics::masking::{self, KnownSecrets};
use crate::diagnostics::suppression::Suppressions;
use crate::diagnostics::{Finding, Policy, Severity};
use crate::driver::findings;
use crate::rules::unpinned_provider;
use crate::schema::request::PackageRequest;
use crate::schema::{Binding, Choice, Package, Schemas, older_series};

/// A note for each such provider. Only a program with errors is evaluated again.
pub fn notes(
    inputs: Inputs,
    analysis: &Analysis,
    findings: &[Finding],
    suppressions: &Suppressions,
    policy: &Policy,
) -> Vec<Finding> {
    let errors = errors_among(findings, suppressions);
    if errors.is_empty() || !policy.wants(&unpinned_provider::RULE) {
        return Vec::new();
    }

    let mut notes = Vec::new();
    for (binding, subject) in analysis.packages() {
        if !matches!(binding.choice, Choice::Newest | Choice::Locked) {
            continue;
        }
        let others = errors.iter().filter(|error| !error.is_by_schema_of(&binding.request)).count();
        if others == errors.len() {
            continue;
        }

        let fits = |older: &Arc<Binding>| {
            let schemas = Substituted { schemas: inputs.schemas, binding: older };
            let findings = findings_with(Inputs { schemas: &schemas, ..inputs }, suppressions, policy);
            let left = errors_among(&findings, suppressions);
            left.len() <= others && !left.iter().any(|error| error.is_by_schema_of(&binding.request))
        };
        if let Some(older) = older_series(inputs.schemas, binding).find(fits) {
            notes.extend(unpinned_provider::about(subject, &older));
        }
    }
    notes
}

fn errors_among<'a>(findings: &'a [Finding], suppressions: &Suppressions) -> Vec<&'a Finding> {
    let stands = |finding: &&Finding| finding.severity == Severity::Error && suppressions.silencer(finding).is_none();
    findings.iter().filter(stands).collect()
}

fn findings_with(inputs: Inputs, suppressions: &Suppressions, policy: &Policy) -> Vec<Finding> {
    let (analysis, redactor) = masking::analyze(inputs, &KnownSecrets::default());
    findings::find(inputs, &analysis, suppressions, &redactor, policy)
}

/// The same schemas, but for the answer to one request.
struct Substituted<'a> {
    schemas: &'a dyn Schemas,
    binding: &'a Arc<Binding>,
}

impl Schemas for Substituted<'_> {
    fn obtain(&self, request: &PackageRequest) -> Arc<Binding> {
        if *request == self.binding.request { self.binding.clone() } else { self.schemas.obtain(request) }
    }

    fn at_hand(&self, name: &str, like: Option<&Version>) -> Option<Arc<Package>> {
        self.schemas.at_hand(name, like)
    }

    fn names_at_hand(&self) -> Vec<String> {
        self.schemas.names_at_hand()
    }
}

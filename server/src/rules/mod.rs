//! The rules: one in each file, with its docs and fixes. They do no IO, and none knows another.

mod config;
mod config_keys;
mod constraints;
mod context;
mod engine;
mod house;
mod matches;
mod names;
mod path_fixes;
mod policies;
mod providers;
mod references;
mod report;
mod secrets;
mod sent;
mod structure;
mod text_uses;
mod types;
mod values;
mod wiring;

pub use context::Context;
use foldhash::{HashMap, HashSet};
pub use names::NameHolders;
use report::Report;
use sent::{Presence, Resource, Sent};
pub use structure::invalid_house_rule::about_violation as invalid_house_rule_finding;
pub use structure::unknown_rule::about_name as unknown_rule_finding;
use structure::{invalid_house_rule, not_checked, unused_suppression};
pub use types::unpinned_provider;

use crate::base::limits;
use crate::base::names::related;
use crate::diagnostics::{Finding, Rule};

type RuleAndCheck = (&'static Rule, fn(&Context, &mut Report));

/// Their order means nothing.
const GROUPS: [&[RuleAndCheck]; 13] = [
    config::RULES,
    constraints::RULES,
    engine::RULES,
    matches::RULES,
    names::RULES,
    wiring::RULES,
    policies::RULES,
    providers::RULES,
    references::RULES,
    secrets::RULES,
    structure::RULES,
    types::RULES,
    values::RULES,
];

/// Runs every rule that looks at the project.
pub fn run(context: &Context) -> Vec<Finding> {
    let mut findings = Vec::new();
    for (rule, check) in GROUPS.into_iter().flatten() {
        let mut report = Report::new(rule);
        check(context, &mut report);
        findings.append(&mut into_findings(report));
    }
    findings.extend(house::check(context).into_iter().flat_map(into_findings));
    findings
}

/// Runs the rule that looks at what the others have found.
pub fn review(context: &Context, settled: &[Finding]) -> Vec<Finding> {
    let mut report = Report::new(&unused_suppression::RULE);
    unused_suppression::check(context, settled, &mut report);
    into_findings(report)
}

/// Keeps as many findings of each rule as one [`Report`] would, with one note for the rest.
pub fn within_limit(findings: Vec<Finding>) -> Vec<Finding> {
    let mut counts = HashMap::<&str, usize>::default();
    let mut noted = HashSet::default();
    let mut kept = Vec::new();
    for mut finding in findings {
        if !not_checked::is_about_overflow(&finding) {
            let count = counts.entry(finding.rule.name).or_default();
            *count += 1;
            if *count <= limits::RULE_FINDINGS {
                kept.push(finding);
                continue;
            }
            finding = not_checked::about_overflow(&finding);
        }
        if noted.insert(finding.detail.clone()) {
            finding.stacks.clear();
            kept.push(finding);
        }
    }
    kept
}

fn into_findings(Report { mut findings, overflow, .. }: Report) -> Vec<Finding> {
    if let Some(left_out) = overflow {
        findings.push(not_checked::about_overflow(&left_out));
    }
    findings
}

fn all() -> impl Iterator<Item = &'static Rule> + Clone {
    GROUPS.into_iter().flatten().map(|(rule, _)| *rule).chain([
        &invalid_house_rule::RULE,
        &unused_suppression::RULE,
        &unpinned_provider::RULE,
    ])
}

pub fn find(name: &str) -> Option<&'static Rule> {
    all().find(|rule| rule.name == name)
}

pub fn nearest(name: &str) -> Option<&'static str> {
    related(name, by_name().iter().map(|rule| rule.name))
}

pub fn by_name() -> Vec<&'static Rule> {
    let mut rules: Vec<_> = all().collect();
    rules.sort_by_key(|rule| rule.name);
    rules
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_rule_replaces_only_rules_that_exist_and_never_replace_it() {
        for rule in all() {
            for name in rule.replaces {
                let replaced = find(name).unwrap_or_else(|| panic!("{} replaces {name}", rule.name));
                assert!(!replaced.replaces.contains(&rule.name), "{} and {name} would silence each other", rule.name);
            }
        }
    }
}

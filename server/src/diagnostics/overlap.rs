//! Where two rules find one mistake, only the one that says more speaks.

use foldhash::HashMap;

use super::{Finding, Mistake, Policy};

/// Drops each finding, stack by stack, that rests on a mistake which a rule that replaces it explains.
/// A rule that the user does not want replaces nothing.
pub fn drop_replaced(findings: &mut Vec<Finding>, policy: &Policy, stacks: &[usize]) {
    let mut explainers = HashMap::<&Mistake, Vec<&Finding>>::default();
    for finding in findings.iter().filter(|finding| policy.wants(finding.rule)) {
        for mistake in &finding.explains {
            explainers.entry(mistake).or_default().push(finding);
        }
    }

    let remaining_stacks = |finding: &Finding| {
        let candidates = finding.rests_on.iter().filter_map(|mistake| explainers.get(mistake)).flatten();
        let mut remaining = finding.stacks.clone();
        for replacer in candidates.filter(|candidate| replaces(candidate, finding)) {
            if replacer.stacks.is_empty() {
                return None;
            }
            if remaining.is_empty() {
                remaining = stacks.to_vec();
            }
            remaining.retain(|stack| !replacer.stacks.contains(stack));
            if remaining.is_empty() {
                return None;
            }
        }
        Some(remaining)
    };
    let verdicts: Vec<_> = findings.iter().map(remaining_stacks).collect();

    for (mut finding, remaining) in std::mem::take(findings).into_iter().zip(verdicts) {
        if let Some(remaining) = remaining {
            finding.stacks = remaining;
            findings.push(finding);
        }
    }
}

/// What is found in one use of a component says nothing of the other uses.
fn replaces(one: &Finding, other: &Finding) -> bool {
    let user = |finding: &Finding| finding.in_use.as_ref().map(|in_use| in_use.user.key.clone());
    one.rule.replaces.contains(&other.rule.name) && (one.in_use.is_none() || user(one) == user(other))
}

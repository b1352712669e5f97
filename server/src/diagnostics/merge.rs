//! One finding for a fault that several stacks, or several uses of a component, have alike.

use std::cmp::Reverse;

use super::Finding;

/// In the order of their places. A finding that holds for all of `stacks` names none.
pub fn merge(mut findings: Vec<Finding>, stacks: &[usize]) -> Vec<Finding> {
    findings.sort_by(|left, right| identity(left).cmp(&identity(right)));
    findings.dedup_by(|later, kept| {
        if identity(later) != identity(kept) {
            return false;
        }
        if later.stacks.is_empty() {
            kept.stacks.clear();
        } else if !kept.stacks.is_empty() {
            kept.stacks.append(&mut later.stacks);
        }
        true
    });

    for finding in &mut findings {
        finding.stacks.sort_unstable();
        finding.stacks.dedup();
        if finding.stacks.len() == stacks.len() {
            finding.stacks.clear();
        }
    }
    findings
}

/// Faults at one place that read differently are different faults, and each is told.
fn identity(finding: &Finding) -> impl Ord {
    (finding.span, finding.rule.name, &finding.detail, Reverse(finding.severity), &finding.message)
}

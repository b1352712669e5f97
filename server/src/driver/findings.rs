//! What the rules find in an analysis, over all its turns.

use crate::analysis::{Analysis, Inputs};
use crate::diagnostics::masking::Redactor;
use crate::diagnostics::suppression::Suppressions;
use crate::diagnostics::{self, Finding, Policy};
use crate::rules::{self, Context, NameHolders};

/// One finding for each fault.
pub fn find(
    inputs: Inputs,
    analysis: &Analysis,
    suppressions: &Suppressions,
    redactor: &Redactor,
    policy: &Policy,
) -> Vec<Finding> {
    let inputs = Inputs { withheld: redactor.withheld(), ..inputs };
    if !analysis.has_later_turns() {
        let context = Context::new(inputs, analysis, suppressions, redactor, &policy.house_rules);
        return diagnostics::settle(rules::run(&context), analysis, policy, inputs.stacks);
    }

    let holders = NameHolders::default();
    let in_turn = |turn: &Analysis| {
        let context = Context::new(inputs, turn, suppressions, redactor, &policy.house_rules).among_turns(&holders);
        diagnostics::settle_turn(rules::run(&context), turn, policy)
    };
    let in_all_turns = || {
        let mut findings = in_turn(analysis);
        for turn in analysis.later_turns(inputs) {
            findings.extend(in_turn(&turn));
            findings = rules::within_limit(diagnostics::merge(findings, inputs.stacks));
        }
        findings
    };

    let findings = in_all_turns();
    // An early turn could not know that a later one takes the same name.
    if holders.has_late_rival() { in_all_turns() } else { findings }
}

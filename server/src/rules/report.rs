//! How a rule adds findings.

use super::Sent;
use crate::analysis::Outcome;
use crate::base::{Span, limits};
use crate::diagnostics::{Finding, Rule};

/// How many places on a value's way are labelled.
const LABELLED_STEPS: usize = 3;

pub struct Report {
    pub(super) rule: &'static Rule,
    pub(super) findings: Vec<Finding>,
    /// The latest finding that there was no room for.
    pub(super) overflow: Option<Finding>,
}

impl Report {
    pub(super) fn new(rule: &'static Rule) -> Self {
        Self { rule, findings: Vec::new(), overflow: None }
    }

    pub fn add(&mut self, span: Span, message: impl Into<String>) -> &mut Finding {
        self.push(Finding::new(self.rule, span, message.into()))
    }

    pub fn push(&mut self, finding: Finding) -> &mut Finding {
        if self.findings.len() == limits::RULE_FINDINGS {
            return self.overflow.insert(finding);
        }
        self.findings.push_mut(finding)
    }

    /// A finding that holds for the stack, and the use of a component, that `outcome` is from.
    pub fn add_in(&mut self, outcome: &Outcome, span: Span, message: impl Into<String>) -> &mut Finding {
        self.add(span, message).in_outcome(outcome)
    }

    /// A finding about the value of a part of an input, argument or output.
    pub fn about_value(&mut self, sent: Sent, message: impl Into<String>) -> &mut Finding {
        let finding = self.about_part(sent, sent.part.site, message);
        if sent.part.is_carried { finding } else { finding.trace(&sent.part.value) }
    }

    /// A finding about its key.
    pub fn about_key(&mut self, sent: Sent, message: impl Into<String>) -> &mut Finding {
        self.about_part(sent, sent.part.key_site(), message)
    }

    fn about_part(&mut self, sent: Sent, span: Span, message: impl Into<String>) -> &mut Finding {
        let Sent { outcome, sink, part } = sent;
        let finding = self.add_in(outcome, span, message);
        if !part.is_carried {
            return finding;
        }

        finding.detail = sink.path(part);
        for holder in sink.ancestry(part) {
            finding.caused_by_part_of(&part.value, &holder.value);
        }

        let origin = part.value.origin();
        let way = sink.ancestry(part).skip(1).flat_map(|holder| holder.value.trail());
        for step in way.filter(|step| !step.contains(origin)).take(LABELLED_STEPS) {
            finding.related(step, "it passes through here");
        }
        match part.key {
            Some(key) if part.value.is_collection() => finding.related(key, "it comes from here"),
            _ => finding.related(origin, "it comes from here"),
        }
    }
}

//! Findings, and what happens to them between a rule and the user: overlap, merging, suppression and masking.

mod finding;
mod fix;
pub mod house;
pub mod masking;
mod merge;
mod overlap;
mod policy;
mod rule;
pub mod suppression;
mod uses;

use std::borrow::Cow;
use std::sync::Arc;

pub use finding::{Finding, Mistake, Remedy, Severity};
pub use fix::{Fix, Safety};
use masking::Redactor;
pub use merge::merge;
pub use policy::Policy;
pub use rule::{Rule, Tag, Topic, Waits};

use crate::analysis::Analysis;
use crate::base::Text;
use crate::syntax::edit::Edit;
use crate::syntax::source::{Source, Sources};

/// From all that the rules found in `stacks`, in any order, one finding for each fault.
pub fn settle(mut findings: Vec<Finding>, analysis: &Analysis, policy: &Policy, stacks: &[usize]) -> Vec<Finding> {
    uses::attribute(&mut findings, analysis);
    overlap::drop_replaced(&mut findings, policy, stacks);
    merge(findings, stacks)
}

/// As [`settle`], for one turn of stacks, but not yet merged. Each finding names the stacks that it holds for.
pub fn settle_turn(mut findings: Vec<Finding>, turn: &Analysis, policy: &Policy) -> Vec<Finding> {
    // What a rule finds in other stacks' files is left to their turns, unless the message speaks of several at once.
    findings.retain_mut(|finding| {
        if finding.stacks.is_empty() || finding.names_stacks {
            return true;
        }
        finding.stacks.retain(|stack| turn.stacks.binary_search(stack).is_ok());
        !finding.stacks.is_empty()
    });

    uses::attribute(&mut findings, turn);
    overlap::drop_replaced(&mut findings, policy, &turn.stacks);
    for finding in findings.iter_mut().filter(|finding| finding.stacks.is_empty()) {
        finding.stacks.clone_from(&turn.stacks);
    }
    findings
}

/// A finding with all that it takes to show it. No text in it repeats a secret.
#[derive(Clone)]
pub struct Diagnostic {
    pub finding: Finding,
    /// Its path in the file, such as `resources.db.properties.size`.
    pub node: String,
    pub stacks: Vec<Text>,
    pub sources: Arc<Sources>,
    pub redactor: Arc<Redactor>,
}

impl Diagnostic {
    pub fn new(mut finding: Finding, sources: &Arc<Sources>, redactor: &Arc<Redactor>) -> Self {
        let labels = finding.related.iter_mut().map(|(_, label)| label);
        for text in labels.chain([&mut finding.message]).chain(&mut finding.help) {
            if let Cow::Owned(clean) = redactor.text(text) {
                *text = clean;
            }
        }

        let node = sources.get(finding.span.file).root().map(|root| root.path_to(finding.span)).unwrap_or_default();
        let node = redactor.text(&node).into_owned();
        Self { finding, node, stacks: Vec::new(), sources: sources.clone(), redactor: redactor.clone() }
    }

    pub fn source(&self) -> &Source {
        self.sources.get(self.finding.span.file)
    }

    pub fn has_safe_fix(&self) -> bool {
        self.finding.fix.as_ref().is_some_and(Fix::is_safe)
    }

    /// Its fix, unless showing that would repeat a secret.
    pub fn printable_fix(&self) -> Option<&Fix> {
        let is_clean = |edit: &Edit| !self.redactor.covers(edit.span) && !self.redactor.finds_in(&edit.text);
        self.finding.fix.as_ref().filter(|fix| fix.edits.iter().all(is_clean))
    }
}

/// Puts the findings of many projects in a stable order. One that several find in a shared component is kept once.
pub fn sort(diagnostics: &mut Vec<Diagnostic>) {
    fn key(each: &Diagnostic) -> impl Ord {
        let Finding { span, rule, detail, message, .. } = &each.finding;
        (each.source().path.as_os_str(), span.start, span.end, rule.name, detail, message)
    }
    diagnostics.sort_by(|left, right| key(left).cmp(&key(right)));
    diagnostics.dedup_by(|left, right| key(left) == key(right));
}

//! Whose fault a finding is, when it is found in one use of a component.

use std::sync::Arc;

use foldhash::HashSet;

use super::Finding;
use crate::analysis::{Handle, Handover, Value};
use crate::base::{FileId, Span};
use crate::program::Template;

#[derive(Clone)]
pub struct InUse {
    pub user: Arc<Handle>,
    /// The component's file.
    file: FileId,
    culprit: Option<Culprit>,
    /// For a finding that has gone to the caller, its place in the component.
    pub moved_from: Option<Span>,
}

/// A caller's value that is to blame.
#[derive(Clone)]
struct Culprit {
    handover: Arc<Handover>,
    /// Where the very part that is wrong is written.
    origin: Span,
}

impl InUse {
    pub fn new(user: &Arc<Handle>, component: &Template) -> Self {
        Self { user: user.clone(), file: component.file, culprit: None, moved_from: None }
    }

    /// The first value that came from a caller is the one to blame.
    pub fn blame(&mut self, part: &Value, whole: &Value) {
        if self.culprit.is_none()
            && let Some(handover) = whole.handover().filter(|handover| handover.leads_into(&self.user))
        {
            self.culprit = Some(Culprit { handover: handover.clone(), origin: part.origin() });
        }
    }
}

/// Keeps a fault that holds for every use once, in the component, and moves one that comes from a caller's value to
/// that caller.
pub fn attribute(findings: &mut Vec<Finding>) {
    if findings.iter().all(|finding| finding.in_use.is_none()) {
        return;
    }
    let place = |finding: &Finding| (finding.rule.name, finding.span, finding.detail.clone());
    let found_directly: HashSet<_> = findings.iter().filter(|finding| finding.in_use.is_none()).map(place).collect();

    findings.retain_mut(|finding| {
        if finding.in_use.is_none() {
            return true;
        }
        if found_directly.contains(&place(finding)) {
            return false;
        }
        move_to_caller(finding);
        !found_directly.contains(&place(finding))
    });
}

fn move_to_caller(finding: &mut Finding) {
    let Some(in_use) = &mut finding.in_use else { return };
    let Some(culprit) = &in_use.culprit else { return };
    // It is at the value's source already, as in a stack file.
    if finding.span.file != in_use.file {
        return;
    }

    let way_in: Vec<&Handover> = std::iter::successors(Some(&*culprit.handover), |way| way.before.as_deref()).collect();
    let first = way_in[way_in.len() - 1];
    let is_in_block =
        first.site != first.given && first.given.contains(culprit.origin) && first.given != culprit.origin;
    let site = if is_in_block { culprit.origin } else { first.site };

    let mut related: Vec<_> =
        way_in.iter().rev().map(|way| (way.input, "it enters the component here".into())).collect();
    related.push((finding.span, "the component uses it here".into()));
    related.extend(finding.related.drain(..).filter(|(span, _)| !first.given.contains(*span)));
    finding.related = related;

    // The component is not at fault, and its other users may need it as it is.
    finding.fix.take_if(|fix| fix.edits.iter().any(|edit| !first.given.contains(edit.span)));
    finding.remedy = None;
    finding.detail.clear();
    in_use.moved_from = Some(std::mem::replace(&mut finding.span, site));
}

//! Whose fault a finding is, when it is found in one use of a component.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::Finding;
use crate::analysis::{Analysis, Derivation, Handle, Handover, Run, Value};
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
    /// Whether the component builds the wrong value from it, so that the fault may lie in the rest.
    is_only_a_piece: bool,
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
            let is_only_a_piece =
                matches!(part.derivation, Derivation::Composed { .. }) && part.origin().file == self.file;
            self.culprit = Some(Culprit { handover: handover.clone(), origin: part.origin(), is_only_a_piece });
        }
    }
}

impl Finding {
    pub fn blames_caller(&self) -> bool {
        self.in_use.as_ref().is_some_and(|in_use| in_use.culprit.is_some())
    }

    /// Takes it from a component to a caller that is to blame for what it does not give.
    pub fn move_to(&mut self, caller: Span, label: &str) -> &mut Self {
        let in_component = std::mem::replace(&mut self.span, caller);
        if let Some(in_use) = &mut self.in_use {
            in_use.moved_from = Some(in_component);
        }
        self.blame_no_caller().related(in_component, label)
    }

    /// Keeps it in the component, even if a caller's value is part of what is wrong.
    pub fn blame_no_caller(&mut self) -> &mut Self {
        if let Some(in_use) = &mut self.in_use {
            in_use.culprit = None;
        }
        self
    }
}

/// Keeps a fault that holds for every use once, in the component, and moves one that comes from a caller's value to
/// that caller.
pub fn attribute(findings: &mut Vec<Finding>, analysis: &Analysis) {
    if findings.iter().all(|finding| finding.in_use.is_none()) {
        return;
    }
    let found_directly: HashSet<_> = findings.iter().filter(|finding| finding.in_use.is_none()).map(place).collect();
    let in_every_use = in_every_use(findings, analysis);

    let mut told = HashSet::default();
    findings.retain_mut(|finding| {
        let Some(in_use) = &finding.in_use else { return true };
        if found_directly.contains(&place(finding)) {
            return false;
        }
        let Some(culprit) = &in_use.culprit else { return true };

        // One wrong value is one mistake, however many places it reaches.
        let mistake = if culprit.is_only_a_piece { None } else { Some(culprit.origin) };
        if !culprit.is_only_a_piece || !in_every_use.contains(&place(finding)) {
            move_to_caller(finding);
        }
        !found_directly.contains(&place(finding)) && told.insert((place(finding), mistake, finding.stacks.clone()))
    });
}

/// A rule, and the place of its finding.
type Place = (&'static str, Span, String);

fn place(finding: &Finding) -> Place {
    (finding.rule.name, finding.span, finding.detail.clone())
}

/// The places where a component that has several uses draws a finding in all of them.
fn in_every_use(findings: &[Finding], analysis: &Analysis) -> HashSet<Place> {
    let mut users = HashMap::<&str, HashSet<&str>>::default();
    for instance in analysis.runs.first().into_iter().flat_map(Run::instances) {
        users.entry(&instance.handle.token).or_default().insert(&instance.handle.key);
    }

    let mut failing = HashMap::<(Place, &str), HashSet<&str>>::default();
    for finding in findings {
        let Some(InUse { user, .. }) = &finding.in_use else { continue };
        failing.entry((place(finding), &user.token)).or_default().insert(&user.key);
    }
    failing.retain(|(_, component), failing| {
        users.get(component).is_some_and(|all| all.len() > 1 && all.is_subset(failing))
    });
    failing.into_keys().map(|(place, _)| place).collect()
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

    // The component is not at fault, and the caller's value may serve it in other places too.
    finding.fix = None;
    finding.remedy = None;
    finding.detail.clear();
    in_use.moved_from = Some(std::mem::replace(&mut finding.span, site));
}

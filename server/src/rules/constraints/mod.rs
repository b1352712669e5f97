//! What providers and clouds demand of values, beyond their schemas.

mod conflicting_inputs;
mod constrained;
mod described;
mod invalid_value;
pub mod json;
mod judge;
pub mod slips;

use super::{Presence, RuleAndCheck, Sent};
use crate::analysis::SinkKind;
use crate::diagnostics::Severity;
use crate::knowledge::constraints::Remarks;
pub use constrained::{ConstrainedObject, constrained};

pub const RULES: &[RuleAndCheck] =
    &[(&conflicting_inputs::RULE, conflicting_inputs::check), (&invalid_value::RULE, invalid_value::check)];

/// Whether a constraint's condition is known to hold for an object.
pub fn holds_for(remarks: &Remarks, object: Sent) -> bool {
    remarks.when.iter().all(|(path, values)| match object.presence(path) {
        Presence::Set(given) => {
            let mut texts = given.each().into_iter().filter_map(Sent::text);
            texts.any(|text| values.iter().flatten().any(|value| *value == text))
        }
        Presence::Unset => values.contains(&None),
        Presence::Unclear => false,
    })
}

/// The level of a finding, where `usual` is that of its kind of constraint.
pub fn level(remarks: &Remarks, usual: Severity) -> Severity {
    match remarks.settled {
        Some(true) => Severity::Error,
        Some(false) => Severity::Warning,
        None => usual,
    }
}

/// Whether a provider is sent it for a resource that is made, or for a call.
fn is_given_to_provider(sent: Sent) -> bool {
    match sent.sink.kind {
        SinkKind::Resource => sent.outcome.evaluated.instance.as_ref().is_some_and(|made| !made.handle.is_read),
        SinkKind::Invoke(_) => true,
        SinkKind::Output => false,
    }
}

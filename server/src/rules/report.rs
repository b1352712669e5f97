//! Findings, and how rules build them.

use foldhash::HashSet;

use super::context::Sent;
use crate::analysis::{Derivation, Secrecy, Value, ValueKind, go};
use crate::base::Span;
use crate::diagnostics::{Finding, Rule};

#[derive(Default)]
pub struct Report {
    rule: Option<&'static Rule>,
    pub findings: Vec<Finding>,
    /// Values that no output may repeat.
    pub hidden: HashSet<Span>,
    claimed: HashSet<Span>,
}

impl Report {
    pub(super) fn begin(&mut self, rule: &'static Rule) {
        self.rule = Some(rule);
    }

    pub fn add(&mut self, span: Span, message: impl Into<String>) -> &mut Finding {
        let rule = self.rule.expect("a report is only handed to a rule that has begun");
        self.findings.push_mut(Finding::new(rule, span, message.into()))
    }

    /// A finding about a part of an input, argument or output, at `span`.
    pub fn add_sent(&mut self, sent: Sent, span: Span, message: impl Into<String>) -> &mut Finding {
        let finding = self.add(span, message).in_stack(sent.outcome.stack);
        if sent.part.is_carried {
            finding.detail = sent.sink.path(sent.part);
            let carriers = sent.sink.ancestry(sent.part).skip(1).flat_map(|holder| holder.value.trail());
            let origin = sent.part.value.origin();
            finding.related.extend(
                carriers
                    .filter(|step| !step.contains(origin))
                    .take(3)
                    .map(|step| (step, "it passes through here".to_owned())),
            );
            finding.related(
                sent.part.key.filter(|_| sent.part.value.is_collection()).unwrap_or(origin),
                "it comes from here",
            )
        } else {
            finding.trace(&sent.part.value)
        }
    }

    /// Says that a place has been explained, so that a later rule keeps quiet about it.
    pub fn claim(&mut self, span: Span) {
        self.claimed.insert(span);
    }

    pub fn is_claimed(&self, span: Span) -> bool {
        self.claimed.contains(&span)
    }

    /// A scalar's text, if it is short and certainly no secret.
    pub fn quote(&self, value: &Value) -> Option<String> {
        let may_hold_one =
            matches!(value.derivation, Derivation::Composed { .. } | Derivation::External) && !self.hidden.is_empty();
        if value.secrecy != Secrecy::Public
            || may_hold_one
            || value.is_collection()
            || self.hidden.contains(&value.origin())
        {
            return None;
        }
        let mut text = String::new();
        go::print(&value.reveal()?, &mut text);
        (text.chars().count() <= 40 && !text.contains('\n')).then_some(text)
    }

    /// A value as it reads in a sentence.
    pub fn describe(&self, value: &Value) -> String {
        match (&value.kind, value.ty(), self.quote(value)) {
            (_, Some(ty), _) => ty.in_words(),
            (ValueKind::Null, ..) => "null".into(),
            (ValueKind::String(_), _, Some(text)) => format!("the string `{text}`"),
            (ValueKind::Number(_), _, Some(text)) => format!("the number `{text}`"),
            (ValueKind::Bool(_), _, Some(text)) => format!("the boolean `{text}`"),
            (ValueKind::Resource(handle), ..) => {
                format!("a resource (`{}`)", crate::schema::token::short(&handle.token))
            }
            _ => value.static_type().in_words(),
        }
    }
}

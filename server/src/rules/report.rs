//! Findings, and how rules build them.

use std::sync::Arc;

use foldhash::HashSet;

use super::context::Sent;
use super::{Rule, Severity};
use crate::analysis::{Kind, Secrecy, Source, Value, go};
use crate::edit::Fix;
use crate::schema::{Binding, Choice};
use crate::syntax::Span;

#[derive(Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    pub related: Vec<(Span, String)>,
    pub fix: Option<Fix>,
    /// Places in the project's stacks. Empty if it holds for all.
    pub stacks: Vec<usize>,
    /// Whether its message says them already.
    pub names_stacks: bool,
    /// Tells apart the faults that one reference brings to one place.
    pub detail: String,
    /// The schemas that it depends on.
    pub schemas: Vec<Arc<Binding>>,
}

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
        if sent.slot.is_carried {
            finding.detail = sent.sink.path(sent.slot);
            let carriers = sent.sink.ancestry(sent.slot).skip(1).flat_map(|holder| holder.value.trail());
            let origin = sent.slot.value.origin();
            finding.related.extend(
                carriers
                    .filter(|step| !step.contains(origin))
                    .take(3)
                    .map(|step| (step, "it passes through here".to_owned())),
            );
            finding.related(
                sent.slot.key.filter(|_| sent.slot.value.is_collection()).unwrap_or(origin),
                "it comes from here",
            )
        } else {
            finding.trace(&sent.slot.value)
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
            matches!(value.source, Source::Composed { .. } | Source::External) && !self.hidden.is_empty();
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
            (Kind::Null, ..) => "null".into(),
            (Kind::String(_), _, Some(text)) => format!("the string `{text}`"),
            (Kind::Number(_), _, Some(text)) => format!("the number `{text}`"),
            (Kind::Bool(_), _, Some(text)) => format!("the boolean `{text}`"),
            (Kind::Resource(handle), ..) => format!("a resource (`{}`)", crate::schema::token::short(&handle.token)),
            _ => value.static_type().in_words(),
        }
    }
}

impl Finding {
    pub fn new(rule: &'static Rule, span: Span, message: String) -> Self {
        let (related, stacks, schemas) = Default::default();
        Self {
            rule,
            severity: rule.severity,
            span,
            message,
            help: None,
            related,
            fix: None,
            stacks,
            names_stacks: false,
            detail: String::new(),
            schemas,
        }
    }

    pub fn level(&mut self, severity: Severity) -> &mut Self {
        self.severity = severity;
        self
    }

    pub fn help(&mut self, help: impl Into<String>) -> &mut Self {
        self.help = Some(help.into());
        self
    }

    pub fn maybe_help(&mut self, help: Option<String>) -> &mut Self {
        self.help = help.or(self.help.take());
        self
    }

    pub fn related(&mut self, span: Span, label: impl Into<String>) -> &mut Self {
        if span != self.span {
            self.related.push((span, label.into()));
        }
        self
    }

    /// Labels the way that a value came.
    pub fn trace(&mut self, value: &Value) -> &mut Self {
        let origin = value.origin();
        // What a cloud gives has no origin in the program but the reference itself.
        for step in value.trail().filter(|step| !value.span.contains(*step)) {
            self.related(step, if step == origin { "it comes from here" } else { "it passes through here" });
        }
        self.related.dedup_by(|later, earlier| earlier.0.contains(later.0));
        self
    }

    pub fn fix(&mut self, fix: impl Into<Option<Fix>>) -> &mut Self {
        self.fix = fix.into();
        self
    }

    /// Suggests a name to write at the finding's place.
    pub fn did_you_mean(&mut self, name: &str) -> &mut Self {
        self.fix = Some(Fix::replace(self.span, name, false));
        self.help(format!("did you mean `{name}`?"))
    }

    pub fn in_stack(&mut self, stack: Option<usize>) -> &mut Self {
        self.stacks.extend(stack);
        self
    }

    /// Notes that the finding is only as true as this schema.
    pub fn by_schema(&mut self, binding: Option<&Arc<Binding>>) -> &mut Self {
        self.schemas.extend(binding.cloned());
        self
    }

    /// Names the version of each schema that the program did not choose, and lowers the level for a stand-in.
    pub fn qualify(&mut self) {
        let mut titles = Vec::new();
        for binding in self.schemas.drain(..).filter(|binding| binding.choice != Choice::Exact) {
            if matches!(binding.choice, Choice::StandIn(_)) {
                self.severity = self.severity.min(Severity::Warning);
                self.fix.iter_mut().for_each(|fix| fix.is_safe = false);
            }
            titles.extend(binding.package().map(|package| package.title()));
        }
        titles.dedup();
        if !titles.is_empty() {
            self.message.push_str(&format!(" ({})", titles.join(", ")));
        }
    }
}

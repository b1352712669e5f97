//! One fault, as a rule words it.

use std::sync::Arc;

use super::Fix;
use crate::analysis::Value;
use crate::base::{Span, Text};
use crate::diagnostics::{Rule, Safety};
use crate::schema::{Binding, Choice};

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

impl std::fmt::Display for Severity {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

#[derive(Clone)]
pub struct Finding {
    pub rule: &'static Rule,
    pub severity: Severity,
    pub span: Span,
    pub message: String,
    pub help: Option<String>,
    pub related: Vec<(Span, String)>,
    pub fix: Option<Fix>,
    pub remedy: Option<Remedy>,
    /// Places in the project's stacks. Empty if it holds for all.
    pub stacks: Vec<usize>,
    /// Whether its message says them already.
    pub names_stacks: bool,
    /// Tells apart the faults that one reference brings to one place.
    pub detail: String,
    /// The schemas that it depends on.
    pub schemas: Vec<Arc<Binding>>,
}

/// What an editor can offer besides a fix: text that the author has to fill in.
#[derive(Clone)]
pub enum Remedy {
    /// Add the required properties that the value at the finding's place lacks.
    AddRequired,
    /// Declare the config key or input that the reference at the finding's place reads.
    DeclareKey,
    /// Set this key in the stacks that lack it, or declare it if it is only read.
    SetKey(Text),
}

impl Finding {
    pub fn remedy(&mut self, remedy: Remedy) -> &mut Self {
        self.remedy = Some(remedy);
        self
    }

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
            remedy: None,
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
        self.fix = Some(Fix::replace(self.span, name, Safety::Unsafe));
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
                self.fix.iter_mut().for_each(|fix| fix.safety = Safety::Unsafe);
            }
            titles.extend(binding.package().map(|package| package.title()));
        }
        titles.dedup();
        if !titles.is_empty() {
            self.message.push_str(&format!(" ({})", titles.join(", ")));
        }
    }
}

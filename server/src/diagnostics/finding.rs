//! One fault, as a rule words it.

use std::fmt;
use std::sync::Arc;

use super::uses::InUse;
use super::{Fix, Rule, Safety};
use crate::analysis::{Outcome, Value};
use crate::base::{Span, Text};
use crate::schema::request::PackageRequest;
use crate::schema::{Binding, Choice};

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
    schemas: Vec<Arc<Binding>>,
    /// The mistakes that it accounts for, and those that it may be a mere effect of: see [`Rule::replaces`].
    pub(super) explains: Vec<Mistake>,
    pub(super) rests_on: Vec<Mistake>,
    pub(super) in_use: Option<InUse>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Severity {
    Note,
    Warning,
    Error,
}

/// What an editor can offer besides a fix, such as text that the author has to fill in.
#[derive(Clone)]
pub enum Remedy {
    /// Add the required properties that the value at the finding's place lacks.
    AddRequired,
    /// Declare the config key or input that the reference at the finding's place reads.
    DeclareKey,
    /// Set this key in the stacks that lack it, or declare it if it is only read.
    SetKey(Text),
    /// As `SetKey`, for a key that must not be written in clear.
    SetSecret(Text),
    /// Try again for a schema that could not be had. `near` is a package that may have been meant.
    FetchSchema { near: Option<Text> },
    /// Wait for a schema that a download may bring.
    AwaitSchema,
}

/// A wrong thing in the text, by which the findings of different rules are known to be about the same.
#[derive(Clone, PartialEq, Eq, Hash)]
pub struct Mistake {
    pub span: Span,
    /// Tells apart the mistakes that one reference brings to one place.
    pub detail: String,
}

impl From<Span> for Mistake {
    fn from(span: Span) -> Self {
        Self { span, detail: String::new() }
    }
}

impl Finding {
    pub fn new(rule: &'static Rule, span: Span, message: String) -> Self {
        Self {
            rule,
            severity: rule.severity,
            span,
            message,
            help: None,
            related: Vec::new(),
            fix: None,
            remedy: None,
            stacks: Vec::new(),
            names_stacks: false,
            detail: String::new(),
            schemas: Vec::new(),
            explains: Vec::new(),
            rests_on: Vec::new(),
            in_use: None,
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

    pub fn maybe_help(&mut self, help: Option<impl Into<String>>) -> &mut Self {
        match help {
            Some(help) => self.help(help),
            None => self,
        }
    }

    pub fn related(&mut self, span: Span, label: impl Into<String>) -> &mut Self {
        if span != self.span {
            self.related.push((span, label.into()));
        }
        self
    }

    pub fn fix(&mut self, fix: impl Into<Option<Fix>>) -> &mut Self {
        self.fix = fix.into();
        self
    }

    pub fn remedy(&mut self, remedy: Remedy) -> &mut Self {
        self.remedy = Some(remedy);
        self
    }

    /// Suggests a name, if there is one, with no fix.
    pub fn suggest(&mut self, name: Option<&str>) -> &mut Self {
        self.maybe_help(name.map(|name| format!("did you mean `{name}`?")))
    }

    /// Suggests a name to write at the finding's place.
    pub fn did_you_mean(&mut self, name: &str) -> &mut Self {
        self.fix = Some(Fix::replace(self.span, name, Safety::Unsafe));
        self.suggest(Some(name))
    }

    pub fn in_stack(&mut self, stack: impl Into<Option<usize>>) -> &mut Self {
        self.stacks.extend(stack.into());
        self
    }

    /// Notes the stack, and the use of a component, that it was found in.
    pub fn in_outcome(&mut self, outcome: &Outcome) -> &mut Self {
        self.in_use = outcome.user.map(|user| InUse::new(user, outcome.template));
        self.in_stack(outcome.stack)
    }

    /// Notes a value that is to blame. If a component's caller gave it, the finding goes to the caller.
    pub fn caused_by(&mut self, value: &Value) -> &mut Self {
        self.caused_by_part_of(value, value)
    }

    pub fn caused_by_part_of(&mut self, part: &Value, whole: &Value) -> &mut Self {
        if let Some(in_use) = &mut self.in_use {
            in_use.blame(part, whole);
        }
        self
    }

    /// Blames a value, and labels the way that it came.
    pub fn trace(&mut self, value: &Value) -> &mut Self {
        let origin = value.origin();
        // What a cloud gives has no origin in the program but the reference itself.
        for step in value.trail().filter(|step| !value.span.contains(*step)) {
            self.related(step, if step == origin { "it comes from here" } else { "it passes through here" });
        }
        self.related.dedup_by(|later, earlier| earlier.0.contains(later.0));
        self.caused_by(value)
    }

    /// Notes a mistake that it accounts for, so that the rules which this one replaces need not.
    pub fn explains(&mut self, mistake: impl Into<Mistake>) -> &mut Self {
        self.explains.push(mistake.into());
        self
    }

    /// Notes a place where a mistake, if another finding explains one there, makes this finding needless.
    pub fn rests_on(&mut self, mistake: impl Into<Mistake>) -> &mut Self {
        self.rests_on.push(mistake.into());
        self
    }

    /// Notes that the finding is only as true as this schema.
    pub fn by_schema(&mut self, binding: Option<&Arc<Binding>>) -> &mut Self {
        self.schemas.extend(binding.cloned());
        self
    }

    pub fn is_by_schema_of(&self, request: &PackageRequest) -> bool {
        self.schemas.iter().any(|binding| binding.request == *request)
    }

    /// Its place in a component, if it has gone from there to the caller.
    pub fn moved_from(&self) -> Option<Span> {
        self.in_use.as_ref()?.moved_from
    }

    /// Names the version of each schema that the program did not choose, and lowers the level for a stand-in.
    pub fn qualify(&mut self) {
        let mut titles = Vec::new();
        for binding in self.schemas.drain(..).filter(|binding| binding.choice != Choice::Exact) {
            if matches!(binding.choice, Choice::StandIn(_)) {
                self.severity = self.severity.min(Severity::Warning);
                if let Some(fix) = &mut self.fix {
                    fix.safety = Safety::Unsafe;
                }
            }
            titles.extend(binding.package().map(|package| package.title()));
        }

        titles.dedup();
        if !titles.is_empty() {
            self.message.push_str(&format!(" ({})", titles.join(", ")));
        }
    }
}

impl fmt::Display for Severity {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Self::Note => "note",
            Self::Warning => "warning",
            Self::Error => "error",
        })
    }
}

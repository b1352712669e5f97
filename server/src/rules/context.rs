//! What a rule can look at.

use std::cell::OnceCell;

use super::constraints::ConstrainedObject;
use super::{NameHolders, Resource, Sent};
use crate::analysis::{
    Analysis, Fact, Inputs, Instance, Missed, Outcome, Scenario, Secrecy, Sink, Subject, Value, ValueKind, go,
};
use crate::base::{Span, Text};
use crate::diagnostics::house::HouseRules;
use crate::diagnostics::masking::Redactor;
use crate::diagnostics::suppression::Suppressions;
use crate::program::{ConfigKey, Declaration, Project, Stack};
use crate::schema::{Schemas, token};
use crate::syntax::source::Source;

pub struct Context<'a> {
    pub project: &'a Project,
    pub schemas: &'a dyn Schemas,
    pub scenario: &'a Scenario,
    pub analysis: &'a Analysis,
    pub suppressions: &'a Suppressions,
    pub house_rules: &'a HouseRules,
    /// What the analysis was made from.
    pub inputs: Inputs<'a>,
    /// Only where the stacks take turns.
    pub(super) name_holders: Option<&'a NameHolders>,
    redactor: &'a Redactor,
    stacks: &'a [usize],
    /// Every declaration's result: in each stack where it varies, and in each use of its component.
    pub(super) outcomes: Vec<Outcome<'a>>,
    pub(super) constrained: OnceCell<Vec<ConstrainedObject>>,
}

impl<'a> Context<'a> {
    pub fn new(
        inputs: Inputs<'a>,
        analysis: &'a Analysis,
        suppressions: &'a Suppressions,
        redactor: &'a Redactor,
        house_rules: &'a HouseRules,
    ) -> Self {
        let Inputs { project, schemas, scenario, stacks, .. } = inputs;
        Self {
            project,
            schemas,
            scenario,
            analysis,
            suppressions,
            house_rules,
            inputs,
            name_holders: None,
            redactor,
            stacks,
            outcomes: analysis.outcomes_with_uses(),
            constrained: OnceCell::new(),
        }
    }

    /// For an analysis that is one turn of several.
    pub fn among_turns(self, name_holders: &'a NameHolders) -> Self {
        Self { name_holders: Some(name_holders), ..self }
    }

    pub fn facts(&self) -> impl Iterator<Item = (&Outcome<'a>, &'a Fact)> {
        self.outcomes.iter().flat_map(|outcome| outcome.evaluated.facts.iter().map(move |fact| (outcome, fact)))
    }

    /// Every read of something that a value does not have.
    pub fn misses(&self) -> impl Iterator<Item = (&Outcome<'a>, &'a Missed)> {
        self.facts()
            .filter_map(|(outcome, fact)| if let Fact::Missed(missed) = fact { Some((outcome, missed)) } else { None })
    }

    pub fn instances(&self) -> impl Iterator<Item = (&Outcome<'a>, &'a Instance)> {
        self.outcomes.iter().filter_map(|outcome| Some((outcome, outcome.evaluated.instance.as_deref()?)))
    }

    /// Every resource that the program makes, with its inputs. Those that it only reads are left out.
    pub fn resources(&self) -> impl Iterator<Item = Resource<'_>> {
        self.outcomes.iter().filter_map(Resource::of)
    }

    pub fn sinks(&self) -> impl Iterator<Item = (&Outcome<'a>, &'a Sink)> {
        self.outcomes.iter().flat_map(|outcome| outcome.evaluated.sinks.iter().map(move |sink| (outcome, sink)))
    }

    /// Every resource's and invoke's token.
    pub fn subjects(&self) -> impl Iterator<Item = (&Outcome<'a>, &'a Sink, &'a Subject)> {
        self.sinks().filter_map(|(outcome, sink)| Some((outcome, sink, sink.subject.as_ref()?)))
    }

    /// Every part of every input, argument and output.
    pub fn sent(&self) -> impl Iterator<Item = Sent<'_>> {
        self.sinks().flat_map(|(outcome, sink)| sink.parts.iter().map(move |part| Sent { outcome, sink, part }))
    }

    /// The stacks that are being checked, each with its place in the project.
    pub fn stacks(&self) -> impl Iterator<Item = (usize, &'a Stack)> + use<'a> {
        let project = self.project;
        self.stacks.iter().map(move |&index| (index, &project.stacks[index]))
    }

    /// The stacks that fall back on a key's default. With no stack at all, `None` stands for whichever is made.
    pub fn stacks_using_default(&self, key: &Declaration) -> Vec<Option<usize>> {
        if self.stacks.is_empty() {
            return vec![None];
        }
        self.stacks().filter(|(_, stack)| stack.lacks(key)).map(|(place, _)| Some(place)).collect()
    }

    /// The program's config keys.
    pub fn config_keys(&self) -> impl Iterator<Item = (&'a Declaration, &'a ConfigKey)> + use<'a> {
        self.project.program.iter().flat_map(|program| program.config_keys())
    }

    /// Whether the command line of a dry run sets a config key.
    pub fn is_given(&self, key: &str) -> bool {
        self.scenario.config.iter().any(|(given, _)| **given == *key)
    }

    pub fn source(&self, span: Span) -> &'a Source {
        self.project.sources.get(span.file)
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.project.sources.text(span)
    }

    /// What is written there, without the quotes around it.
    pub fn unquoted(&self, span: Span) -> &'a str {
        self.text(span).trim_matches(['"', '\''])
    }

    /// Whether it is secret as a whole. A collection that is not may still hold secrets.
    pub fn is_secret(&self, value: &Value) -> bool {
        value.secrecy != Secrecy::Public || (!value.is_collection() && self.redactor.covers(value.origin()))
    }

    /// A scalar's text, if it is short and certainly no secret.
    pub fn quote(&self, value: &Value) -> Option<String> {
        if self.may_quote(value) { Some(go::printed(&value.reveal()?)) } else { None }
    }

    /// Whether [`Self::quote`] gives the text of a value that is known.
    pub fn may_quote(&self, value: &Value) -> bool {
        const LONGEST: usize = 40;

        let is_short = |text: &Text| !text.contains('\n') && text.chars().nth(LONGEST).is_none();
        !value.is_collection() && value.string().is_none_or(is_short) && !self.is_secret(value)
    }

    /// A value as it reads in a sentence.
    pub fn describe(&self, value: &Value) -> String {
        if let Some(ty) = value.ty() {
            return ty.in_words();
        }
        match (&value.kind, self.quote(value)) {
            (ValueKind::Null, _) => "null".into(),
            (ValueKind::String(_), Some(text)) => format!("the string `{text}`"),
            (ValueKind::Number(_), Some(text)) => format!("the number `{text}`"),
            (ValueKind::Bool(_), Some(text)) => format!("the boolean `{text}`"),
            (ValueKind::Resource(handle), _) => format!("a resource (`{}`)", token::short(&handle.token)),
            _ => value.static_type().in_words(),
        }
    }
}

//! What a rule can look at.

use std::sync::Arc;

use crate::analysis::{Analysis, Fact, Inputs, Outcome, SentPart, Sink, Subject};
use crate::base::Span;
use crate::diagnostics::suppression::Suppression;
use crate::program::{LoadProblem, Project, Stack};
use crate::schema::{Binding, Schemas};
use crate::syntax::source::Source;

pub struct Context<'a> {
    pub inputs: Inputs<'a>,
    pub project: &'a Project,
    pub schemas: &'a dyn Schemas,
    pub analysis: &'a Analysis,
    pub suppressions: &'a [Suppression],
    outcomes: Vec<Outcome<'a>>,
}

/// A part, and where it was met.
#[derive(Clone, Copy)]
pub struct Sent<'a> {
    pub outcome: &'a Outcome<'a>,
    pub sink: &'a Sink,
    pub part: &'a SentPart,
}

impl<'a> Context<'a> {
    pub fn new(inputs: Inputs<'a>, analysis: &'a Analysis, suppressions: &'a [Suppression]) -> Self {
        let outcomes = analysis.outcomes().collect();
        Self { inputs, project: inputs.project, schemas: inputs.schemas, analysis, suppressions, outcomes }
    }

    pub fn problems(&self) -> &'a [LoadProblem] {
        &self.project.problems
    }

    pub fn outcomes(&self) -> &[Outcome<'a>] {
        &self.outcomes
    }

    pub fn facts(&self) -> impl Iterator<Item = (&Outcome<'a>, &'a Fact)> {
        self.outcomes.iter().flat_map(|outcome| outcome.evaluated.facts.iter().map(move |fact| (outcome, fact)))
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

    /// Each package that is asked for, with its first use.
    pub fn packages(&self) -> Vec<(&'a Arc<Binding>, &'a Subject)> {
        let mut seen = foldhash::HashSet::default();
        let used = self.subjects().filter_map(|(_, _, subject)| Some((subject.binding.as_ref()?, subject)));
        used.filter(|(binding, _)| seen.insert((&binding.request.name, &binding.request.version))).collect()
    }

    /// The stacks that are being checked, each with its place in the project.
    pub fn stacks(&self) -> impl Iterator<Item = (usize, &'a Stack)> + use<'a> {
        let project = self.project;
        self.inputs.stacks.iter().map(move |&index| (index, &project.stacks[index]))
    }

    pub fn source(&self, span: Span) -> &'a Source {
        self.project.sources.get(span.file)
    }

    pub fn text(&self, span: Span) -> &'a str {
        self.project.sources.text(span)
    }
}

impl Sent<'_> {
    /// The part as the subject of a sentence.
    pub fn title(&self) -> String {
        match self.sink.path(self.part) {
            path if !path.is_empty() => format!("`{path}`"),
            _ if self.sink.is_output() => format!("output `{}`", self.outcome.declaration.name),
            _ => self.owner(),
        }
    }

    /// The resource type or function that it is sent to.
    pub fn owner(&self) -> String {
        format!("`{}`", self.sink.subject.as_ref().map_or("the resource", |subject| &subject.token.text))
    }

    pub fn parent(&self) -> Option<Self> {
        Some(Self { part: &self.sink.parts[self.part.parent?], ..*self })
    }
}

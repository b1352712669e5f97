//! Editor features, on byte offsets. Nothing here knows LSP or UTF-16.

pub mod actions;
pub mod complete;
mod expect;
pub mod hover;
pub mod navigate;
pub mod outline;
pub mod rename;

use std::sync::{Arc, OnceLock};

use crate::analysis::{self, Analysis, Inputs, Probe, Run, Scenario, Value};
use crate::base::{FileId, Span};
use crate::driver::check::Checked;
use crate::files::Files;
use crate::plan;
use crate::program::{Declaration, Project, Reference, Template};
use crate::schema::Schemas;
use crate::syntax::ChunkCache;
use crate::syntax::source::Source;

/// A checked project, as the editor looks at it.
pub struct View<'a> {
    pub checked: &'a Checked,
    pub schemas: &'a dyn Schemas,
    pub files: &'a dyn Files,
    pub chunks: &'a ChunkCache,
    /// The stack whose values are shown.
    pub stack: Option<usize>,
    pub shown: &'a Shown,
}

/// The analysis whose values may be shown, made only if the project has secrets in clear.
#[derive(Default)]
pub struct Shown(OnceLock<(Scenario, Option<Analysis>)>);

impl<'a> View<'a> {
    pub fn project(&self) -> &'a Project {
        &self.checked.project
    }

    pub fn source(&self, file: FileId) -> &'a Source {
        self.project().sources.get(file)
    }

    fn inputs(&self, scenario: &'a Scenario) -> Inputs<'a> {
        Inputs {
            project: self.project(),
            schemas: self.schemas,
            files: self.files,
            stacks: &self.checked.stacks,
            scenario,
        }
    }

    fn shown(&self) -> (Inputs<'a>, &'a Analysis) {
        let (scenario, analysis) = self.shown.0.get_or_init(|| {
            let scenario = Scenario { withheld: self.checked.verdict.redactor.spans().to_vec(), ..Scenario::default() };
            let inputs = Inputs {
                project: self.project(),
                schemas: self.schemas,
                files: self.files,
                stacks: &self.checked.stacks,
                scenario: &scenario,
            };
            let analysis = (!scenario.withheld.is_empty()).then(|| analysis::analyze(inputs));
            (scenario, analysis)
        });
        (self.inputs(scenario), analysis.as_ref().unwrap_or(&self.checked.analysis))
    }

    /// The template's run for the current stack.
    fn run(&self, template: &Template) -> Option<&'a Run> {
        let mut runs = self.shown().1.runs.iter().filter(|run| std::ptr::eq(&*run.template, template));
        runs.clone().find(|run| run.stack == self.stack).or_else(|| runs.next())
    }

    fn probe(&self, template: &Template) -> Option<Probe<'a>> {
        let (inputs, analysis) = self.shown();
        Some(Probe::new(inputs, &analysis.catalog, self.run(template)?))
    }

    /// A value on one line, with its secrets masked.
    fn show(&self, value: &Value, longest: usize) -> String {
        const LARGEST: usize = 64 * 1024;
        if value.summary().size > LARGEST {
            return "...".into();
        }
        let text = plan::text::inline(&plan::shown(value, self.project(), &self.checked.verdict.redactor));
        if text.chars().count() > longest { text.chars().take(longest).chain("...".chars()).collect() } else { text }
    }

    /// The component that holds a place, else the program.
    fn template_at(&self, at: Span) -> Option<&'a Arc<Template>> {
        let components = self.project().plugins.iter().flat_map(|plugin| &plugin.components);
        let mut started = components.filter(|each| {
            each.component.as_ref().is_some_and(|name| name.span.file == at.file && name.span.start <= at.start)
        });
        started.next_back().or(self.project().program.as_ref())
    }

    fn declaration_at(&self, at: Span) -> Option<(&'a Arc<Template>, &'a Declaration)> {
        let template = self.template_at(at)?;
        let after =
            template.declarations.partition_point(|declaration| declaration.span <= Span { end: u32::MAX, ..at });
        Some((template, template.declarations[..after].last().filter(|declaration| declaration.span.contains(at))?))
    }

    /// The reference at a place, and how many of its segments lead up to there.
    fn reference_at(&self, at: Span) -> Option<(&'a Arc<Template>, &'a Reference, usize)> {
        let (template, declaration) = self.declaration_at(at)?;
        let reference = declaration.references.iter().rfind(|reference| reference.span.contains(at))?;
        Some((template, reference, reference.path.iter().take_while(|segment| segment.span.start <= at.start).count()))
    }

    fn declarations_in(&self, file: FileId) -> impl Iterator<Item = (&'a Arc<Template>, &'a Declaration)> + use<'a> {
        let all = self
            .project()
            .templates()
            .flat_map(|template| template.declarations.iter().map(move |declaration| (template, declaration)));
        all.filter(move |(_, declaration)| declaration.key.file == file)
    }
}

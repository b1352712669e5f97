//! The values that the editor shows: those of the current stack, with no secret in them.

use std::sync::LazyLock;

use super::View;
use super::view::DeclarationIn;
use crate::analysis::{Evaluated, Inputs, Probe, Run, Scenario, Value};
use crate::plan;
use crate::program::Template;

static NO_SCENARIO: LazyLock<Scenario> = LazyLock::new(Scenario::default);

impl<'a> View<'a> {
    /// The template's run for the current stack.
    pub fn run(&self, template: &Template) -> Option<&'a Run> {
        let analysis = &self.checked.analysis;
        match self.stack {
            Some(stack) if template.component.is_none() => analysis.run_for(stack, self.inputs()),
            _ => analysis.runs.iter().find(|run| std::ptr::eq(&*run.template, template)),
        }
    }

    /// What a declaration came to in the current stack.
    pub(super) fn evaluated(&self, DeclarationIn { template, declaration }: DeclarationIn) -> Option<&'a Evaluated> {
        let index = template.declarations.element_offset(declaration)?;
        let evaluated = self.run(template)?.results[index].as_ref()?;
        Some(evaluated)
    }

    /// Reads references as the template would in the current stack.
    pub(super) fn probe(&self, template: &Template) -> Option<Probe<'a>> {
        Some(Probe::new(self.inputs(), &self.checked.analysis.catalog, self.run(template)?))
    }

    fn inputs(&self) -> Inputs<'a> {
        Inputs {
            project: self.project(),
            schemas: self.schemas,
            files: self.files,
            others: self.neighbours,
            stacks: &self.checked.stacks,
            scenario: &NO_SCENARIO,
            withheld: self.checked.verdict.redactor.withheld(),
        }
    }

    /// A value on one line, with its secrets masked, cut after `longest` characters.
    pub(super) fn show(&self, value: &Value, longest: usize) -> String {
        const LARGEST: usize = 64 * 1024;
        if value.summary().size > LARGEST {
            return "...".into();
        }

        let masked = plan::shown(value, self.project(), &self.checked.verdict.redactor);
        let text = plan::text::inline(&masked);
        match text.char_indices().nth(longest) {
            Some((cut, _)) => format!("{}...", &text[..cut]),
            None => text,
        }
    }
}

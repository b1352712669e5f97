//! The values that the editor shows: those of the current stack, with no secret in them.

use std::sync::OnceLock;

use super::View;
use super::view::DeclarationIn;
use crate::analysis::{self, Analysis, Evaluated, Inputs, Probe, Run, Scenario, Value};
use crate::plan;
use crate::program::Template;

/// Holds the analysis whose values may be shown, from the first time that one is asked for.
#[derive(Default)]
pub struct Shown(OnceLock<WithoutSecrets>);

struct WithoutSecrets {
    /// Withholds the secrets that are written in clear.
    scenario: Scenario,
    /// `None` if there are none, for then the check's own analysis serves.
    analysis: Option<Analysis>,
}

impl<'a> View<'a> {
    /// The template's run for the current stack.
    pub(super) fn run(&self, template: &Template) -> Option<&'a Run> {
        let mut runs = self.shown_analysis().runs.iter().filter(|run| std::ptr::eq(&*run.template, template));
        runs.clone().find(|run| run.stack == self.stack).or_else(|| runs.next())
    }

    /// What a declaration came to in the current stack.
    pub(super) fn evaluated(&self, DeclarationIn { template, declaration }: DeclarationIn) -> Option<&'a Evaluated> {
        let index = template.declarations.element_offset(declaration)?;
        let evaluated = self.run(template)?.results[index].as_ref()?;
        Some(evaluated)
    }

    /// Reads references as the template would in the current stack.
    pub(super) fn probe(&self, template: &Template) -> Option<Probe<'a>> {
        let inputs = self.inputs(&self.without_secrets().scenario);
        Some(Probe::new(inputs, &self.shown_analysis().catalog, self.run(template)?))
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

    fn shown_analysis(&self) -> &'a Analysis {
        self.without_secrets().analysis.as_ref().unwrap_or(&self.checked.analysis)
    }

    fn without_secrets(&self) -> &'a WithoutSecrets {
        self.shown.0.get_or_init(|| {
            let withheld = self.checked.verdict.redactor.spans().to_vec();
            let scenario = Scenario { withheld, ..Scenario::default() };
            if scenario.withheld.is_empty() {
                return WithoutSecrets { scenario, analysis: None };
            }

            let analysis = analysis::analyze(self.inputs(&scenario));
            WithoutSecrets { scenario, analysis: Some(analysis) }
        })
    }

    fn inputs<'s>(&self, scenario: &'s Scenario) -> Inputs<'s>
    where
        'a: 's,
    {
        let stacks = &self.checked.stacks;
        Inputs { project: self.project(), schemas: self.schemas, files: self.files, stacks, scenario }
    }
}

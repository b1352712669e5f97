//! An extraction is offered only if the edited project is seen to do the same.

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::extract::Addition;
use crate::diagnostics::Policy;
use crate::driver::check::{Checked, check};
use crate::files::Overlay;
use crate::ide::View;
use crate::plan::build;
use crate::program;
use crate::syntax::edit::{self, Edit};

pub struct Behaviour {
    plans: Vec<RunPlan>,
    /// How often each rule speaks, whatever the settings turn off.
    findings: BTreeMap<&'static str, usize>,
    comments: usize,
}

struct RunPlan {
    plan: Json,
    /// A component on its own cannot tell that an input keeps its default.
    sees_defaults: bool,
}

impl Behaviour {
    /// `None` if the edits do not fit, or leave a file that does not parse.
    pub fn after(view: &View, edits: &[Edit]) -> Option<Self> {
        let mut files = Overlay { base: view.files, texts: Default::default() };
        for in_file in edits.chunk_by(|left, right| left.span.file == right.span.file) {
            let source = view.source(in_file[0].span.file);
            files.texts.insert(source.path.clone(), edit::apply(&source.text, in_file)?.into_bytes().into());
        }

        let mut project = program::load(&view.project().manifest, &files, Some(view.chunks))?;
        if project.sources.iter().any(|(_, source)| files.texts.contains_key(&source.path) && !source.is_sound()) {
            return None;
        }
        // An unseen environment may set any key, which would hide a default that differs from the value.
        project.stacks.retain(|stack| !stack.is_open());
        Self::of(&check(project, view.schemas, &files, view.neighbours, &Policy::default()))
    }

    fn of(Checked { project, analysis, verdict, .. }: &Checked) -> Option<Self> {
        let mut plans = Vec::new();
        for run in &analysis.runs {
            // A variable can bring what it reads forward in the list, which changes nothing that is sent.
            let mut plan = build::plan(project, Some(run), &verdict.redactor);
            plan.resources.sort_by(|left, right| left.key.cmp(&right.key));
            plan.invokes.sort_by(|left, right| left.node.cmp(&right.node));
            plans.push(RunPlan {
                plan: serde_json::to_value(plan).ok()?,
                sees_defaults: run.template.component.is_none(),
            });
        }

        let mut findings = BTreeMap::new();
        for diagnostic in &verdict.diagnostics {
            *findings.entry(diagnostic.finding.rule.name).or_default() += 1;
        }
        let comments = project.sources.iter().map(|(_, source)| source.document.comments.len()).sum();
        Some(Self { plans, findings, comments })
    }

    pub fn keeps(&self, before: &Self, addition: Addition) -> bool {
        let is_same = |(new, old): (&RunPlan, &RunPlan)| {
            new.plan == old.plan || (addition == Addition::ConfigKey && !old.sees_defaults)
        };
        self.comments == before.comments
            && self.findings.iter().all(|(rule, count)| before.findings.get(rule).is_some_and(|old| count <= old))
            && self.plans.len() == before.plans.len()
            && self.plans.iter().zip(&before.plans).all(is_same)
    }
}

//! A project checked from end to end.

use std::sync::Arc;

use foldhash::HashMap;

use crate::analysis::{Analysis, Inputs, OtherStacks, Scenario};
use crate::base::{FileId, Text, wording};
use crate::diagnostics::masking::{self, Redactor};
use crate::diagnostics::suppression::Suppressions;
use crate::diagnostics::{Diagnostic, Finding, Policy, Topic};
use crate::driver::{findings, older};
use crate::files::Files;
use crate::program::{Project, Stack};
use crate::rules::{self, Context};
use crate::schema::Schemas;

pub struct Checked {
    pub project: Project,
    pub analysis: Analysis,
    pub stacks: Vec<usize>,
    pub verdict: Verdict,
}

pub struct Verdict {
    /// In the order of their places.
    pub diagnostics: Vec<Diagnostic>,
    pub redactor: Arc<Redactor>,
    /// Whether a schema is unavailable, and no comment accepts that.
    pub lacks_schema: bool,
}

pub fn check(
    project: Project,
    schemas: &dyn Schemas,
    files: &dyn Files,
    others: &dyn OtherStacks,
    policy: &Policy,
) -> Checked {
    let stacks = selected_stacks(&project, policy);
    let inputs = Inputs {
        project: &project,
        schemas,
        files,
        others,
        stacks: &stacks,
        scenario: &Scenario { reach: policy.reach.clone(), ..Scenario::default() },
        withheld: &[],
    };
    let (analysis, redactor) = masking::analyze(inputs, &policy.secrets);
    let verdict = judge(inputs, &analysis, redactor, policy);
    Checked { project, analysis, stacks, verdict }
}

/// Places in the project's stacks.
pub fn selected_stacks(project: &Project, policy: &Policy) -> Vec<usize> {
    (0..project.stacks.len()).filter(|&place| is_selected(&project.stacks[place], project, policy)).collect()
}

fn is_selected(stack: &Stack, project: &Project, policy: &Policy) -> bool {
    if !policy.stacks.is_empty() {
        return policy.stacks.iter().any(|name| **name == *stack.name);
    }
    !stack.is_model() || policy.named_files.contains(&project.sources.get(stack.file).path)
}

/// Runs the rules, and keeps what the user wants of their findings.
pub fn judge(inputs: Inputs, analysis: &Analysis, redactor: Redactor, policy: &Policy) -> Verdict {
    let project = inputs.project;
    let suppressions = Suppressions::find(&project.sources);
    let redactor = Arc::new(redactor);

    let mut findings = findings::find(inputs, analysis, &suppressions, &redactor, policy);
    if let Some(focus) = inputs.scenario.reach.focus() {
        findings.retain(|finding| !finding.rule.needs_whole_program && focus.holds(finding.span));
    } else {
        findings.extend(older::notes(inputs, analysis, &findings, &suppressions, policy));
        let context = Context::new(inputs, analysis, &suppressions, &redactor, &policy.house_rules);
        findings.extend(rules::review(&context, &findings));
    }
    findings.sort_by_key(|finding| finding.span);
    let stack_files = stack_files(project, inputs.stacks);
    findings.retain(|finding| {
        let is_of_other_stack = stack_files.get(&finding.span.file) == Some(&false);
        suppressions.silencer(finding).is_none() && !is_of_other_stack
    });
    let lacks_schema = findings.iter().any(|finding| finding.rule.topic == Topic::MissingSchema);

    let sources = Arc::new(project.sources.clone());
    let mut diagnostics = Vec::new();
    for mut finding in findings {
        finding.qualify();
        let stacks = name_stacks(&mut finding, project, &stack_files);
        if let Some(finding) = policy.apply(finding) {
            diagnostics.push(Diagnostic { stacks, ..Diagnostic::new(finding, &sources, &redactor) });
        }
    }
    Verdict { diagnostics, redactor, lacks_schema }
}

/// Whether each stack's file is among those that are checked.
pub(super) fn stack_files(project: &Project, stacks: &[usize]) -> HashMap<FileId, bool> {
    let mut files: HashMap<_, _> = project.stacks.iter().map(|stack| (stack.file, false)).collect();
    files.extend(stacks.iter().map(|&place| (project.stacks[place].file, true)));
    files
}

/// The stacks that a finding is limited to. Its message gets them too, unless they are plain from it or its file.
fn name_stacks(finding: &mut Finding, project: &Project, stack_files: &HashMap<FileId, bool>) -> Vec<Text> {
    let names: Vec<Text> = finding.stacks.iter().map(|&stack| project.stacks[stack].name.clone()).collect();
    if !names.is_empty() && !finding.names_stacks && !stack_files.contains_key(&finding.span.file) {
        let noun = if names.len() == 1 { "stack" } else { "stacks" };
        finding.message.push_str(&format!(", in {noun} {}", wording::list(&names, "and")));
    }
    names
}

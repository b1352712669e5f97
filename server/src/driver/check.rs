//! A project checked from end to end: what the terminal and the editor share.

use std::sync::Arc;

use crate::analysis::{self, Analysis, Inputs, Scenario};
use crate::base::{Span, Text, wording};
use crate::diagnostics::masking::Redactor;
use crate::diagnostics::{Diagnostic, Finding, Policy, Topic, suppression};
use crate::files::Files;
use crate::program::Project;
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

pub fn check(project: Project, schemas: &dyn Schemas, files: &dyn Files, policy: &Policy) -> Checked {
    let is_wanted = |stack: &crate::program::Stack| {
        if policy.stacks.is_empty() {
            !stack.is_model() || policy.named_files.contains(&project.sources.get(stack.file).path)
        } else {
            policy.stacks.iter().any(|name| **name == *stack.name)
        }
    };
    let stacks: Vec<usize> = (0..project.stacks.len()).filter(|&index| is_wanted(&project.stacks[index])).collect();
    let inputs = Inputs { project: &project, schemas, files, stacks: &stacks, scenario: &Scenario::default() };
    let analysis = analysis::analyze(inputs);
    let verdict = judge(inputs, &analysis, policy);
    Checked { project, analysis, stacks, verdict }
}

/// Runs the rules, and keeps what the user wants of their findings.
pub fn judge(inputs: Inputs, analysis: &Analysis, policy: &Policy) -> Verdict {
    let project = inputs.project;
    let suppressions = suppression::find(&project.sources);
    let report = rules::run(&Context::new(inputs, analysis, &suppressions));
    let redactor = Arc::new(Redactor::new(
        report.hidden.into_iter().chain(inputs.scenario.withheld.iter().copied()).collect(),
        &project.sources,
    ));
    let mut findings = merge(report.findings, inputs.stacks.len());
    let mut silencers = suppression::matches(&suppressions, &findings).into_iter();
    let stack_of = |span: Span| project.stacks.iter().position(|stack| stack.file == span.file);
    findings.retain(|finding| {
        silencers.next().flatten().is_none()
            && stack_of(finding.span).is_none_or(|stack| inputs.stacks.contains(&stack))
    });
    let lacks_schema = findings.iter().any(|finding| finding.rule.topic == Topic::MissingSchema);
    let sources = Arc::new(project.sources.clone());
    let diagnostic = |mut finding: Finding| {
        finding.qualify();
        let stacks: Vec<Text> = finding.stacks.iter().map(|&stack| project.stacks[stack].name.clone()).collect();
        if !stacks.is_empty() && stack_of(finding.span).is_none() && !finding.names_stacks {
            finding.message.push_str(&format!(
                ", in {} {}",
                if stacks.len() == 1 { "stack" } else { "stacks" },
                wording::list(&stacks, "and")
            ));
        }
        Some(Diagnostic { stacks, ..Diagnostic::new(policy.apply(finding)?, &sources, &redactor) })
    };
    Verdict { diagnostics: findings.into_iter().filter_map(diagnostic).collect(), redactor, lacks_schema }
}

/// One finding for each fault, with the stacks that it holds for.
fn merge(mut findings: Vec<Finding>, stack_count: usize) -> Vec<Finding> {
    fn identity(finding: &Finding) -> (Span, &str, &str) {
        (finding.span, finding.rule.name, &finding.detail)
    }
    findings.sort_by(|left, right| identity(left).cmp(&identity(right)).then(right.severity.cmp(&left.severity)));
    findings.dedup_by(|later, kept| {
        let is_same = identity(later) == identity(kept);
        if is_same && later.stacks.is_empty() {
            kept.stacks.clear();
        } else if is_same && !kept.stacks.is_empty() {
            kept.stacks.append(&mut later.stacks);
        }
        is_same
    });
    for finding in &mut findings {
        finding.stacks.sort_unstable();
        finding.stacks.dedup();
        if finding.stacks.len() == stack_count {
            finding.stacks.clear();
        }
    }
    findings
}

//! A project checked from end to end: what the terminal and the editor share.

pub mod baseline;
pub mod fix;
#[cfg(test)]
mod mutations;
pub mod settings;
pub mod workspace;

use std::sync::Arc;

use foldhash::HashMap;

use crate::analysis::{self, Analysis, Inputs, Scenario};
use crate::files::Files;
use crate::names;
use crate::program::Project;
use crate::redact::Redactor;
use crate::rules::{self, Context, Finding, Severity, suppression};
use crate::schema::Schemas;
use crate::source::{Source, Sources};
use crate::syntax::{Span, Text};

/// Which findings the user wants, and at what level.
#[derive(Clone, Default)]
pub struct Policy {
    /// Empty for every stack that is not a model.
    pub stacks: Vec<String>,
    /// `None` turns a rule off.
    pub levels: HashMap<String, Option<Severity>>,
    /// Empty for every rule.
    pub selected: Vec<String>,
    pub ignored: Vec<String>,
}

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

/// A finding with all that it takes to show it. No text in it repeats a flagged secret.
#[derive(Clone)]
pub struct Diagnostic {
    pub finding: Finding,
    /// Its path in the file, such as `resources.db.properties.size`.
    pub node: String,
    pub stacks: Vec<Text>,
    pub sources: Arc<Sources>,
    pub redactor: Arc<Redactor>,
}

pub fn check(project: Project, schemas: &dyn Schemas, files: &dyn Files, policy: &Policy) -> Checked {
    let is_wanted = |stack: &crate::program::Stack| {
        if policy.stacks.is_empty() {
            !stack.is_model()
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
    let lacks_schema = findings.iter().any(|finding| finding.rule.name == "schema-unavailable");
    let sources = Arc::new(project.sources.clone());
    let diagnostic = |mut finding: Finding| {
        finding.qualify();
        let stacks: Vec<Text> = finding.stacks.iter().map(|&stack| project.stacks[stack].name.clone()).collect();
        if !stacks.is_empty() && stack_of(finding.span).is_none() && !finding.names_stacks {
            finding.message.push_str(&format!(
                ", in {} {}",
                if stacks.len() == 1 { "stack" } else { "stacks" },
                names::list(&stacks, "and")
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

impl Policy {
    pub fn apply(&self, mut finding: Finding) -> Option<Finding> {
        let name = finding.rule.name;
        let is_selected = self.selected.iter().any(|selected| selected == name);
        match self.levels.get(name) {
            Some(Some(level)) => finding.severity = *level,
            Some(None) if !is_selected => return None,
            _ => {}
        }
        ((is_selected || self.selected.is_empty()) && self.ignored.iter().all(|ignored| ignored != name))
            .then_some(finding)
    }
}

impl Diagnostic {
    pub fn new(mut finding: Finding, sources: &Arc<Sources>, redactor: &Arc<Redactor>) -> Self {
        let labels = finding.related.iter_mut().map(|(_, label)| label);
        for text in labels.chain([&mut finding.message]).chain(&mut finding.help) {
            if let std::borrow::Cow::Owned(clean) = redactor.text(text) {
                *text = clean;
            }
        }
        let node = sources.get(finding.span.file).root().map(|root| root.path_to(finding.span)).unwrap_or_default();
        Self { finding, node, stacks: Vec::new(), sources: sources.clone(), redactor: redactor.clone() }
    }

    pub fn source(&self) -> &Source {
        self.sources.get(self.finding.span.file)
    }

    /// Its fix, unless showing that would repeat a secret.
    pub fn printable_fix(&self) -> Option<&crate::edit::Fix> {
        let is_clean =
            |edit: &crate::edit::Edit| !self.redactor.covers(edit.span) && !self.redactor.finds_in(&edit.text);
        self.finding.fix.as_ref().filter(|fix| fix.edits.iter().all(is_clean))
    }
}

/// Puts the findings of many projects in a stable order. Those in a shared component are kept once.
pub fn sort(diagnostics: &mut Vec<Diagnostic>) {
    fn key(each: &Diagnostic) -> impl Ord {
        let finding = &each.finding;
        (each.source().path.as_os_str(), finding.span.start, finding.span.end, finding.rule.name, &finding.detail)
    }
    diagnostics.sort_by(|left, right| key(left).cmp(&key(right)));
    diagnostics.dedup_by(|left, right| key(left) == key(right));
}

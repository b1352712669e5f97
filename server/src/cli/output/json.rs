//! The JSON that scripts depend on. `schemas/` describes it.

use serde::Serialize;

use super::{Range, Results, Summary, locate};
use crate::base::Text;
use crate::diagnostics::{Diagnostic, Severity};
use crate::plan::Plan;
use crate::plan::diff::Difference;

#[derive(Serialize)]
struct Finding<'a> {
    rule: &'a str,
    severity: Severity,
    message: &'a str,
    help: Option<&'a str>,
    path: String,
    range: Range,
    node: &'a str,
    stacks: &'a [Text],
    related: Vec<Related<'a>>,
    fix: Option<Fix<'a>>,
}

#[derive(Serialize)]
struct Related<'a> {
    message: &'a str,
    path: String,
    range: Range,
}

#[derive(Serialize)]
struct Fix<'a> {
    title: &'a str,
    safe: bool,
    edits: Vec<Edit<'a>>,
}

#[derive(Serialize)]
struct Edit<'a> {
    path: String,
    range: Range,
    text: &'a str,
}

#[derive(Serialize)]
struct Findings<'a> {
    diagnostics: Vec<Finding<'a>>,
    summary: &'a Summary,
    #[serde(skip_serializing_if = "Option::is_none")]
    statistics: Option<serde_json::Value>,
}

fn findings<'a>(report: &'a Results, statistics: bool) -> Findings<'a> {
    let finding = |diagnostic: &'a Diagnostic| {
        let (finding, place) = (&diagnostic.finding, |span| locate(diagnostic, span, report.cwd));
        let related = |(span, message): &'a (_, String)| {
            let (path, range) = place(*span);
            Related { message, path, range }
        };
        let edit = |edit: &'a crate::syntax::edit::Edit| {
            let (path, range) = place(edit.span);
            Edit { path, range, text: &edit.text }
        };
        let (path, range) = place(finding.span);
        Finding {
            rule: finding.rule.name,
            severity: finding.severity,
            message: &finding.message,
            help: finding.help.as_deref(),
            path,
            range,
            node: &diagnostic.node,
            stacks: &diagnostic.stacks,
            related: finding.related.iter().map(related).collect(),
            fix: diagnostic.printable_fix().map(|fix| Fix {
                title: &fix.title,
                safe: fix.is_safe(),
                edits: fix.edits.iter().map(edit).collect(),
            }),
        }
    };
    let statistics = statistics.then(|| report.tally().into_iter().map(|(rule, _, count)| (rule, count)).collect());
    Findings { diagnostics: report.diagnostics.iter().map(finding).collect(), summary: report.summary, statistics }
}

pub fn report(report: &Results, statistics: bool) -> String {
    #[derive(Serialize)]
    struct Versioned<'a> {
        version: u32,
        #[serde(flatten)]
        findings: Findings<'a>,
    }
    pretty(&Versioned { version: 1, findings: findings(report, statistics) })
}

pub fn plan(plan: &Plan, changes: Option<&Difference>, report: &Results) -> String {
    #[derive(Serialize)]
    struct DryRun<'a> {
        #[serde(flatten)]
        plan: &'a Plan,
        #[serde(skip_serializing_if = "Option::is_none")]
        changes: Option<&'a Difference>,
        #[serde(flatten)]
        findings: Findings<'a>,
    }
    pretty(&DryRun { plan, changes, findings: findings(report, false) })
}

pub fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every key is a string") + "\n"
}

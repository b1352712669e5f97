//! The JSON that scripts depend on. `schemas/` describes it.

use std::path::Path;

use serde::Serialize;
use serde_json::Value as Json;

use super::{Detail, Location, Results, locate};
use crate::base::Text;
use crate::diagnostics::{Diagnostic, Severity};
use crate::driver::totals::Totals;
use crate::plan::Plan;
use crate::plan::diff::Difference;

pub fn check(results: &Results, detail: Detail) -> String {
    let statistics = match detail {
        Detail::Findings => None,
        Detail::Statistics => Some(results.rule_counts().iter().map(|row| (row.rule, row.count)).collect()),
    };
    pretty(&CheckJson { version: 1, results: ResultsJson::new(results), statistics })
}

pub fn plan(plan: &Plan, changes: Option<&Difference>, results: &Results) -> String {
    pretty(&EvalJson { plan, changes, results: ResultsJson::new(results) })
}

pub fn pretty(value: &impl Serialize) -> String {
    serde_json::to_string_pretty(value).expect("every key is a string") + "\n"
}

#[derive(Serialize)]
struct CheckJson<'a> {
    version: u32,
    #[serde(flatten)]
    results: ResultsJson<'a>,
    #[serde(skip_serializing_if = "Option::is_none")]
    statistics: Option<Json>,
}

#[derive(Serialize)]
struct EvalJson<'a> {
    #[serde(flatten)]
    plan: &'a Plan,
    #[serde(skip_serializing_if = "Option::is_none")]
    changes: Option<&'a Difference>,
    #[serde(flatten)]
    results: ResultsJson<'a>,
}

#[derive(Serialize)]
struct ResultsJson<'a> {
    diagnostics: Vec<DiagnosticJson<'a>>,
    summary: &'a Totals,
}

#[derive(Serialize)]
pub(super) struct DiagnosticJson<'a> {
    rule: &'a str,
    severity: Severity,
    message: &'a str,
    help: Option<&'a str>,
    #[serde(flatten)]
    location: Location,
    node: &'a str,
    stacks: &'a [Text],
    related: Vec<RelatedJson<'a>>,
    fix: Option<FixJson<'a>>,
}

#[derive(Serialize)]
struct RelatedJson<'a> {
    message: &'a str,
    #[serde(flatten)]
    location: Location,
}

#[derive(Serialize)]
struct FixJson<'a> {
    title: &'a str,
    safe: bool,
    edits: Vec<EditJson<'a>>,
}

#[derive(Serialize)]
struct EditJson<'a> {
    #[serde(flatten)]
    location: Location,
    text: &'a str,
}

impl<'a> ResultsJson<'a> {
    fn new(results: &Results<'a>) -> Self {
        let diagnostics = results.diagnostics.iter().map(|each| DiagnosticJson::new(each, results.cwd)).collect();
        Self { diagnostics, summary: results.totals }
    }
}

impl<'a> DiagnosticJson<'a> {
    pub(super) fn new(diagnostic: &'a Diagnostic, cwd: &Path) -> Self {
        let finding = &diagnostic.finding;
        let mut related = Vec::new();
        for (span, message) in &finding.related {
            related.push(RelatedJson { message, location: locate(diagnostic, *span, cwd) });
        }

        Self {
            rule: finding.rule.name,
            severity: finding.severity,
            message: &finding.message,
            help: finding.help.as_deref(),
            location: locate(diagnostic, finding.span, cwd),
            node: &diagnostic.node,
            stacks: &diagnostic.stacks,
            related,
            fix: FixJson::new(diagnostic, cwd),
        }
    }
}

impl<'a> FixJson<'a> {
    fn new(diagnostic: &'a Diagnostic, cwd: &Path) -> Option<Self> {
        let fix = diagnostic.printable_fix()?;
        let mut edits = Vec::new();
        for edit in &fix.edits {
            edits.push(EditJson { location: locate(diagnostic, edit.span, cwd), text: &edit.text });
        }
        Some(Self { title: &fix.title, safe: fix.is_safe(), edits })
    }
}

//! GitHub's workflow commands and GitLab's code quality report.

use std::path::Path;

use serde_json::{Value as Json, json};

use super::json::pretty;
use super::{Location, PositionRange, Results, locate, repository_top, sentence};
use crate::base::wording::printable;
use crate::diagnostics::{Diagnostic, Severity};

pub fn github(results: &Results) -> String {
    let top = repository_top(results.cwd);
    results.diagnostics.iter().map(|diagnostic| workflow_command(diagnostic, &top)).collect()
}

pub fn gitlab(results: &Results) -> String {
    let top = repository_top(results.cwd);
    let mut issues = Vec::new();
    for (diagnostic, fingerprint) in results.diagnostics.iter().zip(results.fingerprints(&top)) {
        issues.push(quality_issue(diagnostic, &fingerprint, &top));
    }
    pretty(&issues)
}

fn workflow_command(diagnostic: &Diagnostic, top: &Path) -> String {
    let finding = &diagnostic.finding;
    let level = match finding.severity {
        Severity::Error => "error",
        Severity::Warning => "warning",
        Severity::Note => "notice",
    };

    let Location { path, range: PositionRange { start, end } } = locate(diagnostic, finding.span, top);
    let mut place = format!("file={},line={},endLine={}", escape_property(&path), start.line, end.line);
    // GitHub takes columns only for a place within one line.
    if start.line == end.line {
        place += &format!(",col={},endColumn={}", start.column, end.column);
    }

    format!("::{level} {place},title={}::{}\n", finding.rule.name, escape_data(&sentence(diagnostic)))
}

fn escape_data(text: &str) -> String {
    printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned()
}

fn escape_property(text: &str) -> String {
    escape_data(text).replace(':', "%3A").replace(',', "%2C")
}

fn quality_issue(diagnostic: &Diagnostic, fingerprint: &str, top: &Path) -> Json {
    let finding = &diagnostic.finding;
    let severity = match finding.severity {
        Severity::Error => "major",
        Severity::Warning => "minor",
        Severity::Note => "info",
    };

    let Location { path, range } = locate(diagnostic, finding.span, top);
    json!({
        "description": sentence(diagnostic),
        "check_name": finding.rule.name,
        "fingerprint": fingerprint,
        "severity": severity,
        "location": {"path": path, "lines": {"begin": range.start.line, "end": range.end.line}},
    })
}

//! GitHub's workflow commands and GitLab's code quality report.

use serde_json::json;

use super::json::pretty;
use super::{Results, locate, sentence};
use crate::base::wording::printable;
use crate::diagnostics::{Diagnostic, Severity};

pub fn github(report: &Results) -> String {
    let top = report.top();
    let data = |text: &str| printable(&text.replace('%', "%25").replace('\r', "%0D").replace('\n', "%0A")).into_owned();
    let command = |diagnostic: &Diagnostic| {
        let (finding, (path, range)) = (&diagnostic.finding, locate(diagnostic, diagnostic.finding.span, &top));
        let level = if finding.severity == Severity::Note { "notice".into() } else { finding.severity.to_string() };
        let (file, start, end) = (data(&path).replace(':', "%3A").replace(',', "%2C"), range.start, range.end);
        // GitHub takes columns only for a place within one line.
        let columns = if start.line == end.line {
            format!(",col={},endColumn={}", start.column, end.column)
        } else {
            String::new()
        };
        format!(
            "::{level} file={file},line={},endLine={}{columns},title={}::{}\n",
            start.line,
            end.line,
            finding.rule.name,
            data(&sentence(diagnostic))
        )
    };
    report.diagnostics.iter().map(command).collect()
}

pub fn gitlab(report: &Results) -> String {
    let top = report.top();
    let issue = |(diagnostic, fingerprint): (&Diagnostic, String)| {
        let (finding, (path, range)) = (&diagnostic.finding, locate(diagnostic, diagnostic.finding.span, &top));
        json!({
            "description": sentence(diagnostic),
            "check_name": finding.rule.name,
            "fingerprint": fingerprint,
            "severity": match finding.severity {
                Severity::Error => "major",
                Severity::Warning => "minor",
                Severity::Note => "info",
            },
            "location": {"path": path, "lines": {"begin": range.start.line, "end": range.end.line}},
        })
    };
    pretty(&report.diagnostics.iter().zip(report.fingerprints(&top)).map(issue).collect::<Vec<_>>())
}

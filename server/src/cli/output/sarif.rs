//! SARIF 2.1.0, as GitHub's code scanning demands it. It carries no snippets, since those could hold secrets.

use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};

use super::json::pretty;
use super::{Results, locate, sentence};
use crate::base::Span;
use crate::diagnostics::{Diagnostic, Rule, Topic};
use crate::rules;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn log(report: &Results) -> String {
    let (top, rules) = (report.top(), rules::by_name());
    let result = |(diagnostic, fingerprint): (&Diagnostic, String)| {
        let finding = &diagnostic.finding;
        let related = finding.related.iter().enumerate().map(|(id, (span, label))| json!({"id": id, "message": message(label), "physicalLocation": place(diagnostic, *span, &top)}));
        json!({
            "ruleId": finding.rule.name,
            "ruleIndex": rules.iter().position(|rule| rule.name == finding.rule.name),
            "level": finding.severity,
            "message": message(&sentence(diagnostic)),
            "locations": [{"physicalLocation": place(diagnostic, finding.span, &top)}],
            "relatedLocations": related.collect::<Json>(),
            "partialFingerprints": {"primaryLocationLineHash": fingerprint},
        })
    };
    pretty(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "pulint", "version": env!("CARGO_PKG_VERSION"), "rules": rules.iter().map(|rule| descriptor(rule)).collect::<Json>()}},
            "columnKind": "unicodeCodePoints",
            "results": report.diagnostics.iter().zip(report.fingerprints(&top)).map(result).collect::<Json>(),
        }],
    }))
}

fn descriptor(rule: &Rule) -> Json {
    let is_security = rule.topic == Topic::Security;
    json!({
        "id": rule.name,
        "shortDescription": {"text": rule.summary()},
        "fullDescription": {"text": rule.summary()},
        "help": {"text": rule.docs, "markdown": rule.docs},
        "defaultConfiguration": {"level": rule.severity},
        "properties": if is_security { json!({"tags": ["security"], "security-severity": "7.0"}) } else { json!({"tags": ["correctness"]}) },
    })
}

/// `[text](target)` is a link, even in plain text.
fn message(text: &str) -> Json {
    json!({"text": if text.contains("](") { text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]") } else { text.to_owned() }})
}

fn place(diagnostic: &Diagnostic, span: Span, top: &Path) -> Json {
    let (path, range) = locate(diagnostic, span, top);
    json!({
        "artifactLocation": {"uri": utf8_percent_encode(&path, RESERVED).to_string()},
        "region": {"startLine": range.start.line, "startColumn": range.start.column, "endLine": range.end.line, "endColumn": range.end.column},
    })
}

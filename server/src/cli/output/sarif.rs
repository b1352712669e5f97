//! SARIF 2.1.0, as GitHub's code scanning demands it. It carries no snippets, since those could hold secrets.

use std::collections::BTreeMap;
use std::path::Path;

use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde_json::{Value as Json, json};

use super::json::pretty;
use super::{Location, Results, locate, repository_top, sentence};
use crate::base::Span;
use crate::diagnostics::{Diagnostic, Rule, Topic};
use crate::rules;

const RESERVED: &AsciiSet = &NON_ALPHANUMERIC.remove(b'/').remove(b'.').remove(b'-').remove(b'_');

pub fn log(results: &Results) -> String {
    let mut rules = rules::by_name();
    let found = results.diagnostics.iter().map(|diagnostic| diagnostic.finding.rule);
    let house_rules: BTreeMap<&str, &Rule> =
        found.filter(|rule| rule.topic == Topic::House).map(|rule| (rule.name, rule)).collect();
    rules.extend(house_rules.into_values());
    let descriptors: Json = rules.iter().map(|rule| descriptor(rule)).collect();
    let places: BTreeMap<&str, usize> = rules.iter().map(|rule| rule.name).zip(0..).collect();

    let top = repository_top(results.cwd);
    let mut findings = Vec::new();
    for (diagnostic, fingerprint) in results.diagnostics.iter().zip(results.fingerprints(&top)) {
        findings.push(result(diagnostic, &fingerprint, &places, &top));
    }

    pretty(&json!({
        "$schema": "https://json.schemastore.org/sarif-2.1.0.json",
        "version": "2.1.0",
        "runs": [{
            "tool": {"driver": {"name": "pulint", "version": env!("CARGO_PKG_VERSION"), "rules": descriptors}},
            "columnKind": "unicodeCodePoints",
            "results": findings,
        }],
    }))
}

fn descriptor(rule: &Rule) -> Json {
    let properties = match rule.topic {
        Topic::Security => json!({"tags": ["security"], "security-severity": "7.0"}),
        Topic::House => json!({"tags": ["house"]}),
        _ => json!({"tags": ["correctness"]}),
    };
    // An owner's sentence is text, and not Markdown.
    let (summary, help) = match rule.topic {
        Topic::House => (message(rule.docs), message(rule.docs)),
        _ => (json!({"text": rule.summary()}), json!({"text": rule.docs, "markdown": rule.docs})),
    };

    json!({
        "id": rule.name,
        "shortDescription": summary,
        "fullDescription": summary,
        "help": help,
        "defaultConfiguration": {"level": rule.severity},
        "properties": properties,
    })
}

fn result(diagnostic: &Diagnostic, fingerprint: &str, rule_places: &BTreeMap<&str, usize>, top: &Path) -> Json {
    let finding = &diagnostic.finding;
    let mut related = Vec::new();
    for (id, (span, label)) in finding.related.iter().enumerate() {
        let location = physical_location(diagnostic, *span, top);
        related.push(json!({"id": id, "message": message(label), "physicalLocation": location}));
    }

    json!({
        "ruleId": finding.rule.name,
        "ruleIndex": rule_places.get(finding.rule.name),
        "level": finding.severity,
        "message": message(&sentence(diagnostic)),
        "locations": [{"physicalLocation": physical_location(diagnostic, finding.span, top)}],
        "relatedLocations": related,
        // Not `primaryLocationLineHash`, which GitHub's upload works out in a way of its own.
        "partialFingerprints": {"pulint/v1": fingerprint},
    })
}

fn message(text: &str) -> Json {
    // `{0}` is a placeholder.
    let text = text.replace('{', "{{").replace('}', "}}");

    // `[text](target)` is a link, even in plain text.
    if text.contains("](") {
        return json!({"text": text.replace('\\', "\\\\").replace('[', "\\[").replace(']', "\\]")});
    }
    json!({"text": text})
}

fn physical_location(diagnostic: &Diagnostic, span: Span, top: &Path) -> Json {
    let Location { path, range } = locate(diagnostic, span, top);
    json!({
        "artifactLocation": {"uri": utf8_percent_encode(&path, RESERVED).to_string()},
        "region": {
            "startLine": range.start.line,
            "startColumn": range.start.column,
            "endLine": range.end.line,
            "endColumn": range.end.column,
        },
    })
}

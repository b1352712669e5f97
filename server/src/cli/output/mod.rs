//! Findings in each output format. Users' text stays text in all of them.

mod hosted;
pub mod json;
pub mod review;
mod sarif;
mod snippets;
mod text;

use std::cmp::Reverse;
use std::collections::BTreeMap;
use std::iter;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use serde::Serialize;
use sha2::{Digest, Sha256};

use super::args::Format;
use crate::base::{Span, wording};
use crate::diagnostics::{Diagnostic, Severity};
use crate::driver::totals::Totals;
use crate::files::{self, Disk, Files};
use crate::syntax::Position;

pub fn render(results: &Results, format: Format, detail: Detail) -> String {
    match format {
        Format::Text | Format::Concise if detail == Detail::Statistics => {
            text::statistics(results) + &text::summary(results)
        }
        Format::Text => snippets::render(results) + &text::summary(results),
        Format::Concise => text::concise(results) + &text::summary(results),
        Format::Json => json::check(results, detail),
        Format::Github => hosted::github(results) + &text::summary(results),
        Format::Gitlab => hosted::gitlab(results),
        Format::Sarif => sarif::log(results),
    }
}

pub struct Results<'a> {
    pub diagnostics: &'a [Diagnostic],
    pub totals: &'a Totals,
    pub cwd: &'a Path,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Detail {
    Findings,
    /// How many findings each rule has. The formats for code hosts have no place for that.
    Statistics,
}

struct RuleCount {
    rule: &'static str,
    highest: Severity,
    count: usize,
}

impl Results<'_> {
    /// The most frequent rule comes first.
    fn rule_counts(&self) -> Vec<RuleCount> {
        let mut by_rule = BTreeMap::new();
        for Diagnostic { finding, .. } in self.diagnostics {
            let rule = finding.rule.name;
            let row = by_rule.entry(rule).or_insert(RuleCount { rule, highest: finding.severity, count: 0 });
            row.highest = row.highest.max(finding.severity);
            row.count += 1;
        }

        let mut rows: Vec<_> = by_rule.into_values().collect();
        rows.sort_by_key(|row| Reverse(row.count));
        rows
    }

    /// For each finding, a name that survives moved lines.
    fn fingerprints(&self, top: &Path) -> Vec<String> {
        let mut fingerprints = Vec::new();
        let mut seen = HashMap::<String, usize>::default();
        for diagnostic in self.diagnostics {
            let path = files::relative(&diagnostic.source().path, top);
            let identity = format!("{path}\0{}\0{}", diagnostic.finding.rule.name, diagnostic.node);

            let ordinal = seen.entry(identity.clone()).or_default();
            fingerprints.push(hex::encode(&Sha256::digest(format!("{identity}\0{ordinal}"))[..16]));
            *ordinal += 1;
        }
        fingerprints
    }
}

/// Code hosts want paths from the top of the repository.
fn repository_top(cwd: &Path) -> PathBuf {
    Disk.repository_root(cwd).unwrap_or_else(|| cwd.to_owned())
}

/// A span as users see it.
#[derive(Serialize)]
struct Location {
    path: String,
    range: PositionRange,
}

#[derive(Serialize)]
struct PositionRange {
    start: Position,
    end: Position,
}

/// The path is as seen from `base`.
fn locate(diagnostic: &Diagnostic, span: Span, base: &Path) -> Location {
    let source = diagnostic.sources.get(span.file);
    let range = PositionRange { start: source.position(span.start), end: source.position(span.end) };
    Location { path: files::relative(&source.path, base), range }
}

/// The message and its help as one line of text.
fn sentence(diagnostic: &Diagnostic) -> String {
    let finding = &diagnostic.finding;
    match &finding.help {
        Some(help) => format!("{}; {help}", finding.message),
        None => finding.message.clone(),
    }
}

/// Lines of a file with `?` for each byte of a character that a terminal would obey, so that offsets hold.
pub fn without_escapes(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    for found in text.chars() {
        if wording::is_unprintable(found) && !matches!(found, '\n' | '\r' | '\t') {
            clean.extend(iter::repeat_n('?', found.len_utf8()));
        } else {
            clean.push(found);
        }
    }
    clean
}

#[cfg(any(test, fuzzing))]
pub fn render_every_format(diagnostics: &[Diagnostic]) -> Vec<String> {
    let results = Results { diagnostics, totals: &Totals::default(), cwd: Path::new("/") };
    <Format as clap::ValueEnum>::value_variants()
        .iter()
        .map(|&format| render(&results, format, Detail::Findings))
        .collect()
}

//! Findings in each output format. Users' text stays text in all of them.

mod hosted;
pub mod json;
mod sarif;
mod text;

use std::collections::BTreeSet;
use std::path::Path;

use serde::Serialize;

use super::args::Format;
use crate::analysis::Analysis;
use crate::base::Span;
use crate::diagnostics::{Diagnostic, Severity};
use crate::files::{self, Disk, Files};
use crate::syntax::Position;

pub struct Results<'a> {
    pub diagnostics: &'a [Diagnostic],
    pub summary: &'a Summary,
    pub cwd: &'a Path,
}

#[derive(Default, Serialize)]
pub struct Summary {
    pub projects: usize,
    pub errors: usize,
    pub warnings: usize,
    pub notes: usize,
    pub unchecked: usize,
    pub fixed: usize,
    pub baselined: usize,
    pub packages: BTreeSet<UsedPackage>,
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Serialize)]
pub struct UsedPackage {
    name: String,
    version: Option<semver::Version>,
    source: &'static str,
}

impl Summary {
    pub fn of(analysis: &Analysis) -> Self {
        let mut seen = foldhash::HashSet::default();
        let bindings =
            analysis.outcomes().flat_map(|outcome| &outcome.evaluated.sinks).filter_map(|sink| sink.binding());
        let used =
            bindings.filter(|binding| seen.insert(std::sync::Arc::as_ptr(binding)) && binding.request.name != "pulumi");
        let packages = used.filter_map(|binding| {
            Some(UsedPackage {
                name: binding.request.name.clone(),
                version: binding.package()?.version.clone(),
                source: binding.source,
            })
        });
        Self { projects: 1, unchecked: analysis.unchecked(), packages: packages.collect(), ..Self::default() }
    }

    pub fn absorb(&mut self, mut other: Self) {
        self.projects += other.projects;
        self.unchecked += other.unchecked;
        self.fixed += other.fixed;
        self.baselined += other.baselined;
        self.packages.append(&mut other.packages);
    }

    pub fn count(&mut self, diagnostics: &[Diagnostic]) {
        let count = |severity| diagnostics.iter().filter(|each| each.finding.severity == severity).count();
        [self.errors, self.warnings, self.notes] = [Severity::Error, Severity::Warning, Severity::Note].map(count);
    }
}

pub fn render(report: &Results, format: Format, statistics: bool) -> String {
    match format {
        Format::Text | Format::Concise if statistics => text::statistics(report) + &text::summary(report),
        Format::Text => text::snippets(report) + &text::summary(report),
        Format::Concise => text::concise(report) + &text::summary(report),
        Format::Json => json::report(report, statistics),
        Format::Github => hosted::github(report) + &text::summary(report),
        Format::Gitlab => hosted::gitlab(report),
        Format::Sarif => sarif::log(report),
    }
}

#[derive(Serialize)]
struct Range {
    start: Position,
    end: Position,
}

/// A span's file as seen from `base`, and its range.
fn locate(diagnostic: &Diagnostic, span: Span, base: &Path) -> (String, Range) {
    let source = diagnostic.sources.get(span.file);
    (files::relative(&source.path, base), Range { start: source.position(span.start), end: source.position(span.end) })
}

impl Results<'_> {
    /// Code hosts want paths from the top of the repository.
    fn top(&self) -> std::path::PathBuf {
        Disk.repository_root(self.cwd).unwrap_or_else(|| self.cwd.to_owned())
    }

    /// Each rule with its highest level and its count, the most frequent first.
    fn tally(&self) -> Vec<(&'static str, Severity, usize)> {
        let mut tally = std::collections::BTreeMap::new();
        for finding in self.diagnostics.iter().map(|each| &each.finding) {
            let (_, level, count) = tally.entry(finding.rule.name).or_insert((finding.rule.name, finding.severity, 0));
            (*level, *count) = (finding.severity.max(*level), *count + 1);
        }
        let mut rows: Vec<_> = tally.into_values().collect();
        rows.sort_by_key(|&(.., count)| std::cmp::Reverse(count));
        rows
    }

    /// For each finding, a name that survives moved lines.
    fn fingerprints(&self, top: &Path) -> Vec<String> {
        let mut seen = foldhash::HashMap::<String, usize>::default();
        let fingerprint = |each: &Diagnostic| {
            let identity =
                format!("{}\0{}\0{}", files::relative(&each.source().path, top), each.finding.rule.name, each.node);
            let ordinal = seen.entry(identity.clone()).and_modify(|count| *count += 1).or_default();
            crate::base::hex(&<sha2::Sha256 as sha2::Digest>::digest(format!("{identity}\0{ordinal}"))[..16])
        };
        self.diagnostics.iter().map(fingerprint).collect()
    }
}

/// The message and its help as one line of text.
fn sentence(diagnostic: &Diagnostic) -> String {
    let finding = &diagnostic.finding;
    finding.help.as_ref().map_or_else(|| finding.message.clone(), |help| format!("{}; {help}", finding.message))
}

/// Lines of a file with `?` for each byte of a character that a terminal would obey, so that offsets hold.
pub fn without_escapes(text: &str) -> String {
    let mut clean = String::with_capacity(text.len());
    for found in text.chars() {
        if crate::base::wording::is_unprintable(found) && !matches!(found, '\n' | '\r' | '\t') {
            clean.extend(std::iter::repeat_n('?', found.len_utf8()))
        } else {
            clean.push(found)
        }
    }
    clean
}

//! Findings that a repository has accepted for now, known by rule and path so that moved lines do not matter.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use serde::{Deserialize, Serialize};

use crate::base::Span;
use crate::diagnostics::Diagnostic;
use crate::files::{self, Disk, Files, versioned};
use crate::program::Literal;
use crate::rules;
use crate::syntax::source::Sources;

/// A file, relative to the baseline; a rule; and a path in the file.
type Key = (String, String, String);

#[derive(Clone)]
pub struct Baseline {
    path: PathBuf,
    counts: BTreeMap<Key, usize>,
}

#[derive(Serialize, Deserialize)]
struct Content {
    findings: Vec<Accepted>,
}

#[derive(Serialize, Deserialize)]
struct Accepted {
    path: String,
    rule: String,
    node: String,
    count: usize,
}

impl Baseline {
    pub fn empty(path: &Path) -> Self {
        Self { path: path.to_owned(), counts: BTreeMap::new() }
    }

    pub fn read(path: &Path) -> Result<Self, String> {
        let content: Content =
            versioned::read(path).map_err(|cause| format!("the baseline cannot be used: {cause}"))?;
        let counts = content.findings.into_iter().map(|each| ((each.path, each.rule, each.node), each.count));
        Ok(Self { path: path.to_owned(), counts: counts.collect() })
    }

    /// Replaces what it holds for the files that were checked, and writes it. Other files' entries stay.
    pub fn record(mut self, checked: &foldhash::HashSet<PathBuf>, diagnostics: &[Diagnostic]) -> Result<usize, String> {
        let folder = files::parent(&self.path).to_owned();
        let is_unchecked = |path: PathBuf| !checked.contains(&path) && path.exists();
        self.counts.retain(|(path, ..), _| is_unchecked(files::normalize(&folder.join(path))));
        for diagnostic in diagnostics.iter().filter(|each| !each.finding.rule.is_about_coverage()) {
            *self.counts.entry(self.key(diagnostic)).or_default() += 1;
        }
        let total = self.counts.values().fold(0, |total: usize, count| total.saturating_add(*count));
        let findings = self.counts.into_iter().map(|((path, rule, node), count)| Accepted { path, rule, node, count });
        versioned::write(&self.path, &Content { findings: findings.collect() }).map(|()| total)
    }

    /// Takes out the findings that it has accepted, and says how many.
    pub fn filter(&self, diagnostics: &mut Vec<Diagnostic>) -> usize {
        let (before, mut used) = (diagnostics.len(), foldhash::HashMap::<Key, usize>::default());
        diagnostics.retain(|diagnostic| {
            let key = self.key(diagnostic);
            let allowed = self.counts.get(&key).copied().unwrap_or(0);
            let used = used.entry(key).or_default();
            *used += 1;
            *used > allowed
        });
        before - diagnostics.len()
    }

    /// Findings about the file itself: the rules in it that this release does not have.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let unknown: std::collections::BTreeSet<&String> =
            self.counts.keys().map(|(_, rule, _)| rule).filter(|rule| rules::find(rule).is_none()).collect();
        if unknown.is_empty() {
            return Vec::new();
        }
        let mut sources = Sources::default();
        let (file, source) = sources.add(&self.path, Disk.read(&self.path), None);
        let sources = Arc::new(sources);
        let diagnostic = |name: &String| {
            let range =
                source.text.find(&format!("\"{name}\"")).map_or(0..0, |quote| quote + 1..quote + 1 + name.len());
            let finding =
                rules::unknown_rule_finding(&Literal { text: name.as_str().into(), span: Span::new(file, range) })?;
            Some(Diagnostic::new(finding, &sources, &Arc::default()))
        };
        unknown.into_iter().filter_map(diagnostic).collect()
    }

    fn key(&self, diagnostic: &Diagnostic) -> Key {
        (
            files::relative(&diagnostic.source().path, files::parent(&self.path)),
            diagnostic.finding.rule.name.into(),
            diagnostic.node.clone(),
        )
    }
}

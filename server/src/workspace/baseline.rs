//! Findings that a repository has accepted for now, known by rule and path so that moved lines do not matter.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};
use serde::{Deserialize, Serialize};
use tracing::info;

use crate::base::Span;
use crate::diagnostics::Diagnostic;
use crate::files::versioned::{self, LoadError, SaveError};
use crate::files::{self, Disk, Files};
use crate::program::Literal;
use crate::rules;
use crate::syntax::source::Sources;

pub struct Baseline {
    path: PathBuf,
    counts: BTreeMap<FindingKey, usize>,
}

#[derive(Debug, thiserror::Error)]
pub enum BaselineError {
    #[error("the baseline cannot be used: {0}")]
    Read(LoadError),
    #[error("{0}")]
    Write(SaveError),
}

#[derive(PartialEq, Eq, PartialOrd, Ord, Hash)]
struct FindingKey {
    /// The file, relative to the baseline.
    path: String,
    rule: String,
    /// The path within the file.
    node: String,
}

#[derive(Serialize, Deserialize)]
struct BaselineFile {
    findings: Vec<Accepted>,
}

/// It repeats the fields of [`FindingKey`], since serde loses the line of a fault in a flattened one.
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

    pub fn read(path: &Path) -> Result<Self, BaselineError> {
        info!(?path, "reading the baseline");
        let file: BaselineFile = versioned::load(path).map_err(BaselineError::Read)?;

        let mut baseline = Self::empty(path);
        for Accepted { path, rule, node, count } in file.findings {
            baseline.counts.insert(FindingKey { path, rule, node }, count);
        }
        Ok(baseline)
    }

    pub fn write(&self) -> Result<(), BaselineError> {
        let mut findings = Vec::new();
        for (key, &count) in &self.counts {
            findings.push(Accepted { path: key.path.clone(), rule: key.rule.clone(), node: key.node.clone(), count });
        }

        versioned::save(&self.path, &BaselineFile { findings }).map_err(BaselineError::Write)?;
        info!(path = ?self.path, findings = self.total(), "wrote the baseline");
        Ok(())
    }

    /// How many findings it accepts.
    pub fn total(&self) -> usize {
        self.counts.values().copied().fold(0, usize::saturating_add)
    }

    /// Replaces what it holds for the files that were checked. Other files' entries stay while the files exist.
    pub fn record(&mut self, checked: &HashSet<PathBuf>, diagnostics: &[Diagnostic]) {
        let folder = files::parent(&self.path);
        self.counts.retain(|key, _| {
            let path = files::normalize(&folder.join(&key.path));
            !checked.contains(&path) && path.exists()
        });

        for diagnostic in diagnostics {
            if !diagnostic.finding.rule.is_about_coverage() {
                *self.counts.entry(self.key(diagnostic)).or_default() += 1;
            }
        }
    }

    /// Takes out the findings that it has accepted, and says how many.
    pub fn filter(&self, diagnostics: &mut Vec<Diagnostic>) -> usize {
        let before = diagnostics.len();
        let mut seen = HashMap::<FindingKey, usize>::default();
        diagnostics.retain(|diagnostic| {
            let key = self.key(diagnostic);
            let accepted = self.counts.get(&key).copied().unwrap_or(0);
            let seen = seen.entry(key).or_default();
            *seen += 1;
            *seen > accepted
        });
        before - diagnostics.len()
    }

    /// Findings about the file itself: the rules in it that this release does not have.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let names = self.counts.keys().map(|key| key.rule.as_str());
        let unknown: BTreeSet<&str> = names.filter(|name| rules::find(name).is_none()).collect();
        if unknown.is_empty() {
            return Vec::new();
        }

        let mut sources = Sources::default();
        let (file, source) = sources.add(&self.path, Disk.read(&self.path), None);
        let sources = Arc::new(sources);

        let mut diagnostics = Vec::new();
        for name in unknown {
            let range = match source.text.find(&format!("\"{name}\"")) {
                Some(quote) => quote + 1..quote + 1 + name.len(),
                None => 0..0,
            };
            let name = Literal { text: name.into(), span: Span::new(file, range) };
            if let Some(finding) = rules::unknown_rule_finding(&name) {
                diagnostics.push(Diagnostic::new(finding, &sources, &Arc::default()));
            }
        }
        diagnostics
    }

    fn key(&self, diagnostic: &Diagnostic) -> FindingKey {
        FindingKey {
            path: files::relative(&diagnostic.source().path, files::parent(&self.path)),
            rule: diagnostic.finding.rule.name.into(),
            node: diagnostic.node.clone(),
        }
    }
}

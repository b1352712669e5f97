//! Findings that a repository has accepted for now, known by rule and path so that moved lines do not matter.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use tracing::info;

use super::coverage::Coverage;
use crate::base::Span;
use crate::diagnostics::Diagnostic;
use crate::diagnostics::house::{HouseRules, is_house_name};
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
    fn total(&self) -> usize {
        self.counts.values().copied().fold(0, usize::saturating_add)
    }

    /// Accepts `diagnostics`, and drops what has been mended. What the run could not check stays.
    pub fn record(&mut self, diagnostics: &[Diagnostic], coverage: &Coverage) {
        let folder = files::parent(&self.path);
        self.counts.retain(|key, _| !key.was_checked(folder, coverage));

        let mut found = HashMap::<FindingKey, usize>::default();
        for diagnostic in diagnostics.iter().filter(|each| !each.finding.rule.is_about_coverage()) {
            *found.entry(self.key(diagnostic, diagnostic.finding.span)).or_default() += 1;
        }
        for (key, count) in found {
            let kept = self.counts.entry(key).or_default();
            *kept = count.max(*kept);
        }
    }

    /// Takes out the findings that it has accepted, and gives them.
    pub fn take_accepted(&self, diagnostics: &mut Vec<Diagnostic>) -> Vec<Diagnostic> {
        let mut used = HashMap::default();
        diagnostics.extract_if(.., |diagnostic| self.accepts(diagnostic, &mut used)).collect()
    }

    /// How many of its findings the run looked for, and did not meet among those `accepted`.
    pub fn stale(&self, accepted: &[Diagnostic], coverage: &Coverage) -> usize {
        let mut used = HashMap::default();
        for diagnostic in accepted {
            self.accepts(diagnostic, &mut used);
        }

        let folder = files::parent(&self.path);
        let checked = self.counts.iter().filter(|(key, _)| key.was_checked(folder, coverage));
        let unused = checked.map(|(key, count)| count.saturating_sub(used.get(key).copied().unwrap_or(0)));
        unused.fold(0, usize::saturating_add)
    }

    /// `used` counts the findings that each entry has accepted so far.
    fn accepts(&self, diagnostic: &Diagnostic, used: &mut HashMap<FindingKey, usize>) -> bool {
        let key = self.key(diagnostic, diagnostic.finding.span);
        let has_room = self.count(&key) > used.get(&key).copied().unwrap_or(0);
        if has_room {
            *used.entry(key).or_default() += 1;
            return true;
        }

        // Release 1 reported a caller's fault in the component, and once for all its callers.
        let Some(in_component) = diagnostic.finding.moved_from() else { return false };
        let key = self.key(diagnostic, in_component);
        if self.count(&key) == 0 {
            return false;
        }
        *used.entry(key).or_default() += 1;
        true
    }

    fn count(&self, key: &FindingKey) -> usize {
        self.counts.get(key).copied().unwrap_or(0)
    }

    pub fn path(&self) -> &Path {
        &self.path
    }

    /// Findings about the file itself: the rules in it that this release does not have.
    pub fn diagnostics(&self) -> Vec<Diagnostic> {
        let names = self.counts.keys().map(|key| key.rule.as_str());
        let unknown: BTreeSet<&str> = names.filter(|name| !is_known(name)).collect();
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
            if let Some(finding) = rules::unknown_rule_finding(&name, &HouseRules::default()) {
                diagnostics.push(Diagnostic::new(finding, &sources, &Arc::default()));
            }
        }
        diagnostics
    }

    fn key(&self, diagnostic: &Diagnostic, place: Span) -> FindingKey {
        let source = diagnostic.sources.get(place.file);
        let node = if place == diagnostic.finding.span {
            diagnostic.node.clone()
        } else {
            source.root().map(|root| root.path_to(place)).unwrap_or_default()
        };
        let path = files::relative(&source.path, files::parent(&self.path));
        FindingKey { path, rule: diagnostic.finding.rule.name.into(), node }
    }
}

impl FindingKey {
    /// Whether the run would have met this finding if it were still there. `folder` is the baseline's.
    fn was_checked(&self, folder: &Path, coverage: &Coverage) -> bool {
        let path = files::normalize(&folder.join(&self.path));
        is_known(&self.rule) && coverage.includes(&path, &self.rule, folder)
    }
}

/// The entries of a house rule that the settings no longer have are merely stale.
fn is_known(rule: &str) -> bool {
    rules::find(rule).is_some() || is_house_name(rule)
}

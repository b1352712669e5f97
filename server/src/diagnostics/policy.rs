//! Which findings the user wants.

use std::path::PathBuf;

use foldhash::HashMap;

use crate::diagnostics::{Finding, Rule, Severity};

/// Which findings the user wants, and at what level.
#[derive(Clone, Default)]
pub struct Policy {
    /// Empty for every stack that is not a model.
    pub stacks: Vec<String>,
    /// Stack files that the user has named or opened. Such a stack is checked even if it is a model.
    pub named_files: Vec<PathBuf>,
    /// `None` turns a rule off.
    pub levels: HashMap<String, Option<Severity>>,
    /// Empty for every rule.
    pub selected: Vec<String>,
    pub ignored: Vec<String>,
}

impl Policy {
    /// Selecting a rule turns it on even if the settings turn it off.
    pub fn wants(&self, rule: &Rule) -> bool {
        let is_among = |names: &[String]| names.iter().any(|name| name == rule.name);
        if is_among(&self.ignored) {
            return false;
        }
        if !self.selected.is_empty() {
            return is_among(&self.selected);
        }
        self.levels.get(rule.name) != Some(&None)
    }

    /// The finding at the level that the user has chosen, if it is wanted.
    pub fn apply(&self, mut finding: Finding) -> Option<Finding> {
        if !self.wants(finding.rule) {
            return None;
        }
        if let Some(Some(level)) = self.levels.get(finding.rule.name) {
            finding.severity = *level;
        }
        Some(finding)
    }
}

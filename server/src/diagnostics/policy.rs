//! Which findings the user wants.

use std::path::PathBuf;

use foldhash::HashMap;

use crate::diagnostics::{Finding, Severity};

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
    pub fn apply(&self, mut finding: Finding) -> Option<Finding> {
        let name = finding.rule.name;
        let is_selected = self.selected.iter().any(|selected| selected == name);
        match self.levels.get(name) {
            Some(Some(level)) => finding.severity = *level,
            Some(None) if !is_selected => return None,
            _ => {}
        }
        ((is_selected || self.selected.is_empty()) && self.ignored.iter().all(|ignored| ignored != name))
            .then_some(finding)
    }
}

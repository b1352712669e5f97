//! Which findings the user wants.

use std::path::PathBuf;
use std::sync::Arc;

use foldhash::HashMap;

use crate::analysis::Reach;
use crate::diagnostics::house::{HOUSE, HouseRules, is_house_name};
use crate::diagnostics::masking::KnownSecrets;
use crate::diagnostics::{Diagnostic, Finding, Rule, Severity, Topic};

/// Which findings the user wants, and at what level.
#[derive(Clone, Default)]
pub struct Policy {
    /// Empty for every stack that is not a model.
    pub stacks: Vec<String>,
    /// Stack files that the user has named or opened. Such a stack is checked even if it is a model.
    pub named_files: Arc<[PathBuf]>,
    /// `None` turns a rule off.
    pub levels: HashMap<String, Option<Severity>>,
    /// Empty for every rule.
    pub selected: Vec<String>,
    pub ignored: Vec<String>,
    pub house_rules: Arc<HouseRules>,
    pub reach: Reach,
    /// What an earlier check found to be secret. A check of a few declarations may not see why.
    pub secrets: Arc<KnownSecrets>,
}

impl Policy {
    pub fn wants(&self, rule: &Rule) -> bool {
        if rule.topic == Topic::FaultyHouseRule && self.selected.iter().any(|name| is_house_name(name)) {
            return !self.ignored.iter().any(|name| name == rule.name);
        }
        self.wants_name(rule.name)
    }

    /// Whether a run would report what a rule of this name finds. A house rule that is gone finds nothing.
    pub fn looks_for(&self, rule: &str) -> bool {
        self.wants_name(rule) && !self.house_rules.has_faulty(rule)
    }

    /// Selecting a rule turns it on even if the settings turn it off.
    fn wants_name(&self, rule: &str) -> bool {
        let is_among =
            |names: &[String]| names.iter().any(|name| name == rule || (name == HOUSE && is_house_name(rule)));
        if is_among(&self.ignored) {
            return false;
        }
        if !self.selected.is_empty() {
            return is_among(&self.selected);
        }
        self.level(rule) != Some(&None)
    }

    fn level(&self, rule: &str) -> Option<&Option<Severity>> {
        self.levels.get(rule).or_else(|| self.levels.get(HOUSE).filter(|_| is_house_name(rule)))
    }

    /// The finding at the level that the user has chosen, if it is wanted.
    pub fn apply(&self, mut finding: Finding) -> Option<Finding> {
        if !self.wants(finding.rule) {
            return None;
        }
        if let Some(Some(level)) = self.level(finding.rule.name) {
            finding.severity = *level;
        }
        Some(finding)
    }

    pub fn apply_to_all(&self, diagnostics: Vec<Diagnostic>) -> Vec<Diagnostic> {
        let if_wanted = |each: Diagnostic| Some(Diagnostic { finding: self.apply(each.finding)?, ..each });
        diagnostics.into_iter().filter_map(if_wanted).collect()
    }
}

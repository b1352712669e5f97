//! What a comparison finds.

use std::collections::BTreeSet;

use serde::Serialize;
use serde_json::Value as Json;

use super::side::Resource;
use crate::syntax::interpolation::Accessor;

#[derive(Default, Serialize)]
pub struct Difference {
    /// What is destructive comes first.
    pub resources: Vec<ResourceChange>,
    pub outputs: Vec<PathChange>,
    pub invokes: Vec<PathChange>,
    /// Of the resources that the stack only looks at: those with `get`, and stack references.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub reads: Vec<PathChange>,
    /// Of the project's name, the environment, and providers' config and versions.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub settings: Vec<PathChange>,
    /// These are not counted as unchanged.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub uncertain: Vec<Uncertain>,
    /// What holds for the whole stack.
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub warnings: Vec<String>,
    pub unchanged: usize,
    #[serde(skip)]
    pub(super) renames_project: bool,
    /// The names of the outputs that may change.
    #[serde(skip)]
    pub(super) doubted_outputs: BTreeSet<String>,
}

/// Of a change.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Certainty {
    Perhaps,
    Surely,
}

/// The gravest first.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[serde(rename_all = "lowercase")]
pub enum Action {
    Delete,
    Replace,
    Import,
    Create,
    Update,
}

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Gravity {
    Change,
    Replace,
    Delete,
}

#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ResourceChange {
    pub action: Action,
    pub key: String,
    pub name: String,
    #[serde(rename = "type")]
    pub token: String,
    pub changes: Vec<PathChange>,
    /// For an update: whether nothing says if its changes replace the resource.
    pub replacement_unknown: bool,
    /// What deserves a second look.
    pub warnings: Vec<String>,
}

#[derive(Clone, Serialize)]
pub struct PathChange {
    pub path: String,
    pub old: Json,
    pub new: Json,
    pub replaces: bool,
    /// Why it changes, where the two values do not tell.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub note: Option<String>,
    #[serde(skip)]
    pub(super) steps: Vec<Accessor>,
    /// Whether it is of a resource's input. The path does not tell, since an input may be named `options`.
    #[serde(skip)]
    pub(in crate::plan) is_of_input: bool,
}

/// A resource with no known change, which may change all the same.
#[derive(Serialize)]
pub struct Uncertain {
    pub key: String,
    pub name: String,
    #[serde(rename = "type")]
    pub token: String,
    pub reason: String,
}

impl Difference {
    /// Whether nothing is known to change.
    pub fn is_empty(&self) -> bool {
        let lists = [&self.outputs, &self.invokes, &self.reads, &self.settings];
        self.resources.is_empty() && lists.iter().all(|changes| changes.is_empty())
    }

    /// By their names, which may come more than once.
    pub fn changing_outputs(&self) -> impl Iterator<Item = (&str, Certainty)> {
        let changed = self.outputs.iter().filter_map(|change| Some((change.name_at(0)?, Certainty::Surely)));
        changed.chain(self.doubted_outputs.iter().map(|name| (name.as_str(), Certainty::Perhaps)))
    }

    pub fn count(&self, action: Action) -> usize {
        self.resources.iter().filter(|change| change.action == action).count()
    }

    /// That of the gravest change.
    pub fn gravity(&self) -> Option<Gravity> {
        if self.count(Action::Delete) > 0 {
            Some(Gravity::Delete)
        } else if self.count(Action::Replace) > 0 || self.renames_project {
            Some(Gravity::Replace)
        } else if self.is_empty() {
            None
        } else {
            Some(Gravity::Change)
        }
    }
}

impl ResourceChange {
    pub(super) fn new(action: Action, resource: &Resource, changes: Vec<PathChange>) -> Self {
        Self {
            action,
            key: resource.key.clone(),
            name: resource.name.clone(),
            token: resource.token.clone(),
            changes,
            replacement_unknown: false,
            warnings: Vec::new(),
        }
    }

    /// Whether it is an update for which no provider is called, as one of a name or an option is.
    pub fn is_of_state_alone(&self) -> bool {
        self.action == Action::Update && !self.changes.iter().any(|change| change.is_of_input)
    }

    pub(super) fn warn_of_more(&mut self, reason: &str) {
        self.warnings.push(format!("more may change, since {reason}"));
    }
}

impl PathChange {
    pub(super) fn new(steps: Vec<Accessor>, old: Json, new: Json, note: Option<String>) -> Self {
        Self { path: path_of(&steps), old, new, replaces: false, note, steps, is_of_input: false }
    }

    /// The name that its path has at `depth`.
    pub fn name_at(&self, depth: usize) -> Option<&str> {
        self.steps.get(depth)?.name().map(|name| &**name)
    }
}

impl Uncertain {
    pub(super) fn new(resource: &Resource, reason: String) -> Self {
        Self { key: resource.key.clone(), name: resource.name.clone(), token: resource.token.clone(), reason }
    }
}

pub(super) fn path_of(steps: &[Accessor]) -> String {
    let mut path = String::new();
    for step in steps {
        step.append_to(&mut path);
    }
    path
}

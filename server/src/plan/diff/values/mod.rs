//! The paths at which two values differ.

mod blobs;
mod lists;
mod recorded;
mod unknowns;

use serde_json::Value as Json;

use super::changes::{PathChange, path_of};
use super::effects::{Effect, Progress};
use super::node::{Fields, Node};
use super::path_set::PathSet;
use super::side::Origin;
use crate::analysis::Read;
use crate::plan::markers;
use crate::syntax::interpolation::Accessor;

/// Holds values of the old side against those of the new, and gathers what it finds.
pub struct Walk<'a> {
    progress: &'a Progress<'a>,
    /// Whether a value changes with what it reads. Most options only name resources.
    pub follows_reads: bool,
    /// Whether an item that is put into a list counts as one change, and not as one of each item after it.
    pub aligns_lists: bool,
    /// Whether the old values are those of something that exists, so that a missing one was sent as null.
    pub has_predecessor: bool,
    /// Whether a recorded value changes by becoming a secret, or by no longer being one.
    heeds_marks: bool,
    /// The paths whose changes the engine does not see.
    pub ignored: Option<&'a PathSet>,
    /// Whether the values are parts of a hidden one, so that no note may name anything in them.
    is_in_secret: bool,
    /// How many of the steps lead to the string whose JSON is being compared. The engine sees no further.
    string_depth: Option<usize>,
    /// The way to the values that are being compared.
    steps: Vec<Accessor>,
    pub changes: Vec<PathChange>,
    /// Of values that only become secret, or cease to be. The engine takes no step for those.
    pub secrecy_changes: Vec<PathChange>,
    pub doubts: Vec<Doubt>,
}

/// A value that may change.
pub struct Doubt {
    pub steps: Vec<Accessor>,
    pub reason: String,
}

impl Doubt {
    /// The name that its path starts with.
    pub fn root(&self) -> Option<&str> {
        self.steps.first()?.name().map(|name| &**name)
    }
}

impl<'a> Walk<'a> {
    pub fn new(progress: &'a Progress<'a>) -> Self {
        Self {
            progress,
            follows_reads: true,
            aligns_lists: true,
            has_predecessor: true,
            heeds_marks: true,
            ignored: None,
            is_in_secret: false,
            string_depth: None,
            steps: Vec::new(),
            changes: Vec::new(),
            secrecy_changes: Vec::new(),
            doubts: Vec::new(),
        }
    }

    /// Compares two values, with each path starting at `root`.
    pub fn under(&mut self, root: &[&str], old: &Node, new: &Node) {
        self.steps = root.iter().map(|name| Accessor::of(name)).collect();
        self.values(old, new);
        self.steps.clear();
    }

    pub fn fields(&mut self, old: &Fields, new: &Fields) {
        for (name, field) in new {
            self.children(Accessor::of(name), old.get(name), Some(field));
        }
        for (name, field) in old.iter().filter(|(name, _)| !new.contains_key(*name)) {
            self.children(Accessor::of(name), Some(field), None);
        }
    }

    fn values(&mut self, old: &Node, new: &Node) {
        match (old, new) {
            (Node::Null, Node::Null) => {}
            (Node::Null, Node::Unknown(unknown)) if self.is_unrecorded_output(unknown) => {
                self.against_recorded(old, new, unknown);
            }
            (Node::Null, _) | (_, Node::Null) => self.change(old, new, None),
            (Node::Hidden(_), _) | (_, Node::Hidden(_)) if self.progress.old.side.origin == Origin::State => {
                self.with_recorded_secret(old, new);
            }
            (Node::Hidden(_), _) | (_, Node::Hidden(_)) => self.with_secret(old, new),
            (Node::Unknown(_), _) | (_, Node::Unknown(_)) => self.with_unknown(old, new),
            (Node::Map(old), Node::Map(new)) => self.fields(old, new),
            (Node::List(old), Node::List(new)) => self.lists(old, new),
            (Node::Blob(old_blob), Node::Blob(new_blob)) => self.blobs((old, old_blob), (new, new_blob)),
            (Node::Resource { key: old_key, .. }, Node::Resource { key, .. })
                if self.progress.is_same_resource(old_key, key) =>
            {
                self.follow(old, new, [&Read::Output { resource: key.as_str().into(), path: Vec::new() }]);
            }
            (Node::Scalar(old), Node::Scalar(new)) if is_same_scalar(old, new) => {}
            _ => self.unlike(old, new),
        }
    }

    /// Two values that are known to differ. Where both hold JSON, it is told where.
    fn unlike(&mut self, old: &Node, new: &Node) {
        let Some((old_tree, new_tree)) = old.document().zip(new.document()) else { return self.change(old, new, None) };

        if !self.documents(&old_tree, &new_tree) {
            self.change(old, new, Some("the same JSON, written differently or with other nulls".into()));
        }
    }

    /// Compares the trees that two strings hold, and says whether it found a change.
    fn documents(&mut self, old: &Node, new: &Node) -> bool {
        let known = self.changes.len();
        let outer_depth = self.string_depth;
        self.string_depth = outer_depth.or(Some(self.steps.len()));
        self.values(old, new);
        self.string_depth = outer_depth;
        self.changes.len() > known
    }

    /// What is secret on one side is not shown on the other.
    fn with_secret(&mut self, old: &Node, new: &Node) {
        let is_encrypted = |node: &Node| matches!(node, Node::Hidden(hidden) if hidden.is_encrypted);
        let mut inner = Self { is_in_secret: true, ..self.aside() };
        // The reader of a saved plan is told once that it holds no secrets.
        if let (Some(old), Some(new)) = (content(old), content(new)) {
            inner.values(old, new);
        }

        let change = |note| self.change_here(beside_secret(old), beside_secret(new), note);
        if let Some(first) = inner.changes.into_iter().next() {
            let change = change(first.note);
            return self.changes.push(change);
        }
        if is_encrypted(old) != is_encrypted(new) {
            let note = if is_encrypted(new) { "it becomes a secret" } else { "it is no longer a secret" };
            let change = change(Some(note.into()));
            self.secrecy_changes.push(change);
        }
        self.adopt_doubts(inner.doubts);
    }

    /// A walk from here, whose findings are not this one's.
    fn aside(&self) -> Self {
        let Self { follows_reads, aligns_lists, is_in_secret, string_depth, ignored, .. } = *self;
        let steps = self.steps.clone();
        Self { follows_reads, aligns_lists, is_in_secret, string_depth, ignored, steps, ..Self::new(self.progress) }
    }

    /// Takes doubts about a value's parts as doubts about the value, whose keys may be secret.
    fn adopt_doubts(&mut self, doubts: Vec<Doubt>) {
        if let Some(doubt) = doubts.into_iter().next() {
            self.doubt(doubt.reason);
        }
    }

    fn children(&mut self, step: Accessor, old: Option<&Node>, new: Option<&Node>) {
        // The engine cannot ignore that a list gets longer or shorter.
        let can_be_ignored = self.string_depth.is_none() && (step.name().is_some() || old.and(new).is_some());
        self.steps.push(step);
        if !can_be_ignored || !self.ignored.is_some_and(|ignored| ignored.holds(&self.steps)) {
            self.values(old.unwrap_or(&Node::Null), new.unwrap_or(&Node::Null));
        }
        self.steps.pop();
    }

    /// Notes what `reads` do to a value that is otherwise the same. It says whether they change it.
    fn follow<'r>(&mut self, old: &Node, new: &Node, reads: impl IntoIterator<Item = &'r Read>) -> bool {
        match self.progress.effect(reads).filter(|_| self.follows_reads) {
            Some(Effect::Changes(why)) => {
                self.change(old, new, Some(why));
                return true;
            }
            Some(Effect::MayChange(why)) => self.doubt(why),
            None => {}
        }
        false
    }

    fn change(&mut self, old: &Node, new: &Node, note: Option<String>) {
        self.changes.push(self.change_here(old.shown(), new.shown(), note));
    }

    fn change_here(&self, old: Json, new: Json, note: Option<String>) -> PathChange {
        PathChange { path: path_of(&self.steps), ..PathChange::new(self.engine_steps(), old, new, note) }
    }

    fn engine_steps(&self) -> Vec<Accessor> {
        self.steps[..self.string_depth.unwrap_or(self.steps.len())].to_vec()
    }

    fn doubt(&mut self, reason: String) {
        self.doubts.push(Doubt { steps: self.engine_steps(), reason });
    }
}

/// `1` and `1.0` are one number to Pulumi.
fn is_same_scalar(old: &Json, new: &Json) -> bool {
    old == new || ((old.is_f64() || new.is_f64()) && old.as_f64() == new.as_f64())
}

fn content(node: &Node) -> Option<&Node> {
    if let Node::Hidden(hidden) = node { content(hidden.content.as_ref()?) } else { Some(node) }
}

/// A value as it may be shown beside a secret.
fn beside_secret(node: &Node) -> Json {
    match node {
        Node::Hidden(_) => node.shown(),
        Node::Unknown(unknown) if unknown.is_whole() => node.shown(),
        _ => markers::withheld(),
    }
}

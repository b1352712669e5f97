//! A secret in a state, or a program's secret against what a state has.

use super::{Walk, beside_secret, content};
use crate::plan::diff::node::Node;

impl Walk<'_> {
    /// At least one of the two is hidden.
    pub(super) fn with_recorded_secret(&mut self, old: &Node, new: &Node) {
        let mut inner = Self { is_in_secret: true, ..self.aside() };
        // A provider may mark a whole value for a secret in a part of it.
        inner.heeds_marks = false;
        match (content(old), content(new)) {
            (Some(old), Some(new)) => inner.values(old, new),
            (None, Some(Node::Unknown(unknown)))
                if inner.follow(old, new, unknown.gaps().flat_map(|gap| &gap.reads)) => {}
            _ => inner.doubt("the state holds a secret of it in encrypted form".into()),
        }

        // An unknown may turn out to be a secret.
        let may_be_marked = new.holds(&|part| matches!(part, Node::Unknown(_) | Node::Hidden(_)));
        let note = match inner.changes.into_iter().next() {
            Some(change) => change.note,
            None if self.heeds_marks && new.holds_encrypted() && !old.holds_encrypted() => {
                Some("it becomes a secret".into())
            }
            None => {
                if self.heeds_marks && old.holds_encrypted() && !may_be_marked {
                    self.doubt("the state marks a value of it as a secret, and the program does not".into());
                }
                return self.adopt_doubts(inner.doubts);
            }
        };
        self.changes.push(self.change_here(beside_secret(old), beside_secret(new), note));
    }
}

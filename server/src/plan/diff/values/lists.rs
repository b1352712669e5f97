//! Which item of one list is which of another.

use std::hash::BuildHasher;
use std::ops::Range;

use foldhash::fast::FixedState;
use serde_json::Value as Json;
use similar::{Algorithm, capture_diff_slices};

use super::Walk;
use crate::plan::diff::node::Node;
use crate::plan::diff::side::Origin;
use crate::syntax::interpolation::Accessor;

/// Aligning takes time by the product of the lengths, if the lists have little in common.
const LONGEST_ALIGNED: usize = 5000;

/// A list, and some of its places.
type Run<'a> = (&'a [Node], Range<usize>);

impl Walk<'_> {
    pub(super) fn lists(&mut self, old: &[Node], new: &[Node]) {
        if old.len() == new.len() || !self.aligns_lists || old.len().max(new.len()) > LONGEST_ALIGNED {
            return self.runs((old, 0..old.len()), (new, 0..new.len()));
        }

        for (old_run, new_run) in align((old, 0..old.len()), (new, 0..new.len()), Node::shown) {
            // Items that look alike may still differ in what is not shown.
            if old_run.len() == new_run.len() {
                self.runs((old, old_run), (new, new_run));
                continue;
            }
            for (old_run, new_run) in align((old, old_run), (new, new_run), first_field) {
                self.runs((old, old_run), (new, new_run));
            }
        }
    }

    /// Compares two runs of items in turn. A path has the item's new index, unless the item is gone.
    fn runs(&mut self, (old, mut old_run): Run, (new, mut new_run): Run) {
        loop {
            let (old_index, new_index) = (old_run.next(), new_run.next());
            let Some(index) = new_index.or(old_index) else { return };
            let step = Accessor::Index(index as i64);
            match (old_index.map(|index| &old[index]), new_index.map(|index| &new[index])) {
                (None, Some(Node::Null)) => self.null_item(step, "a null is added"),
                (Some(Node::Null), None) => self.null_item(step, "a null is removed"),
                (old, new) => self.children(step, old, new),
            }
        }
    }

    /// Elsewhere null is the same as nothing, but a list gets longer by it. A provider may drop it from a state.
    fn null_item(&mut self, step: Accessor, note: &str) {
        if self.progress.old.side.origin != Origin::State && self.string_depth.is_none() {
            self.steps.push(step);
            self.change(&Node::Null, &Node::Null, Some(note.into()));
            self.steps.pop();
        }
    }
}

/// Cuts two runs of items into pairs of runs, so that the items with the same `look` meet.
fn align(old: Run, new: Run, look: fn(&Node) -> Json) -> Vec<(Range<usize>, Range<usize>)> {
    let hash = |item| FixedState::default().hash_one(look(item));
    let [old_looks, new_looks] = [&old, &new].map(|(items, run)| Vec::from_iter(items[run.clone()].iter().map(hash)));

    let shift = |part: Range<usize>, run: &Range<usize>| run.start + part.start..run.start + part.end;
    let parts = capture_diff_slices(Algorithm::Myers, &old_looks, &new_looks).into_iter();
    parts.map(|part| (shift(part.old_range(), &old.1), shift(part.new_range(), &new.1))).collect()
}

/// It usually names an item, as in `{name: PORT, value: 80}`.
fn first_field(item: &Node) -> Json {
    item.fields().first().map(|(_, field)| field.shown()).unwrap_or_default()
}

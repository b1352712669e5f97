//! Which item of one list is which of another.

use std::hash::{DefaultHasher, Hash, Hasher};
use std::ops::Range;

use similar::{Algorithm, capture_diff_slices};

use super::Walk;
use crate::plan::diff::node::Node;
use crate::syntax::interpolation::Accessor;

/// Aligning takes time by the product of the lengths, if the lists have little in common.
const LONGEST_ALIGNED: usize = 5000;

impl Walk<'_> {
    pub(super) fn lists(&mut self, old: &[Node], new: &[Node]) {
        if old.len() == new.len() || !self.aligns_lists || old.len().max(new.len()) > LONGEST_ALIGNED {
            return self.runs((old, 0..old.len()), (new, 0..new.len()));
        }

        let [old_looks, new_looks] = [old, new].map(|items| Vec::from_iter(items.iter().map(look)));
        for operation in capture_diff_slices(Algorithm::Myers, &old_looks, &new_looks) {
            // Items that look alike may still differ in what is not shown.
            self.runs((old, operation.old_range()), (new, operation.new_range()));
        }
    }

    /// Compares two runs of items in turn. A path has the item's new index, unless the item is gone.
    fn runs(&mut self, (old, mut old_run): (&[Node], Range<usize>), (new, mut new_run): (&[Node], Range<usize>)) {
        loop {
            let (old_index, new_index) = (old_run.next(), new_run.next());
            let Some(index) = new_index.or(old_index) else { return };
            let step = Accessor::Index(index as i64);
            self.children(step, old_index.map(|index| &old[index]), new_index.map(|index| &new[index]));
        }
    }
}

fn look(item: &Node) -> u64 {
    let mut hasher = DefaultHasher::new();
    item.shown().hash(&mut hasher);
    hasher.finish()
}

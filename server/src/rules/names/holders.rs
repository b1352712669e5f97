//! Which stacks take each globally unique name, remembered from one turn of stacks to the next.

use std::cell::{Cell, RefCell};

use foldhash::HashMap;

use super::claims::Slot;

#[derive(Default)]
pub struct NameHolders {
    /// There may be one for each resource of each stack, so the key is one short text.
    stacks: RefCell<HashMap<Box<str>, Vec<usize>>>,
    has_late_rival: Cell<bool>,
}

impl NameHolders {
    /// Notes the stacks of one turn that take a name, and gives all that are known to.
    pub(super) fn add(&self, slot: &Slot, stacks: &[usize]) -> Vec<usize> {
        let mut all = self.stacks.borrow_mut();
        let known = all.entry(format!("{} {} {}", slot.cloud, slot.noun, slot.name).into()).or_default();
        if known.last() < stacks.first() {
            self.has_late_rival.set(self.has_late_rival.get() || !known.is_empty());
            known.extend(stacks);
        }
        known.clone()
    }

    /// Whether a turn took a name that an earlier one had.
    pub fn has_late_rival(&self) -> bool {
        self.has_late_rival.get()
    }
}

//! Keys that are written twice in one mapping.

use foldhash::HashMap;

use super::{Entry, Node, NodeKind};
use crate::base::Span;

/// Up to this many entries do not repay a hash table, and most mappings have fewer.
const FEW_ENTRIES: usize = 12;

/// Removes each entry that repeats a key, at any depth. Adds the later key and the first to `found`.
pub fn remove(node: &mut Node, found: &mut Vec<(Span, Span)>) {
    match &mut node.kind {
        NodeKind::List { items, .. } => {
            for item in items {
                remove(item, found);
            }
        }
        NodeKind::Map(mapping) => {
            let repeated = repeated_keys(&mapping.entries);
            if !repeated.is_empty() {
                let is_repeated = |key: Span| repeated.binary_search_by_key(&key, |&(later, _)| later).is_ok();
                mapping.entries.retain(|entry| !is_repeated(entry.key.span));
                found.extend(repeated);
            }

            for entry in &mut mapping.entries {
                remove(&mut entry.value, found);
            }
        }
        _ => {}
    }
}

fn repeated_keys(entries: &[Entry]) -> Vec<(Span, Span)> {
    let mut first_by_name = HashMap::default();
    let mut repeated = Vec::new();

    for (index, entry) in entries.iter().enumerate() {
        if entry.key.scalar().is_none() {
            continue;
        }
        let first = if entries.len() <= FEW_ENTRIES {
            entries[..index].iter().find(|other| other.name() == entry.name()).unwrap_or(entry)
        } else {
            *first_by_name.entry(entry.name()).or_insert(entry)
        };
        if first.key.span != entry.key.span {
            repeated.push((entry.key.span, first.key.span));
        }
    }
    repeated
}

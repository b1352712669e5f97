//! Declarations that depend on each other.

use std::collections::VecDeque;

use foldhash::HashMap;

use crate::program::Declaration;

/// The shortest way from a sorted group's first member back to itself, if there is one.
pub fn shortest_in(group: &[usize], declarations: &[Declaration]) -> Option<Vec<usize>> {
    let first = group[0];
    if group.len() == 1 && !declarations[first].dependencies.contains(&first) {
        return None;
    }

    let mut came_from = HashMap::default();
    let mut queue = VecDeque::from([first]);
    while let Some(node) = queue.pop_front() {
        for &next in &declarations[node].dependencies {
            if next == first {
                return Some(path_to(node, &came_from));
            }
            if group.binary_search(&next).is_ok() && !came_from.contains_key(&next) {
                came_from.insert(next, node);
                queue.push_back(next);
            }
        }
    }
    None
}

fn path_to(last: usize, came_from: &HashMap<usize, usize>) -> Vec<usize> {
    let mut path: Vec<usize> = std::iter::successors(Some(last), |node| came_from.get(node).copied()).collect();
    path.reverse();
    path
}

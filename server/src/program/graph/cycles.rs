//! Declarations that depend on each other.

use std::collections::VecDeque;

use foldhash::HashMap;

use crate::program::Declaration;

/// Groups of declarations that all reach each other, each group sorted and after those that it depends on.
///
/// These are Tarjan's strongly connected components. A declaration in no cycle is a group of one.
pub fn groups_in_order(declarations: &[Declaration]) -> Vec<Vec<usize>> {
    let mut search = GroupSearch { lowest: vec![None; declarations.len()], ..GroupSearch::default() };
    for start in 0..declarations.len() {
        if search.lowest[start].is_none() {
            search.explore(start, declarations);
        }
    }
    search.groups
}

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

#[derive(Default)]
struct GroupSearch {
    /// For each node that has been entered, the lowest place in `open` that it is known to reach.
    lowest: Vec<Option<usize>>,
    /// Nodes that have been entered and are in no group yet.
    open: Vec<usize>,
    /// Stands in for the call stack.
    visits: Vec<Visit>,
    groups: Vec<Vec<usize>>,
}

struct Visit {
    node: usize,
    place_in_open: usize,
    next_edge: usize,
}

impl GroupSearch {
    /// Above every place in `open`, so that an edge into a finished group lowers nothing.
    const GROUPED: usize = usize::MAX;

    fn explore(&mut self, start: usize, declarations: &[Declaration]) {
        self.enter(start);
        while let Some(visit) = self.visits.last_mut() {
            match declarations[visit.node].dependencies.get(visit.next_edge) {
                // The edge is met again, by the next arm, once `next` has been left.
                Some(&next) if self.lowest[next].is_none() => self.enter(next),
                Some(&next) => {
                    self.lowest[visit.node] = self.lowest[visit.node].min(self.lowest[next]);
                    visit.next_edge += 1;
                }
                None => self.leave(),
            }
        }
    }

    fn enter(&mut self, node: usize) {
        let place_in_open = self.open.len();
        self.lowest[node] = Some(place_in_open);
        self.open.push(node);
        self.visits.push(Visit { node, place_in_open, next_edge: 0 });
    }

    fn leave(&mut self) {
        let Some(visit) = self.visits.pop() else { return };
        if self.lowest[visit.node] != Some(visit.place_in_open) {
            return;
        }

        let mut group = self.open.split_off(visit.place_in_open);
        for &member in &group {
            self.lowest[member] = Some(Self::GROUPED);
        }
        group.sort_unstable();
        self.groups.push(group);
    }
}

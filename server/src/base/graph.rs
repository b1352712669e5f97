//! The cycles and order of a graph, found without recursion.

/// Groups of nodes that all reach each other, each group sorted and after those that it leads to. `edges` has, for each
/// node, the places of the nodes that it leads to.
///
/// These are Tarjan's strongly connected components. A node in no cycle is a group of one.
pub fn groups_in_order(edges: &[&[usize]]) -> Vec<Vec<usize>> {
    let mut search = GroupSearch { lowest: vec![None; edges.len()], ..GroupSearch::default() };
    for start in 0..edges.len() {
        if search.lowest[start].is_none() {
            search.explore(start, edges);
        }
    }
    search.groups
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

    fn explore(&mut self, start: usize, edges: &[&[usize]]) {
        self.enter(start);
        while let Some(visit) = self.visits.last_mut() {
            match edges[visit.node].get(visit.next_edge) {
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

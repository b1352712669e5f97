//! The order in which stacks that refer to each other are evaluated, and the cycles that have none.

use foldhash::{HashMap, HashSet};

use super::{Neighbours, StackId};
use crate::base::graph::groups_in_order;
use crate::base::locked;

impl Neighbours<'_> {
    /// Whether its references lead back to it.
    pub(super) fn is_in_cycle(&self, id: &StackId) -> bool {
        let (stacks, edges) = self.graph_of_unsettled(id);
        let groups = groups_in_order(&edges.iter().map(Vec::as_slice).collect::<Vec<_>>());

        let mut settled = locked(&self.memory.in_cycle);
        for group in groups {
            let is_cycle = group.len() > 1 || edges[group[0]].contains(&group[0]);
            for place in group {
                // If another thread has settled a cycle meanwhile, only a part of it was seen here.
                settled.entry(stacks[place].clone()).or_insert(is_cycle);
            }
        }
        settled[id]
    }

    /// `id` and the stacks below it that may or may not be in a cycle, and the places of those that each reads.
    fn graph_of_unsettled(&self, id: &StackId) -> (Vec<StackId>, Vec<Vec<usize>>) {
        let mut stacks = vec![id.clone()];
        let mut places = HashMap::from_iter([(id.clone(), 0)]);
        let mut edges = Vec::new();
        while let Some(next) = stacks.get(edges.len()) {
            let links = self.links(next);
            let settled = locked(&self.memory.in_cycle);
            let mut read_places = Vec::new();
            for read in links.stacks.iter().filter(|read| !settled.contains_key(read)) {
                let place = *places.entry(read.clone()).or_insert(stacks.len());
                if place == stacks.len() {
                    stacks.push(read.clone());
                }
                read_places.push(place);
            }
            edges.push(read_places);
        }
        (stacks, edges)
    }

    /// `id` and the stacks below it that are not yet evaluated. Cycles apart, each comes after those that it reads.
    pub(super) fn left_to_evaluate(&self, id: &StackId) -> Vec<StackId> {
        let mut order = Vec::new();
        let mut seen = HashSet::default();
        let mut pending = vec![(id.clone(), Visit::Enter)];
        while let Some((next, visit)) = pending.pop() {
            if visit == Visit::Leave {
                order.push(next);
            } else if self.memory.exports.get(&next).is_none() && seen.insert(next.clone()) {
                let links = self.links(&next);
                pending.push((next, Visit::Leave));
                pending.extend(links.stacks.iter().map(|read| (read.clone(), Visit::Enter)));
            }
        }
        order
    }
}

#[derive(PartialEq)]
enum Visit {
    Enter,
    Leave,
}

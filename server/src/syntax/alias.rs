//! Writes aliases and merge keys out, for the files in which they are allowed.

use foldhash::{HashMap, HashSet};

use super::{Entry, Mapping, Node, NodeKind};
use crate::base::limits::VALUE_NESTING;
use crate::base::{Span, Text};

/// How many nodes aliases may add to one file.
const EXPANSION: usize = 200_000;

/// A copy of `root` with no aliases. One that is undefined or too large becomes broken, and is listed.
pub fn expand_aliases(root: &Node) -> (Node, Vec<Span>) {
    let mut expander = Expander { anchors: HashMap::default(), budget: EXPANSION, failed: Vec::new() };
    (expander.expand(root), expander.failed)
}

struct Expander {
    /// Each anchored node with its size and depth.
    anchors: HashMap<Text, (Node, usize, usize)>,
    budget: usize,
    failed: Vec<Span>,
}

impl Expander {
    fn expand(&mut self, node: &Node) -> Node {
        let kind = match &node.kind {
            NodeKind::Alias(name) => match self.anchors.get(name) {
                Some((target, size, depth)) if *size <= self.budget && *depth < VALUE_NESTING / 2 => {
                    self.budget -= size;
                    return target.clone();
                }
                _ => {
                    self.failed.push(node.span);
                    NodeKind::Broken
                }
            },
            NodeKind::List { items, flow } => {
                NodeKind::List { items: items.iter().map(|item| self.expand(item)).collect(), flow: *flow }
            }
            NodeKind::Map(mapping) => NodeKind::Map(self.merge(mapping)),
            other => other.clone(),
        };
        let expanded = Node::new(node.span, kind);
        if let Some(name) = &node.anchor {
            let (size, depth) = measure(&expanded);
            self.anchors.insert((**name).clone(), (expanded.clone(), size, depth));
        }
        expanded
    }

    fn merge(&mut self, mapping: &Mapping) -> Mapping {
        let expanded = mapping
            .entries
            .iter()
            .map(|entry| Entry { key: self.expand(&entry.key), value: self.expand(&entry.value) });
        let (merges, mut entries): (Vec<_>, Vec<_>) = expanded.partition(|entry| entry.name() == "<<");
        let mut damaged = mapping.damaged;
        for merge in &merges {
            let mut seen: HashSet<String> = entries.iter().map(|entry| entry.name().to_owned()).collect();
            for source in std::iter::once(&merge.value).chain(merge.value.items()) {
                damaged |= matches!(source.kind, NodeKind::Broken);
                entries.extend(source.entries().iter().filter(|entry| seen.insert(entry.name().to_owned())).cloned());
            }
        }
        Mapping { entries, flow: mapping.flow, damaged }
    }
}

fn measure(node: &Node) -> (usize, usize) {
    let children = node.items().iter().chain(node.entries().iter().map(|entry| &entry.value));
    let own = 1 + node.scalar().map_or(0, |scalar| scalar.text.len() / 256);
    children.map(measure).fold((own, 1), |(size, depth), child| (size + child.0, depth.max(child.1 + 1)))
}

//! Writes aliases and merge keys out, for the files in which they are allowed.

use std::iter;

use foldhash::{HashMap, HashSet};

use super::{Entry, Mapping, Node, NodeKind};
use crate::base::limits::VALUE_NESTING;
use crate::base::{Span, Text};

/// How many nodes aliases may add to one file.
const EXPANSION: usize = 200_000;
/// How many nodes may be kept for aliases to copy. Anchors within anchors each keep their own.
const ANCHORED: usize = 4 * EXPANSION;
/// A long scalar counts as one more node for each so many bytes.
const BYTES_PER_NODE: usize = 256;

/// A copy of `root` with no aliases. One that is undefined or too large becomes broken, and is listed.
pub fn expand_aliases(root: &Node) -> (Node, Vec<Span>) {
    let mut expander = Expander { anchors: HashMap::default(), budget: EXPANSION, room: ANCHORED, failed: Vec::new() };
    let expanded = expander.expand(root);
    (expanded, expander.failed)
}

/// How many nodes a tree counts for against a limit.
pub fn count_nodes(root: &Node) -> usize {
    measure(root).nodes
}

struct Expander {
    anchors: HashMap<Text, Anchored>,
    budget: usize,
    room: usize,
    failed: Vec<Span>,
}

struct Anchored {
    node: Node,
    size: TreeSize,
}

struct TreeSize {
    nodes: usize,
    depth: usize,
}

impl Expander {
    fn expand(&mut self, node: &Node) -> Node {
        let kind = match &node.kind {
            NodeKind::Alias(name) => {
                if let Some(target) = self.copy_anchored(name) {
                    return target;
                }
                self.failed.push(node.span);
                NodeKind::Broken
            }
            NodeKind::List { items, flow } => {
                NodeKind::List { items: items.iter().map(|item| self.expand(item)).collect(), flow: *flow }
            }
            NodeKind::Map(mapping) => NodeKind::Map(self.expand_mapping(mapping)),
            other => other.clone(),
        };

        let expanded = Node::new(node.span, kind);
        if let Some(name) = node.anchor.as_deref() {
            self.keep(name, &expanded);
        }
        expanded
    }

    fn keep(&mut self, name: &Text, node: &Node) {
        let size = measure(node);
        if size.nodes > self.room {
            self.anchors.remove(name);
            return;
        }
        self.room -= size.nodes;
        self.anchors.insert(name.clone(), Anchored { node: node.clone(), size });
    }

    /// The node that has this anchor, if the budget can pay for a copy.
    fn copy_anchored(&mut self, name: &str) -> Option<Node> {
        let Anchored { node, size } = self.anchors.get(name)?;
        if size.nodes > self.budget || size.depth >= VALUE_NESTING / 2 {
            return None;
        }
        self.budget -= size.nodes;
        Some(node.clone())
    }

    fn expand_mapping(&mut self, mapping: &Mapping) -> Mapping {
        let mut expanded = Mapping { entries: Vec::new(), ..*mapping };
        let mut merged = Vec::new();
        for entry in &mapping.entries {
            let entry = Entry { key: self.expand(&entry.key), value: self.expand(&entry.value) };
            if entry.name() == "<<" {
                merged.push(entry.value);
            } else {
                expanded.entries.push(entry);
            }
        }

        for value in &merged {
            merge(&mut expanded, value);
        }
        expanded
    }
}

/// Adds the entries that `mapping` lacks from the value of a `<<` key, which is a mapping or a list of them.
fn merge(mapping: &mut Mapping, value: &Node) {
    let mut seen: HashSet<String> = mapping.entries.iter().map(|entry| entry.name().to_owned()).collect();
    for source in iter::once(value).chain(value.items()) {
        mapping.damaged |= source.is_broken();
        for entry in source.entries() {
            if seen.insert(entry.name().to_owned()) {
                mapping.entries.push(entry.clone());
            }
        }
    }
}

fn measure(node: &Node) -> TreeSize {
    let bytes = node.scalar().map_or(0, |scalar| scalar.text.len());
    let mut size = TreeSize { nodes: 1 + bytes / BYTES_PER_NODE, depth: 1 };

    for child in node.children() {
        let child = measure(child);
        size.nodes += child.nodes;
        size.depth = size.depth.max(child.depth + 1);
    }
    size
}

//! The way from a node down to a place in it.

use std::fmt::Write;

use super::{Entry, Mapping, Node, NodeKind};
use crate::base::Span;

/// One step from a collection to a child.
#[derive(Clone, Copy, Debug)]
pub enum Step<'a> {
    Entry(&'a Mapping, &'a Entry),
    Item { index: usize, node: &'a Node, flow: bool },
}

impl<'a> Step<'a> {
    pub fn node(self) -> &'a Node {
        match self {
            Self::Entry(_, entry) => &entry.value,
            Self::Item { node, .. } => node,
        }
    }

    pub fn span(self) -> Span {
        match self {
            Self::Entry(_, entry) => entry.span(),
            Self::Item { node, .. } => node.span,
        }
    }

    pub fn key(self) -> Option<&'a str> {
        match self {
            Self::Entry(_, entry) => Some(entry.name()),
            Self::Item { .. } => None,
        }
    }

    pub fn is_flow(self) -> bool {
        match self {
            Self::Entry(mapping, _) => mapping.flow,
            Self::Item { flow, .. } => flow,
        }
    }
}

impl Node {
    /// The steps down to the smallest entry or item that holds `span`.
    pub fn steps_to(&self, span: Span) -> Vec<Step<'_>> {
        let mut steps = Vec::new();
        let mut node = self;
        while let Some(step) = node.last_child_up_to(span.start)
            && step.span().contains(span)
        {
            steps.push(step);
            node = step.node();
        }
        steps
    }

    /// The place of `span` as a path, such as `resources.db.properties.tags[0]`.
    pub fn path_to(&self, span: Span) -> String {
        let mut path = String::new();
        for step in self.steps_to(span) {
            let _ = match step {
                Step::Item { index, .. } => write!(path, "[{index}]"),
                Step::Entry(_, entry) if path.is_empty() => write!(path, "{}", entry.name()),
                Step::Entry(_, entry) => write!(path, ".{}", entry.name()),
            };
        }
        path
    }

    /// The last entry or item that starts at or before `offset`.
    fn last_child_up_to(&self, offset: u32) -> Option<Step<'_>> {
        match &self.kind {
            NodeKind::Map(mapping) => {
                let index = mapping.entries.partition_point(|entry| entry.key.span.start <= offset).checked_sub(1)?;
                Some(Step::Entry(mapping, &mapping.entries[index]))
            }
            NodeKind::List { items, flow } => {
                let index = items.partition_point(|item| item.span.start <= offset).checked_sub(1)?;
                Some(Step::Item { index, node: &items[index], flow: *flow })
            }
            _ => None,
        }
    }
}

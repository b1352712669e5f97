//! The syntax tree.

use std::fmt::Write;

use foldhash::{HashMap, HashMapExt};

use super::{Scalar, ScalarValue};
use crate::base::{FileId, Span, Text};

#[derive(Clone, Debug)]
pub struct Node {
    pub span: Span,
    /// Boxed, since it is rare and nodes are many.
    pub anchor: Option<Box<Text>>,
    pub kind: NodeKind,
}

#[derive(Clone, Debug)]
pub enum NodeKind {
    Scalar(Scalar),
    List {
        items: Vec<Node>,
        flow: bool,
    },
    Map(Mapping),
    Alias(Text),
    /// Text with a syntax error, which has been reported.
    Broken,
}

#[derive(Clone, Debug, Default)]
pub struct Mapping {
    pub entries: Vec<Entry>,
    pub flow: bool,
    /// A syntax error may have cost it an entry.
    pub damaged: bool,
}

#[derive(Clone, Debug)]
pub struct Entry {
    pub key: Node,
    pub value: Node,
}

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

impl Entry {
    /// The key's text; empty for a key that is no scalar.
    pub fn name(&self) -> &str {
        self.key.scalar().map_or("", |scalar| &scalar.text)
    }

    pub fn span(&self) -> Span {
        self.key.span.to(self.value.span)
    }
}

impl Node {
    pub fn new(span: Span, kind: NodeKind) -> Self {
        Self { span, anchor: None, kind }
    }

    pub fn scalar(&self) -> Option<&Scalar> {
        if let NodeKind::Scalar(scalar) = &self.kind { Some(scalar) } else { None }
    }

    pub fn string(&self) -> Option<&Text> {
        self.scalar().filter(|scalar| scalar.is_string()).map(|scalar| &scalar.text)
    }

    pub fn boolean(&self) -> Option<bool> {
        if let ScalarValue::Bool(value) = self.scalar()?.value { Some(value) } else { None }
    }

    pub fn is_null(&self) -> bool {
        self.scalar().is_some_and(|scalar| scalar.value == ScalarValue::Null)
    }

    pub fn mapping(&self) -> Option<&Mapping> {
        if let NodeKind::Map(mapping) = &self.kind { Some(mapping) } else { None }
    }

    pub fn entries(&self) -> &[Entry] {
        self.mapping().map_or(&[], |mapping| &mapping.entries)
    }

    pub fn items(&self) -> &[Node] {
        if let NodeKind::List { items, .. } = &self.kind { items } else { &[] }
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.name() == key)
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub fn get_string(&self, key: &str) -> Option<&Text> {
        self.get(key)?.string()
    }

    /// The steps down to the smallest entry or item that holds `span`.
    pub fn steps_to(&self, span: Span) -> Vec<Step<'_>> {
        let mut steps = Vec::new();
        let mut node = self;
        loop {
            let step = match &node.kind {
                NodeKind::Map(mapping) => {
                    let after = mapping.entries.partition_point(|entry| entry.key.span.start <= span.start);
                    after.checked_sub(1).map(|index| Step::Entry(mapping, &mapping.entries[index]))
                }
                NodeKind::List { items, flow } => {
                    let after = items.partition_point(|item| item.span.start <= span.start);
                    after.checked_sub(1).map(|index| Step::Item { index, node: &items[index], flow: *flow })
                }
                _ => None,
            };
            let Some(step) = step.filter(|step| step.span().contains(span)) else { return steps };
            steps.push(step);
            node = step.node();
        }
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

    /// The node as JSON. An alias or broken text becomes null.
    pub fn to_json(&self) -> serde_json::Value {
        use serde_json::Value;
        match &self.kind {
            NodeKind::Scalar(scalar) => match scalar.value {
                ScalarValue::Null => Value::Null,
                ScalarValue::Bool(value) => value.into(),
                ScalarValue::Integer(value) => value.into(),
                ScalarValue::Float(value) => value.into(),
                ScalarValue::String | ScalarValue::Timestamp => (*scalar.text).into(),
            },
            NodeKind::List { items, .. } => items.iter().map(Self::to_json).collect(),
            NodeKind::Map(mapping) => {
                mapping.entries.iter().map(|entry| (entry.name(), entry.value.to_json())).collect()
            }
            NodeKind::Alias(_) | NodeKind::Broken => Value::Null,
        }
    }

    pub(super) fn relocate(&mut self, file: FileId, by: u32) {
        self.span = Span { file, start: self.span.start + by, end: self.span.end + by };
        match &mut self.kind {
            NodeKind::List { items, .. } => items.iter_mut().for_each(|item| item.relocate(file, by)),
            NodeKind::Map(mapping) => {
                for entry in &mut mapping.entries {
                    entry.key.relocate(file, by);
                    entry.value.relocate(file, by);
                }
            }
            _ => {}
        }
    }

    pub(super) fn remove_duplicate_keys(&mut self, found: &mut Vec<(Span, Span)>) {
        match &mut self.kind {
            NodeKind::List { items, .. } => items.iter_mut().for_each(|item| item.remove_duplicate_keys(found)),
            NodeKind::Map(mapping) => {
                let repeated = repeated_keys(&mapping.entries);
                if !repeated.is_empty() {
                    mapping
                        .entries
                        .retain(|entry| repeated.binary_search_by_key(&entry.key.span, |pair| pair.0).is_err());
                    found.extend(repeated);
                }
                mapping.entries.iter_mut().for_each(|entry| entry.value.remove_duplicate_keys(found));
            }
            _ => {}
        }
    }
}

fn repeated_keys(entries: &[Entry]) -> Vec<(Span, Span)> {
    // Most mappings are too small to repay a hash table.
    const SMALL: usize = 12;
    let mut first_seen = HashMap::new();
    let mut repeated = Vec::new();
    for (index, entry) in entries.iter().enumerate().filter(|(_, entry)| entry.key.scalar().is_some()) {
        let first = if entries.len() <= SMALL {
            entries[..index].iter().find(|other| other.name() == entry.name()).map_or(entry.key.span, |e| e.key.span)
        } else {
            *first_seen.entry(entry.name()).or_insert(entry.key.span)
        };
        if first != entry.key.span {
            repeated.push((entry.key.span, first));
        }
    }
    repeated
}

//! The syntax tree.

use serde_json::Value as Json;

use super::{Scalar, ScalarValue};
use crate::base::{Span, Text};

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

    pub fn is_broken(&self) -> bool {
        matches!(self.kind, NodeKind::Broken)
    }

    pub fn is_list(&self) -> bool {
        matches!(self.kind, NodeKind::List { .. })
    }

    pub fn is_damaged_mapping(&self) -> bool {
        self.mapping().is_some_and(|mapping| mapping.damaged)
    }

    pub fn is_block_mapping(&self) -> bool {
        self.mapping().is_some_and(|mapping| !mapping.flow)
    }

    /// Whether it is a scalar other than the null that stands where nothing is written.
    pub fn is_written_scalar(&self) -> bool {
        self.scalar().is_some() && !self.span.is_empty()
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

    /// Its items, or its keys and values.
    pub fn children(&self) -> impl Iterator<Item = &Self> {
        self.items().iter().chain(self.entries().iter().flat_map(|entry| [&entry.key, &entry.value]))
    }

    pub fn entry(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.name() == key)
    }

    pub fn entry_in_any_case(&self, key: &str) -> Option<&Entry> {
        self.entries().iter().find(|entry| entry.name().eq_ignore_ascii_case(key))
    }

    pub fn get(&self, key: &str) -> Option<&Node> {
        self.entry(key).map(|entry| &entry.value)
    }

    pub fn get_string(&self, key: &str) -> Option<&Text> {
        self.get(key)?.string()
    }

    /// The node as JSON. An alias or broken text becomes null.
    pub fn to_json(&self) -> Json {
        match &self.kind {
            NodeKind::Scalar(scalar) => scalar.to_json(),
            NodeKind::List { items, .. } => items.iter().map(Self::to_json).collect(),
            NodeKind::Map(mapping) => {
                mapping.entries.iter().map(|entry| (entry.name(), entry.value.to_json())).collect()
            }
            NodeKind::Alias(_) | NodeKind::Broken => Json::Null,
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

    /// Where to report a wrong value: on a scalar itself, else on the key.
    pub fn blame(&self) -> Span {
        if self.value.is_written_scalar() { self.value.span } else { self.key.span }
    }
}

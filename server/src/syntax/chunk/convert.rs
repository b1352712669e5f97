//! tree-sitter's tree of a skeleton to our tree of the text.

use std::ops::Range;

use tree_sitter::TreeCursor;

use super::leaves::null;
use super::{Chunk, Parsed, local_span};
use crate::base::Span;
use crate::syntax::{Entry, Layout, Mapping, Node, NodeKind, SyntaxError};

/// Converts the `block_node` or `flow_node` under the cursor.
pub(super) fn convert<'a>(chunk: &'a Chunk<'a>, cursor: TreeCursor<'a>) -> Parsed {
    Converter { chunk, text: chunk.own_text(), cursor }.node()
}

/// Each method converts what is under the cursor, and leaves the cursor there.
struct Converter<'a> {
    chunk: &'a Chunk<'a>,
    text: &'a str,
    cursor: TreeCursor<'a>,
}

impl<'a> Converter<'a> {
    fn node(&mut self) -> Parsed {
        let mut node = null(self.cursor.node().end_byte().min(self.text.len()));
        let mut anchor = None;
        let mut tag = None;

        self.each_child(|this, child| {
            let range = child.byte_range();
            match child.kind() {
                "anchor" => anchor = Some(Box::new(this.slice(range.start + 1..range.end).into())),
                "tag" => tag = Some(this.slice(range)),
                "block_mapping" => node = this.mapping(Layout::Block)?,
                "flow_mapping" => node = this.mapping(Layout::Flow)?,
                "block_sequence" => node = this.list(Layout::Block)?,
                "flow_sequence" => node = this.list(Layout::Flow)?,
                _ => node = this.chunk.scalar_or_alias(range, tag)?,
            }
            Ok(())
        })?;
        Ok(Node { anchor, ..node })
    }

    fn mapping(&mut self, layout: Layout) -> Parsed {
        let mut entries = Vec::new();
        self.each_child(|this, child| {
            match child.kind() {
                "block_mapping_pair" | "flow_pair" => entries.push(this.pair()?),
                "flow_node" => entries.push(Entry { key: this.node()?, value: null(child.end_byte()) }),
                _ => {}
            }
            Ok(())
        })?;

        let span = self.collection_span(layout, entries.last().map(Entry::span));
        Ok(Node::new(span, NodeKind::Map(Mapping { entries, flow: layout == Layout::Flow, damaged: false })))
    }

    fn pair(&mut self) -> Result<Entry, SyntaxError> {
        let mut key = null(self.cursor.node().start_byte());
        let mut value = None;
        self.each_child(|this, child| {
            match child.kind() {
                ":" => value = Some(null(child.end_byte())),
                "?" => {}
                _ if value.is_none() => key = this.node()?,
                _ => value = Some(this.node()?),
            }
            Ok(())
        })?;

        let value = value.unwrap_or_else(|| null(key.span.end as usize));
        Ok(Entry { key, value })
    }

    fn list(&mut self, layout: Layout) -> Parsed {
        let mut items = Vec::new();
        self.each_child(|this, child| {
            match child.kind() {
                "flow_node" => items.push(this.node()?),
                "flow_pair" => items.push(this.pair_as_item()?),
                "block_sequence_item" => items.push(this.block_item()?),
                _ => {}
            }
            Ok(())
        })?;

        let span = self.collection_span(layout, items.last().map(|item| item.span));
        Ok(Node::new(span, NodeKind::List { items, flow: layout == Layout::Flow }))
    }

    /// `[a: 1]` holds a mapping with one entry.
    fn pair_as_item(&mut self) -> Parsed {
        let entry = self.pair()?;
        Ok(Node::new(entry.span(), NodeKind::Map(Mapping { entries: vec![entry], flow: true, damaged: false })))
    }

    fn block_item(&mut self) -> Parsed {
        let after_dash = self.cursor.node().start_byte() + 1;
        let mut item = null(after_dash);
        self.each_child(|this, child| {
            if child.is_named() {
                item = this.node()?;
            }
            Ok(())
        })?;
        Ok(item)
    }

    /// A block collection ends with its last child, where tree-sitter would take in the blanks after it.
    fn collection_span(&self, layout: Layout, last_child: Option<Span>) -> Span {
        let whole = local_span(self.cursor.node().byte_range());
        match last_child {
            Some(last) if layout == Layout::Block => Span { end: last.end, ..whole },
            _ => whole,
        }
    }

    fn each_child(
        &mut self,
        mut visit: impl FnMut(&mut Self, tree_sitter::Node<'a>) -> Result<(), SyntaxError>,
    ) -> Result<(), SyntaxError> {
        if !self.cursor.goto_first_child() {
            return Ok(());
        }
        loop {
            visit(self, self.cursor.node())?;
            if !self.cursor.goto_next_sibling() {
                break;
            }
        }
        self.cursor.goto_parent();
        Ok(())
    }

    fn slice(&self, range: Range<usize>) -> &'a str {
        self.text.get(range).unwrap_or_default()
    }
}

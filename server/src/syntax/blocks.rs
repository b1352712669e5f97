//! Cuts a document into declarations, and cuts further around an error, so that a bad line costs one entry.

use std::ops::Range;

use super::chunk::{self, Chunk, ChunkCache};
use super::scan::{LineKind, Scan};
use super::{Cause, Document, Entry, Mapping, Node, NodeKind, SyntaxError};
use crate::base::{FileId, Span};

/// Larger entries are cut up, which bounds the work of an edit and stays below tree-sitter's 32,767 rows.
const CHUNK_LINES: usize = 60;

pub fn assemble(text: &str, mut scan: Scan, file: FileId, cache: Option<&ChunkCache>) -> Document {
    let (errors, comments) = (std::mem::take(&mut scan.errors), std::mem::take(&mut scan.comments));
    let document = Document { errors, comments, ..Document::default() };
    let mut assembler = Assembler { text, scan: &scan, file, cache, document };
    let root = (!scan.lines.is_empty()).then(|| assembler.block(0..scan.lines.len()));
    Document { root, ..assembler.document }
}

struct Assembler<'a> {
    text: &'a str,
    scan: &'a Scan,
    file: FileId,
    cache: Option<&'a ChunkCache>,
    document: Document,
}

impl Assembler<'_> {
    /// The node that a run of lines makes.
    fn block(&mut self, lines: Range<usize>) -> Node {
        let all = &self.scan.lines;
        let indent = all[lines.start].indent;
        let is_collection = |kind: &LineKind| *kind != LineKind::Value;
        let mut kinds = all[lines.clone()].iter().filter(|line| line.indent <= indent).map(|line| line.kind);
        let shape = kinds.find(is_collection);
        if !is_collection(&all[lines.start].kind) {
            match self.chunk(lines.clone()) {
                Ok(node) => return node,
                Err(error) if shape.is_none() => return self.lose(lines, Some(error)),
                Err(_) => {}
            }
        }
        let is_list = shape == Some(LineKind::Item);
        let (mut mapping, mut items) = (Mapping::default(), Vec::new());
        let mut first = lines.start;
        while first < lines.end {
            let entry = first..self.entry_end(first, lines.end, indent);
            first = entry.end;
            let line = &all[entry.start];
            let misplaced = match line.kind {
                _ if line.indent < indent => Some(Cause::Indentation),
                LineKind::Item if !is_list => Some(Cause::ExpectedKey),
                LineKind::Item => None,
                _ if is_list => Some(Cause::ExpectedItem),
                LineKind::Value => Some(Cause::ExpectedKey),
                _ => None,
            };
            let node = match misplaced {
                Some(cause) => {
                    let own = self.chunk(entry.start..entry.start + 1).err();
                    let error = own.unwrap_or_else(|| SyntaxError { span: self.first_line(entry.start), cause });
                    // Lines that are out of place together are one mistake.
                    let lost = self.lose(entry, (!mapping.damaged).then_some(error));
                    mapping.damaged = true;
                    lost
                }
                None => self.entry(entry),
            };
            match node.kind {
                NodeKind::Map(part) => {
                    mapping.entries.extend(part.entries);
                    mapping.damaged |= part.damaged;
                }
                NodeKind::List { items: part, .. } => items.extend(part),
                _ if is_list => items.push(node),
                NodeKind::Broken => mapping.damaged = true,
                _ => {
                    self.document.errors.push(SyntaxError { span: node.span, cause: Cause::Unreadable });
                    mapping.damaged = true;
                }
            }
        }
        let start = self.first_line(lines.start);
        let last = items.last().map(|item| item.span).or(mapping.entries.last().map(Entry::span));
        let kind = if is_list { NodeKind::List { items, flow: false } } else { NodeKind::Map(mapping) };
        Node::new(Span { end: last.unwrap_or(start).end, ..start }, kind)
    }

    fn entry_end(&self, first: usize, limit: usize, indent: usize) -> usize {
        let lines = &self.scan.lines[..limit];
        let head = &lines[first];
        let opens = matches!(head.kind, LineKind::Key { opens: true, .. });
        let next = lines.get(first + 1);
        // A line that starts too far left keeps the lines that could only be its own.
        let owns_shallow = opens && head.indent < indent && next.is_some_and(|next| next.indent <= indent);
        let indent = if owns_shallow { head.indent } else { indent };
        let has_unindented_list =
            opens && next.is_some_and(|next| next.kind == LineKind::Item && next.indent == indent);
        let is_explicit = matches!(head.kind, LineKind::Explicit { .. });
        let belongs = |line: &&super::scan::Line| match line.kind {
            _ if line.indent != indent => line.indent > indent,
            LineKind::Item => has_unindented_list || is_explicit,
            LineKind::Explicit { is_value } => is_value && is_explicit,
            _ => false,
        };
        first + 1 + lines[first + 1..].iter().take_while(belongs).count()
    }

    /// A mapping or list with the one entry on these lines.
    fn entry(&mut self, lines: Range<usize>) -> Node {
        let head = &self.scan.lines[lines.start];
        let children = lines.start + 1..lines.end;
        let opens = matches!(head.kind, LineKind::Key { opens: true, .. } | LineKind::Item) && !children.is_empty();
        let is_large = opens && lines.len() > CHUNK_LINES;
        let error = match (!is_large).then(|| self.chunk(lines.clone())) {
            Some(Ok(node)) => return node,
            Some(Err(error)) => Some(error),
            None => None,
        };
        let reported = self.document.errors.len();
        let (header, error) = match opens.then(|| self.chunk(lines.start..children.start)) {
            Some(Ok(header)) => (Some(header), error),
            Some(Err(own)) => (None, Some(own)),
            None => (None, error),
        };
        let (mut node, mut value) = match (header, head.kind) {
            (Some(header), _) => (header, self.block(children)),
            (None, LineKind::Key { colon, .. }) => match self.parse(lines.start, colon + 1) {
                Ok(header) => (header, Node::new(self.lose(lines, None).span, NodeKind::Broken)),
                Err(_) => return self.lose(lines, error),
            },
            (None, _) => return self.lose(lines, error),
        };
        if self.document.errors.len() == reported {
            self.document.errors.extend(error);
        }
        node.span = node.span.to(value.span);
        let slot = match &mut node.kind {
            NodeKind::Map(mapping) => {
                // The lost text may have held entries that were indented too far.
                mapping.damaged = matches!(value.kind, NodeKind::Broken);
                mapping.entries.first_mut().map(|entry| &mut entry.value)
            }
            NodeKind::List { items, .. } => items.first_mut(),
            _ => None,
        };
        if let Some(slot) = slot {
            if matches!(value.kind, NodeKind::Broken) {
                value.span.start = value.span.start.max(slot.span.end).min(value.span.end);
            }
            value.anchor = value.anchor.or(slot.anchor.take());
            *slot = value;
        }
        node
    }

    fn lose(&mut self, lines: Range<usize>, error: Option<SyntaxError>) -> Node {
        let start = self.scan.lines[lines.start].at;
        let length = self.text[start..self.end(lines.end)].trim_end().len();
        let span = Span::new(self.file, start..start + length);
        self.document.errors.extend(error);
        self.document.lost.push(span);
        Node::new(span, NodeKind::Broken)
    }

    fn chunk(&self, lines: Range<usize>) -> Result<Node, SyntaxError> {
        match self.scan.lines[lines.clone()].iter().find_map(|line| line.error.clone()) {
            Some(error) => Err(error),
            None => self.parse(lines.start, self.end(lines.end)),
        }
    }

    fn parse(&self, first: usize, end: usize) -> Result<Node, SyntaxError> {
        let line = &self.scan.lines[first];
        let chunk = Chunk { text: self.text, scan: self.scan, range: line.at - line.indent..end, indent: line.indent };
        chunk::parse(&chunk, self.file, self.cache)
    }

    /// Where the text before line `next` ends.
    fn end(&self, next: usize) -> usize {
        self.scan.lines.get(next).map_or(self.scan.end, |line| {
            let start = line.at - line.indent;
            if self.text.as_bytes()[start..line.at].iter().all(|&byte| byte == b' ') { start } else { line.at }
        })
    }

    fn first_line(&self, line: usize) -> Span {
        let start = self.scan.lines[line].at;
        let length = self.text[start..].split(['\n', '\r']).next().unwrap_or_default().trim_end().len();
        Span::new(self.file, start..start + length)
    }
}

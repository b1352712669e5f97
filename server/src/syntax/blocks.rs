//! Cuts a document into declarations, and cuts further around an error, so that a bad line costs one entry.
//!
//! Ranges of `lines` count the scan's logical lines.

use std::mem;
use std::ops::Range;

use super::chunk::{self, Chunk, ChunkCache};
use super::scan::{LineKind, LogicalLine, Scan};
use super::{Cause, Dialect, Document, Entry, Mapping, Node, NodeKind, SyntaxError};
use crate::base::{FileId, Span};

/// Larger entries are cut up, which bounds the work of an edit and stays below tree-sitter's 32,767 rows.
const CHUNK_LINES: usize = 60;

pub(super) fn assemble(
    text: &str,
    mut scan: Scan,
    file: FileId,
    dialect: Dialect,
    cache: Option<&ChunkCache>,
) -> Document {
    let errors = mem::take(&mut scan.errors);
    let comments = mem::take(&mut scan.comments);
    let document = Document { errors, comments, ..Document::default() };
    if scan.lines.is_empty() {
        return document;
    }

    let mut assembler = Assembler { text, scan: &scan, file, dialect, cache, document };
    let root = assembler.block(0..scan.lines.len());
    Document { root: Some(root), ..assembler.document }
}

struct Assembler<'a> {
    text: &'a str,
    scan: &'a Scan,
    file: FileId,
    dialect: Dialect,
    cache: Option<&'a ChunkCache>,
    document: Document,
}

impl Assembler<'_> {
    /// The node that a run of lines makes.
    fn block(&mut self, lines: Range<usize>) -> Node {
        let kind = collection_kind(&self.scan.lines[lines.clone()]);

        if self.scan.lines[lines.start].kind == LineKind::Value {
            match self.parse_lines(lines.clone()) {
                Ok(node) => return node,
                Err(error) if kind.is_none() => return self.lose(lines, Some(error)),
                // A stray line, before the entries of a collection.
                Err(_) => {}
            }
        }
        self.collection(lines, kind.unwrap_or(CollectionKind::Mapping))
    }

    /// Parses a mapping or list entry by entry.
    fn collection(&mut self, lines: Range<usize>, kind: CollectionKind) -> Node {
        let indent = self.scan.lines[lines.start].indent;
        let mut collection = Collection { kind, indent, mapping: Mapping::default(), items: Vec::new() };

        let mut start = lines.start;
        while start < lines.end {
            let end = start + entry_length(&self.scan.lines[start..lines.end], indent);
            let part = match collection.misplacement(&self.scan.lines[start]) {
                Some(cause) => self.lose_misplaced(start..end, cause, &mut collection),
                None => self.entry(start..end),
            };
            if let Err(error) = collection.add(part) {
                self.document.errors.push(error);
            }
            start = end;
        }
        collection.into_node(self.line_span(lines.start))
    }

    /// A mapping or list with the one entry on these lines.
    fn entry(&mut self, lines: Range<usize>) -> Node {
        let opens = matches!(self.scan.lines[lines.start].kind, LineKind::Key { opens: true, .. } | LineKind::Item);
        let has_children = opens && lines.len() > 1;
        if has_children && lines.len() > CHUNK_LINES {
            return self.entry_in_parts(lines, None);
        }

        match self.parse_lines(lines.clone()) {
            Ok(node) => node,
            Err(error) if has_children => self.entry_in_parts(lines, Some(error)),
            Err(error) => self.entry_without_value(lines, error),
        }
    }

    /// Parses an entry's first line apart from the rest. The error of the whole counts only if no part has one.
    fn entry_in_parts(&mut self, lines: Range<usize>, error_of_whole: Option<SyntaxError>) -> Node {
        let children = lines.start + 1..lines.end;
        let head = match self.parse_lines(lines.start..children.start) {
            Ok(head) => head,
            Err(error) => return self.entry_without_value(lines, error),
        };

        let errors_before = self.document.errors.len();
        let value = self.block(children);
        if let Some(error) = error_of_whole
            && self.document.errors.len() == errors_before
        {
            self.document.errors.push(error);
        }
        with_value(head, value)
    }

    /// Gives up on an entry, but keeps its key if that much can be read.
    fn entry_without_value(&mut self, lines: Range<usize>, error: SyntaxError) -> Node {
        let first = lines.start;
        let lost = self.lose(lines, Some(error));

        let LineKind::Key { colon, .. } = self.scan.lines[first].kind else { return lost };
        match self.parse_up_to(first, colon + 1) {
            Ok(head) => with_value(head, lost),
            Err(_) => lost,
        }
    }

    fn lose_misplaced(&mut self, lines: Range<usize>, cause: Cause, collection: &mut Collection) -> Node {
        // Lines that are out of place together are one mistake.
        if collection.mapping.damaged {
            return self.lose(lines, None);
        }
        collection.mapping.damaged = true;

        let error = match self.parse_lines(lines.start..lines.start + 1) {
            Ok(_) => SyntaxError { span: self.line_span(lines.start), cause },
            Err(own_error) => own_error,
        };
        self.lose(lines, Some(error))
    }

    /// Leaves lines out of the tree, and gives the broken node that stands for them.
    fn lose(&mut self, lines: Range<usize>, error: Option<SyntaxError>) -> Node {
        if let Some(error) = error {
            self.document.errors.push(error);
        }

        let start = self.scan.lines[lines.start].at;
        let length = self.text[start..self.end_before(lines.end)].trim_end().len();
        let span = Span::new(self.file, start..start + length);
        self.document.lost.push(span);
        Node::new(span, NodeKind::Broken)
    }

    fn parse_lines(&self, lines: Range<usize>) -> Result<Node, SyntaxError> {
        if let Some(error) = self.scan.lines[lines.clone()].iter().find_map(|line| line.error.as_ref()) {
            return Err(error.clone());
        }
        self.parse_up_to(lines.start, self.end_before(lines.end))
    }

    /// Parses the text from a line to the offset `end`.
    fn parse_up_to(&self, first_line: usize, end: usize) -> Result<Node, SyntaxError> {
        let LogicalLine { at, indent, .. } = self.scan.lines[first_line];
        let chunk = Chunk { text: self.text, scan: self.scan, dialect: self.dialect, range: at - indent..end, indent };
        chunk::parse(&chunk, self.file, self.cache)
    }

    /// Where the text before a line ends.
    fn end_before(&self, line: usize) -> usize {
        let Some(line) = self.scan.lines.get(line) else { return self.scan.end };
        let start = line.at - line.indent;
        let is_first_on_its_line = self.text.as_bytes()[start..line.at].iter().all(|&byte| byte == b' ');
        if is_first_on_its_line { start } else { line.at }
    }

    /// From the start of a logical line to the end of the text's line.
    fn line_span(&self, line: usize) -> Span {
        let start = self.scan.lines[line].at;
        let text = self.text[start..].split(['\n', '\r']).next().unwrap_or_default();
        Span::new(self.file, start..start + text.trim_end().len())
    }
}

/// A block mapping or list that is being put together.
struct Collection {
    kind: CollectionKind,
    indent: usize,
    /// In a list too, `damaged` says that an entry was out of place.
    mapping: Mapping,
    items: Vec<Node>,
}

#[derive(Clone, Copy, PartialEq)]
enum CollectionKind {
    Mapping,
    List,
}

impl Collection {
    /// Why `line` cannot start an entry here.
    fn misplacement(&self, line: &LogicalLine) -> Option<Cause> {
        if line.indent < self.indent {
            return Some(Cause::Indentation);
        }
        match (self.kind, line.kind) {
            (CollectionKind::List, LineKind::Item) => None,
            (CollectionKind::List, _) => Some(Cause::ExpectedItem),
            (CollectionKind::Mapping, LineKind::Item | LineKind::Value) => Some(Cause::ExpectedKey),
            (CollectionKind::Mapping, _) => None,
        }
    }

    /// Takes in the node that one entry was parsed to.
    fn add(&mut self, part: Node) -> Result<(), SyntaxError> {
        match part.kind {
            NodeKind::Map(mapping) => {
                self.mapping.entries.extend(mapping.entries);
                self.mapping.damaged |= mapping.damaged;
            }
            NodeKind::List { items, .. } => self.items.extend(items),
            _ if self.kind == CollectionKind::List => self.items.push(part),
            NodeKind::Broken => self.mapping.damaged = true,
            NodeKind::Scalar(_) | NodeKind::Alias(_) => {
                self.mapping.damaged = true;
                return Err(SyntaxError { span: part.span, cause: Cause::Unreadable });
            }
        }
        Ok(())
    }

    fn into_node(self, first_line: Span) -> Node {
        let last_item = self.items.last().map(|item| item.span);
        let last_entry = self.mapping.entries.last().map(Entry::span);
        let end = last_item.or(last_entry).unwrap_or(first_line).end;

        let kind = match self.kind {
            CollectionKind::Mapping => NodeKind::Map(self.mapping),
            CollectionKind::List => NodeKind::List { items: self.items, flow: false },
        };
        Node::new(Span { end, ..first_line }, kind)
    }
}

/// What the first key or item at the outermost level makes of `lines`. None if they hold only values.
fn collection_kind(lines: &[LogicalLine]) -> Option<CollectionKind> {
    let indent = lines[0].indent;
    let first = lines.iter().find(|line| line.indent <= indent && line.kind != LineKind::Value)?;
    Some(if first.kind == LineKind::Item { CollectionKind::List } else { CollectionKind::Mapping })
}

/// How many of `lines` make the first entry of a collection that is indented by `indent`.
fn entry_length(lines: &[LogicalLine], mut indent: usize) -> usize {
    let [head, next, ..] = lines else { return 1 };
    let opens = matches!(head.kind, LineKind::Key { opens: true, .. });

    // A line that starts too far left keeps the lines that could only be its own.
    if opens && head.indent < indent && next.indent <= indent {
        indent = head.indent;
    }

    let has_unindented_list = opens && next.kind == LineKind::Item && next.indent == indent;
    let is_explicit = matches!(head.kind, LineKind::ExplicitKey | LineKind::ExplicitValue);
    let belongs = |line: &&LogicalLine| match line.kind {
        _ if line.indent != indent => line.indent > indent,
        LineKind::Item => has_unindented_list || is_explicit,
        LineKind::ExplicitValue => is_explicit,
        _ => false,
    };
    1 + lines[1..].iter().take_while(belongs).count()
}

/// Puts `value` in the one entry of `head`, which was parsed without it.
fn with_value(mut head: Node, mut value: Node) -> Node {
    let is_broken = value.is_broken();
    head.span = head.span.to(value.span);

    let placeholder = match &mut head.kind {
        NodeKind::Map(mapping) => {
            // The lost text may have held entries that were indented too far.
            mapping.damaged = is_broken;
            mapping.entries.first_mut().map(|entry| &mut entry.value)
        }
        NodeKind::List { items, .. } => items.first_mut(),
        _ => None,
    };
    let Some(placeholder) = placeholder else { return head };

    if is_broken {
        // The lost text may start with the key, which is no part of the value.
        value.span.start = value.span.start.max(placeholder.span.end).min(value.span.end);
    }
    value.anchor = value.anchor.or(placeholder.anchor.take());
    *placeholder = value;
    head
}

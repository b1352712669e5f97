//! Parses one self-contained piece of a document: libyaml judges it, and tree-sitter gives its tree.

use std::cell::RefCell;
use std::ops::Range;
use std::sync::{Mutex, PoisonError};

use foldhash::HashMap;
use serde::de::IgnoredAny;

use super::scan::Scan;
use super::{Cause, Entry, Mapping, Node, NodeKind, Scalar, SyntaxError, scalar};
use crate::base::{FileId, Span};

pub struct Chunk<'a> {
    pub text: &'a str,
    pub scan: &'a Scan,
    /// Starts at the beginning of a line.
    pub range: Range<usize>,
    /// The columns before the first token, which may hold the dashes of enclosing lists.
    pub indent: usize,
}

type Parsed = Result<Node, SyntaxError>;

/// Remembers parsed chunks, so that an edit costs only the declaration that it touches.
#[derive(Default)]
pub struct ChunkCache(Mutex<Generations>);

/// What was not used while `young` filled up is dropped with `old`.
#[derive(Default)]
struct Generations {
    young: HashMap<Box<str>, Parsed>,
    old: HashMap<Box<str>, Parsed>,
    young_bytes: usize,
}

impl ChunkCache {
    const GENERATION_BYTES: usize = 2 << 20;

    fn get_or_parse(&self, chunk: &Chunk) -> Parsed {
        let text = &chunk.text[chunk.range.clone()];
        // Behind a dash, the text alone does not say where the chunk starts.
        if !text.bytes().take(chunk.indent).all(|byte| byte == b' ') {
            return parse_in_place(chunk);
        }
        let mut cache = self.0.lock().unwrap_or_else(PoisonError::into_inner);
        if let Some(parsed) = cache.young.get(text) {
            return parsed.clone();
        }
        let parsed = cache.old.remove(text).unwrap_or_else(|| parse_in_place(chunk));
        if cache.young_bytes > Self::GENERATION_BYTES {
            (cache.old, cache.young_bytes) = (std::mem::take(&mut cache.young), 0);
        }
        cache.young_bytes += text.len();
        cache.young.insert(text.into(), parsed.clone());
        parsed
    }
}

pub fn parse(chunk: &Chunk, file: FileId, cache: Option<&ChunkCache>) -> Parsed {
    let mut parsed = cache.map_or_else(|| parse_in_place(chunk), |cache| cache.get_or_parse(chunk));
    let by = chunk.range.start as u32;
    match &mut parsed {
        Ok(node) => node.relocate(file, by),
        Err(error) => error.span = Span { file, start: error.span.start + by, end: error.span.end + by },
    }
    parsed
}

thread_local! {
    static PARSER: RefCell<tree_sitter::Parser> = RefCell::new({
        let mut parser = tree_sitter::Parser::new();
        parser.set_language(&tree_sitter_yaml::LANGUAGE.into()).expect("the grammar is built for this tree-sitter");
        parser
    });
}

/// Spans in the result count from the start of the chunk.
fn parse_in_place(chunk: &Chunk) -> Parsed {
    let text = &chunk.text[chunk.range.clone()];
    let mut skeleton = chunk.scan.skeleton[chunk.range.clone()].to_vec();
    skeleton[..chunk.indent].fill(b' ');
    if let Err(error) = serde_yaml::from_slice::<IgnoredAny>(&skeleton) {
        return Err(refusal(text, &skeleton, &error));
    }
    skeleton.iter_mut().filter(|byte| matches!(byte, b'#' | b'\t')).for_each(|byte| *byte = b' ');
    skeleton.truncate(skeleton.trim_ascii_end().len());
    let unreadable = SyntaxError { span: span(chunk.indent..skeleton.len()), cause: Cause::Unreadable };
    skeleton.push(b'\n');
    let tree = PARSER.with_borrow_mut(|parser| parser.parse(&skeleton, None));
    let Some(tree) = tree.filter(|tree| !tree.root_node().has_error()) else { return Err(unreadable) };
    let mut cursor = tree.walk();
    if !(cursor.goto_first_child() && cursor.goto_first_child()) {
        return Err(unreadable);
    }
    Converter { chunk, text, cursor }.node()
}

fn refusal(text: &str, skeleton: &[u8], error: &serde_yaml::Error) -> SyntaxError {
    let last = skeleton.trim_ascii_end().len().saturating_sub(1);
    let start = text.floor_char_boundary(error.location().map_or(0, |location| location.index()).min(last));
    let words = error.to_string();
    let words = words.split(" at line ").next().unwrap_or_default().split(", while ").next().unwrap_or_default();
    let cause = if words.contains("more than one document") { Cause::Indentation } else { Cause::Parser(words.into()) };
    SyntaxError { span: span(start..text.ceil_char_boundary(start + 1)), cause }
}

fn span(range: Range<usize>) -> Span {
    Span::new(FileId::default(), range)
}

fn null(at: usize) -> Node {
    Node::new(span(at..at), NodeKind::Scalar(Scalar::null()))
}

struct Converter<'a> {
    chunk: &'a Chunk<'a>,
    text: &'a str,
    cursor: tree_sitter::TreeCursor<'a>,
}

impl<'a> Converter<'a> {
    fn each_child(
        &mut self,
        mut visit: impl FnMut(&mut Self, tree_sitter::Node<'a>) -> Result<(), SyntaxError>,
    ) -> Result<(), SyntaxError> {
        if self.cursor.goto_first_child() {
            loop {
                visit(self, self.cursor.node())?;
                if !self.cursor.goto_next_sibling() {
                    break;
                }
            }
            self.cursor.goto_parent();
        }
        Ok(())
    }

    fn slice(&self, range: Range<usize>) -> &'a str {
        self.text.get(range).unwrap_or_default()
    }

    /// Converts the `block_node` or `flow_node` under the cursor.
    fn node(&mut self) -> Parsed {
        let mut node = null(self.cursor.node().end_byte().min(self.text.len()));
        let (mut anchor, mut tag) = (None, None);
        self.each_child(|this, child| {
            let range = child.byte_range();
            match child.kind() {
                "anchor" => anchor = Some(Box::new(this.slice(range.start + 1..range.end).into())),
                "tag" => tag = Some(this.slice(range)),
                "block_mapping" => node = this.mapping(false)?,
                "flow_mapping" => node = this.mapping(true)?,
                "block_sequence" => node = this.list(false)?,
                "flow_sequence" => node = this.list(true)?,
                _ => node = this.scalar(range, tag)?,
            }
            Ok(())
        })?;
        Ok(Node { anchor, ..node })
    }

    fn scalar(&self, range: Range<usize>, tag: Option<&str>) -> Parsed {
        let raw = self.slice(range.clone());
        let kind = match raw.as_bytes().first() {
            None => return Err(SyntaxError { span: span(0..0), cause: Cause::Unreadable }),
            Some(b'*') => NodeKind::Alias(raw[1..].into()),
            Some(b'|' | b'>') => {
                let indents = &self.chunk.scan.block_indents;
                let found = indents.binary_search_by_key(&(self.chunk.range.start + range.start), |block| block.0);
                NodeKind::Scalar(scalar::block(&self.text[range.start..], found.map_or(0, |index| indents[index].1)))
            }
            _ => NodeKind::Scalar(scalar::inline(raw, tag, self.chunk.scan.is_json).map_err(|escape| SyntaxError {
                span: span(range.start + escape.start..range.start + escape.end),
                cause: Cause::UnknownEscape,
            })?),
        };
        Ok(Node::new(span(range), kind))
    }

    fn mapping(&mut self, flow: bool) -> Parsed {
        let whole = span(self.cursor.node().byte_range());
        let mut entries = Vec::new();
        self.each_child(|this, child| {
            match child.kind() {
                "block_mapping_pair" | "flow_pair" => entries.push(this.pair()?),
                "flow_node" => entries.push(Entry { key: this.node()?, value: null(child.end_byte()) }),
                _ => {}
            }
            Ok(())
        })?;
        let end = entries.last().filter(|_| !flow).map_or(whole.end, |last| last.span().end);
        Ok(Node::new(Span { end, ..whole }, NodeKind::Map(Mapping { entries, flow, damaged: false })))
    }

    fn pair(&mut self) -> Result<Entry, SyntaxError> {
        let start = self.cursor.node().start_byte();
        let (mut key, mut value) = (null(start), None);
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

    fn list(&mut self, flow: bool) -> Parsed {
        let whole = span(self.cursor.node().byte_range());
        let mut items = Vec::new();
        self.each_child(|this, child| {
            match child.kind() {
                "flow_node" => items.push(this.node()?),
                "flow_pair" => {
                    let entry = this.pair()?;
                    items.push(Node::new(
                        entry.span(),
                        NodeKind::Map(Mapping { entries: vec![entry], flow, damaged: false }),
                    ));
                }
                "block_sequence_item" => {
                    let mut item = null(child.start_byte() + 1);
                    this.each_child(|this, part| {
                        if part.is_named() {
                            item = this.node()?;
                        }
                        Ok(())
                    })?;
                    items.push(item);
                }
                _ => {}
            }
            Ok(())
        })?;
        let end = items.last().filter(|_| !flow).map_or(whole.end, |last| last.span.end);
        Ok(Node::new(Span { end, ..whole }, NodeKind::List { items, flow }))
    }
}

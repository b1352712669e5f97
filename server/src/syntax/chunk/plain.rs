//! Reads a chunk that is only block mappings, block lists and scalars. Most are, and this takes a tenth of the time.
//!
//! It gives up on anything else, and on any error. In tests the parsers check all that it reads.

use std::ops::Range;

use super::leaves::null;
use super::{Chunk, local_span};
use crate::syntax::{Entry, Mapping, Node, NodeKind};

/// Safely below libyaml's limit, which is 1,024.
const LONGEST_KEY: usize = 1000;

pub(super) fn read(chunk: &Chunk, skeleton: &[u8]) -> Option<Node> {
    let mut reader = Reader { chunk, skeleton, at: 0, line_start: 0 };
    reader.skip_blanks();
    let node = reader.collection()?;
    if reader.column().is_none() { Some(node) } else { None }
}

/// Each method starts at a token, and stops at the first token of a later line.
struct Reader<'a> {
    chunk: &'a Chunk<'a>,
    skeleton: &'a [u8],
    at: usize,
    line_start: usize,
}

impl Reader<'_> {
    fn collection(&mut self) -> Option<Node> {
        if self.is_at_item() { self.list() } else { self.mapping() }
    }

    fn mapping(&mut self) -> Option<Node> {
        let column = self.column()?;
        let mut entries = Vec::new();
        while self.column() == Some(column) {
            entries.push(self.entry(column)?);
        }

        let span = entries.first()?.key.span.to(entries.last()?.span());
        Some(Node::new(span, NodeKind::Map(Mapping { entries, flow: false, damaged: false })))
    }

    fn entry(&mut self, column: usize) -> Option<Entry> {
        let written = self.key()?;
        let after_colon = written.end + 1;
        let key = self.chunk.scalar_or_alias(written, None).ok()?;

        self.at = after_colon;
        let value = if !self.skip_blanks() {
            self.last_scalar_of_line()?
        } else if self.column() > Some(column) || (self.column() == Some(column) && self.is_at_item()) {
            self.collection()?
        } else {
            null(after_colon)
        };
        Some(Entry { key, value })
    }

    fn list(&mut self) -> Option<Node> {
        let (start, column) = (self.at, self.column());
        let mut items = Vec::new();
        while self.column() == column && self.is_at_item() {
            self.at += 1;
            if self.skip_blanks() {
                return None;
            }
            items.push(if self.key().is_some() { self.mapping()? } else { self.last_scalar_of_line()? });
        }

        let span = local_span(start..items.last()?.span.end as usize);
        Some(Node::new(span, NodeKind::List { items, flow: false }))
    }

    fn last_scalar_of_line(&mut self) -> Option<Node> {
        let written = self.scalar()?;
        self.at = written.end;
        let is_set_off = self.is_blank(self.at);
        let ends_line = self.skip_blanks();
        if is_set_off && ends_line { self.chunk.scalar_or_alias(written, None).ok() } else { None }
    }

    /// The scalar here, if a colon and a blank follow it.
    fn key(&self) -> Option<Range<usize>> {
        let key = self.scalar().filter(|key| key.len() <= LONGEST_KEY)?;
        if self.skeleton.get(key.end) == Some(&b':') && self.is_blank(key.end + 1) { Some(key) } else { None }
    }

    /// In the skeleton it is a run of `x`, perhaps in quotes.
    fn scalar(&self) -> Option<Range<usize>> {
        let end_of_run = |start: usize| start + self.skeleton[start..].iter().take_while(|&&byte| byte == b'x').count();
        match *self.skeleton.get(self.at)? {
            b'x' => Some(self.at..end_of_run(self.at)),
            quote @ (b'"' | b'\'') => {
                let closer = end_of_run(self.at + 1);
                if self.skeleton.get(closer) == Some(&quote) { Some(self.at..closer + 1) } else { None }
            }
            _ => None,
        }
    }

    fn is_at_item(&self) -> bool {
        self.skeleton[self.at..].starts_with(b"- ")
    }

    fn is_blank(&self, at: usize) -> bool {
        matches!(self.skeleton.get(at), None | Some(b' ' | b'\n'))
    }

    /// Passes over spaces, comments and line breaks, and says whether it has left the line.
    fn skip_blanks(&mut self) -> bool {
        let line_start = self.line_start;
        while let Some(&byte @ (b' ' | b'#' | b'\n')) = self.skeleton.get(self.at) {
            self.at += 1;
            if byte == b'\n' {
                self.line_start = self.at;
            }
        }
        self.line_start != line_start || self.at == self.skeleton.len()
    }

    /// `None` at the end.
    fn column(&self) -> Option<usize> {
        if self.at < self.skeleton.len() { Some(self.at - self.line_start) } else { None }
    }
}

//! Finds where scalars, comments and logical lines lie, by yaml.v3's rules.
//!
//! The result is a *skeleton*: a text of the same length in which every scalar is a run of `x` on one line.
//! The parsers see only that. So their differences from yaml.v3 over escapes, continuation lines and odd
//! characters never arise, and the text can be cut at any logical line.
//!
//! A method of the scanner takes the offset where its piece starts, and returns the offset where it ends.

mod flow;
mod input;
mod structure;
mod tokens;

use std::ops::Range;

use self::input::Input;
use super::{Cause, SyntaxError};
use crate::base::{FileId, Span};

/// How often an unclosed quote or bracket may send the scanner to the end of the file.
const LONG_SEARCHES: usize = 32;

pub fn scan(text: &str, file: FileId) -> Scan {
    let mut scanner = Scanner::new(text, file);
    scanner.document();

    let mut scan = scanner.scan;
    if let Some((at, found)) = first_forbidden(&text[..scan.end]) {
        let span = Span::new(file, at..at + found.len_utf8());
        scan.errors.push(SyntaxError { span, cause: Cause::ControlCharacter(found) });
    }
    scan
}

#[derive(Default)]
pub struct Scan {
    pub skeleton: Vec<u8>,
    pub lines: Vec<LogicalLine>,
    pub comments: Vec<Span>,
    /// In the order of the text.
    block_scalars: Vec<BlockScalar>,
    /// Errors that belong to no line.
    pub errors: Vec<SyntaxError>,
    /// Where the first document ends.
    pub end: usize,
}

/// The start of an entry, item or value in block context. `- a: 1` is two of them.
pub struct LogicalLine {
    pub at: usize,
    pub indent: usize,
    pub kind: LineKind,
    pub error: Option<SyntaxError>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LineKind {
    Key {
        colon: usize,
        /// The value does not start on this line.
        opens: bool,
    },
    Item,
    /// `? key`
    ExplicitKey,
    /// The `: value` that goes with `? key`.
    ExplicitValue,
    Value,
}

struct BlockScalar {
    at: usize,
    indent: usize,
}

impl Scan {
    /// About how many things `text` will be taken apart into: see [`crate::base::limits::FILE_PARTS`].
    pub fn count_parts(&self, text: &str) -> usize {
        let flow_items = memchr::memchr3_iter(b',', b'[', b'{', &self.skeleton[..self.end]).count();

        let mut steps = 0;
        let mut openers = memchr::memmem::find_iter(&text.as_bytes()[..self.end], "${").peekable();
        while let Some(opener) = openers.next() {
            let after_opener = &text.as_bytes()[opener..*openers.peek().unwrap_or(&self.end)];
            let reference = after_opener.iter().take_while(|&&byte| byte != b'}');
            steps += 1 + reference.filter(|byte| matches!(byte, b'.' | b'[')).count();
        }
        self.lines.len() + self.comments.len() + flow_items + steps
    }

    /// How far the content of the block scalar at `at` is indented.
    pub fn block_scalar_indent(&self, at: usize) -> usize {
        let found = self.block_scalars.binary_search_by_key(&at, |scalar| scalar.at);
        found.map_or(0, |index| self.block_scalars[index].indent)
    }
}

/// Where a piece ends, or why it is faulty.
type Scanned = Result<usize, SyntaxError>;

struct Scanner<'a> {
    input: Input<'a>,
    file: FileId,
    scan: Scan,
    /// The columns of the open block collections.
    indents: Vec<usize>,
    long_searches: usize,
    /// How far the skeleton has been changed.
    filled: usize,
    /// The error of the line that is being scanned.
    line_error: Option<SyntaxError>,
}

impl<'a> Scanner<'a> {
    fn new(text: &'a str, file: FileId) -> Self {
        let input = Input::new(text);
        let mut skeleton = text.as_bytes().to_vec();
        for at in memchr::memchr_iter(b'\r', text.as_bytes()) {
            skeleton[at] = input.skeleton_byte(at);
        }

        let scan = Scan { skeleton, end: text.len(), ..Scan::default() };
        Self { input, file, scan, indents: Vec::new(), long_searches: 0, filled: 0, line_error: None }
    }

    /// Overwrites a part of the skeleton.
    fn fill(&mut self, range: Range<usize>, byte: u8) {
        if let Some(bytes) = self.scan.skeleton.get_mut(range.clone()) {
            self.filled = self.filled.max(range.end);
            bytes.fill(byte);
        }
    }

    /// Takes back whatever was filled from `start` on.
    fn unfill_from(&mut self, start: usize) {
        for at in start..self.filled {
            self.scan.skeleton[at] = self.input.skeleton_byte(at);
        }
        self.filled = start;
    }

    /// How far to look for what closes the quote or bracket at `opener`.
    fn search_limit(&self, opener: usize) -> usize {
        if self.long_searches < LONG_SEARCHES { self.input.len() } else { self.input.line_end(opener) }
    }

    fn error(&self, range: Range<usize>, cause: Cause) -> SyntaxError {
        SyntaxError { span: Span::new(self.file, range), cause }
    }

    fn error_at(&self, at: usize, cause: Cause) -> SyntaxError {
        self.error(at..at + 1, cause)
    }
}

fn first_forbidden(text: &str) -> Option<(usize, char)> {
    // Without an early exit this compiles to vector code, and nearly every file passes it.
    let is_plain = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\n' | b'\r' | b'\t'));
    if is_plain {
        return None;
    }
    text.char_indices().find(|&(_, found)| is_forbidden(found))
}

fn is_forbidden(found: char) -> bool {
    match found {
        '\t' | '\n' | '\r' | '\u{85}' => false,
        '\u{fffe}' | '\u{ffff}' => true,
        _ => found.is_control(),
    }
}

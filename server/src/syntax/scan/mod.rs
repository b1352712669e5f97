//! Finds where scalars, comments and logical lines lie, by yaml.v3's rules.
//!
//! The result is a *skeleton*: a text of the same length in which every scalar is a run of `x` on one line.
//! The parsers see only that. So their differences from yaml.v3 over escapes, continuation lines and odd
//! characters never arise, and the text can be cut at any logical line.

use super::{Cause, SyntaxError};
use crate::base::limits::NESTING;
use crate::base::{FileId, Span};

/// How often an unclosed quote or bracket may send the scanner to the end of the file.
const LONG_SEARCHES: usize = 32;

pub struct Scan {
    pub skeleton: Vec<u8>,
    pub lines: Vec<Line>,
    pub comments: Vec<Span>,
    /// Each block scalar's offset and the indentation of its content.
    pub block_indents: Vec<(usize, usize)>,
    /// Errors that belong to no line.
    pub errors: Vec<SyntaxError>,
    /// Where the first document ends.
    pub end: usize,
    pub is_json: bool,
}

/// The start of an entry, item or value in block context. `- a: 1` is two of them.
pub struct Line {
    pub at: usize,
    pub indent: usize,
    pub kind: LineKind,
    pub error: Option<SyntaxError>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum LineKind {
    /// `opens` if the value does not start on this line.
    Key {
        colon: usize,
        opens: bool,
    },
    Item,
    /// `? key` or the `: value` that goes with it.
    Explicit {
        is_value: bool,
    },
    Value,
}

pub fn scan(text: &str, file: FileId) -> Scan {
    let bytes = text.as_bytes();
    let mut skeleton = bytes.to_vec();
    for at in memchr::memchr_iter(b'\r', bytes) {
        skeleton[at] = unscanned(bytes, at);
    }
    let out = Scan {
        skeleton,
        lines: vec![],
        comments: vec![],
        block_indents: vec![],
        errors: vec![],
        end: text.len(),
        is_json: false,
    };
    let mut scanner = Scanner { bytes, file, out, indents: vec![], long_searches: 0, filled: 0, fault: None };
    scanner.document();
    let mut scan = scanner.out;
    if let Some((at, found)) = first_forbidden(&text[..scan.end]) {
        let span = Span::new(file, at..at + found.len_utf8());
        scan.errors.push(SyntaxError { span, cause: Cause::ControlCharacter(found) });
    }
    scan
}

/// The skeleton's byte where no scalar lies. Every line ends in `\n` alone.
fn unscanned(bytes: &[u8], at: usize) -> u8 {
    match bytes[at] {
        b'\r' if bytes.get(at + 1) == Some(&b'\n') => b' ',
        b'\r' => b'\n',
        other => other,
    }
}

fn first_forbidden(text: &str) -> Option<(usize, char)> {
    // Without an early exit this compiles to vector code, and nearly every file passes it.
    let is_plain = text.bytes().fold(true, |all, byte| all & matches!(byte, b' '..=b'~' | b'\n' | b'\r' | b'\t'));
    if is_plain { None } else { text.char_indices().find(|&(_, found)| is_forbidden(found)) }
}

fn is_forbidden(found: char) -> bool {
    (found.is_control() && !matches!(found, '\t' | '\n' | '\r' | '\u{85}')) || matches!(found, '\u{fffe}' | '\u{ffff}')
}

type Scanned = Result<usize, SyntaxError>;

struct Scanner<'a> {
    bytes: &'a [u8],
    file: FileId,
    out: Scan,
    /// The columns of the open block collections.
    indents: Vec<usize>,
    long_searches: usize,
    /// How far the skeleton has been changed.
    filled: usize,
    /// The error of the line that is being scanned.
    fault: Option<SyntaxError>,
}

impl Scanner<'_> {
    fn document(&mut self) {
        let (mut start, mut begun, mut directive) = (0, false, None);
        while start < self.bytes.len() {
            let at = self.skip(start, b" ");
            let content = self.skip(at, b" \t");
            let end = if self.is_break(content) || self.byte(content) == b'#' {
                if self.byte(content) == b'#' && self.follows_comment(start) {
                    self.fill(at..content, b' ');
                }
                self.trailer(content)
            } else if self.is_marker(start) {
                if begun || !self.out.lines.is_empty() || self.byte(start) == b'.' {
                    self.out.end = start;
                    return;
                }
                (begun, directive) = (true, None);
                self.fill(start..start + 3, b' ');
                let content = self.skip(start + 3, b" \t");
                if self.ends_line(content) { self.trailer(content) } else { self.line(start, content) }
            } else if self.byte(start) == b'%' && !begun && self.out.lines.is_empty() {
                let end = self.line_end(start);
                let words = &self.bytes[start..end];
                let error = self.error(start..end, Cause::Directive);
                if words.starts_with(b"%YAML 1.1") || words.starts_with(b"%TAG ") {
                    directive = Some(error);
                } else {
                    self.out.errors.push(error);
                }
                end
            } else {
                self.out.errors.extend(directive.take());
                self.line(start, at)
            };
            start = self.next_line(end);
        }
    }

    /// Scans from the first token of a line, and returns the end of the last line that it took.
    fn line(&mut self, start: usize, mut at: usize) -> usize {
        self.indents.truncate(self.indents.partition_point(|&column| column <= at - start));
        loop {
            let indent = at - start;
            if self.indents.len() >= NESTING && self.indents.last() != Some(&indent) {
                let end = self.line_end(at);
                let is_too_deep = |line: &Line| line.error.as_ref().is_some_and(|error| error.cause == Cause::TooDeep);
                if !self.out.lines.last().is_some_and(is_too_deep) {
                    let error = Some(self.error(at..at + 1, Cause::TooDeep));
                    self.out.lines.push(Line { at, indent, kind: LineKind::Value, error });
                }
                return end;
            }
            let kind = match self.byte(at) {
                b'-' if self.is_blank(at + 1) => LineKind::Item,
                sign @ (b'?' | b':') if self.is_blank(at + 1) => LineKind::Explicit { is_value: sign == b':' },
                _ => {
                    let mut line = Line { at, indent, kind: LineKind::Value, error: None };
                    let comments = self.out.comments.len();
                    let end = self.entry(&mut line).unwrap_or_else(|error| {
                        let end = self.line_end(error.span.start as usize);
                        self.undo_from(end, comments);
                        self.fault = Some(error);
                        end
                    });
                    line.error = self.fault.take();
                    self.out.lines.push(line);
                    return end;
                }
            };
            self.open(indent);
            self.out.lines.push(Line { at, indent, kind, error: None });
            at = self.skip(at + 1, b" \t");
            if self.ends_line(at) {
                return self.trailer(at);
            }
        }
    }

    /// Scans `key: value` or a lone value. What is malformed past that stays in the skeleton for libyaml to word.
    fn entry(&mut self, line: &mut Line) -> Scanned {
        let mut at = line.at;
        loop {
            at = self.properties(at);
            if self.ends_line(at) {
                if let LineKind::Key { opens, .. } = &mut line.kind {
                    *opens = true;
                }
                return Ok(self.trailer(at));
            }
            let start = at;
            let end = match self.byte(at) {
                b'|' | b'>' => return self.block_scalar(at),
                b'"' | b'\'' => self.quoted(at, false)?,
                b'[' | b'{' => self.flow(at)?,
                b'*' => self.alias(at),
                _ if self.cannot_start_plain(at) => return Ok(self.malformed(at)),
                _ => self.block_plain(at),
            };
            at = self.skip(end, b" \t");
            if self.ends_line(at) {
                return Ok(self.trailer(at));
            }
            if self.byte(at) != b':' || !self.is_blank(at + 1) || line.kind != LineKind::Value {
                return Ok(self.malformed(at));
            }
            if self.line_end(start) < end {
                return Err(self.error(start..start + 1, Cause::ExpectedKey));
            }
            line.kind = LineKind::Key { colon: at, opens: false };
            self.open(line.indent);
            at = self.skip(at + 1, b" \t");
        }
    }

    /// Keeps the offending character and blanks the rest of its line.
    fn malformed(&mut self, at: usize) -> usize {
        let end = self.line_end(at);
        if !self.byte(at).is_ascii_graphic() && self.byte(at) != b'\t' {
            self.fill(at..at + 1, b'x');
        }
        self.fill(at + 1..end, b' ');
        end
    }

    /// Skips anchors and tags.
    fn properties(&mut self, mut at: usize) -> usize {
        while matches!(self.byte(at), b'&' | b'!') {
            let is_anchor = self.byte(at) == b'&';
            let mut end = if is_anchor { self.name_end(at + 1) } else { self.word_end(at) };
            // Text that touches an anchor's name would join it in the skeleton, so it becomes what libyaml refuses.
            let next = self.byte(end);
            let is_apart = self.is_blank(end) || b",]}".contains(&next) || (next == b':' && self.is_blank(end + 1));
            let is_touched = is_anchor && !is_apart;
            if is_touched {
                // One character, with its continuation bytes.
                end = self.skip_while(end + 1, |byte| byte & 0xc0 == 0x80);
            }
            self.fill(at + 1..end, if is_touched { b'.' } else { b'x' });
            at = self.skip(end, b" \t");
        }
        at
    }

    fn alias(&mut self, at: usize) -> usize {
        let end = self.name_end(at + 1);
        if end > at + 1 {
            self.fill(at..end, b'x');
        }
        end
    }

    fn cannot_start_plain(&self, at: usize) -> bool {
        let first = self.byte(at);
        b",]}%@`|>\t".contains(&first) || (b"-?:".contains(&first) && self.is_blank(at + 1))
    }

    fn block_plain(&mut self, at: usize) -> usize {
        let mut end = self.plain_run(at, false);
        while self.is_break(self.skip(end, b" \t")) {
            let mut start = self.next_line(self.line_end(end));
            while start < self.bytes.len() && self.is_break(self.skip(start, b" \t")) {
                start = self.next_line(self.line_end(start));
            }
            let indented = self.skip(start, b" ");
            let content = self.skip(indented, b" \t");
            let is_deeper = self.indents.last().is_none_or(|&parent| indented - start > parent);
            if !is_deeper || self.ends_line(content) || self.is_marker(start) {
                break;
            }
            // A line with a key is an error; left as a line of its own, it is the one that gets the blame.
            let run = self.plain_run(content, false);
            if !self.ends_line(self.skip(run, b" \t")) {
                break;
            }
            end = run;
        }
        self.fill(at..end, b'x');
        end
    }

    /// The end of the part of a plain scalar that lies on this line.
    fn plain_run(&self, at: usize, in_flow: bool) -> usize {
        let mut end = at;
        for (index, &byte) in self.bytes.iter().enumerate().skip(at) {
            match byte {
                b'\n' | b'\r' => break,
                b' ' | b'\t' => {}
                b':' if self.is_blank(index + 1) => break,
                b'#' if index > end => break,
                b',' | b'?' | b'[' | b']' | b'{' | b'}' if in_flow => break,
                _ => end = index + 1,
            }
        }
        end
    }

    fn quoted(&mut self, at: usize, in_flow: bool) -> Scanned {
        let quote = self.byte(at);
        let limit = self.search_limit(at);
        let (mut index, mut is_multiline) = (at + 1, false);
        while index < limit {
            match self.byte(index) {
                b'\\' if quote == b'"' && !self.is_break(index + 1) => index += 1,
                b'\'' if quote == b'\'' && self.byte(index + 1) == b'\'' => index += 1,
                b'\n' | b'\r' if self.is_marker(index + 1) => break,
                b'\n' | b'\r' => is_multiline = true,
                byte if byte == quote => {
                    // Text after it shows that this quote opens a later string, and ours was left open.
                    let next = self.skip(index + 1, b" \t");
                    if is_multiline && !self.ends_line(next) && !(in_flow && b",]}:".contains(&self.byte(next))) {
                        break;
                    }
                    self.fill(at + 1..index, b'x');
                    return Ok(index + 1);
                }
                _ => {}
            }
            index += 1;
        }
        self.long_searches += usize::from(index >= self.bytes.len());
        Err(self.error(at..at + 1, Cause::Unclosed(quote as char)))
    }

    /// Scanning goes on after a faulty line, so what was read past it must be as it was.
    fn undo_from(&mut self, resume: usize, comments: usize) {
        for index in resume..std::mem::replace(&mut self.filled, resume) {
            self.out.skeleton[index] = unscanned(self.bytes, index);
        }
        self.out.comments.truncate(comments);
    }

    fn flow(&mut self, opener: usize) -> Scanned {
        let limit = self.search_limit(opener);
        let (mut at, mut depth, mut follows_plain) = (opener, 0, false);
        let mut plain_start = opener;
        while at < limit {
            let start = at;
            let byte = self.byte(start);
            let was_plain = std::mem::take(&mut follows_plain);
            at = match byte {
                b'\n' | b'\r' if self.is_marker(start + 1) => break,
                b' ' | b'\t' | b'\n' | b'\r' => {
                    self.fill(start..start + 1, b' ');
                    follows_plain = was_plain;
                    start + 1
                }
                b'#' => {
                    let end = self.trailer(start);
                    self.fill(start..end, b' ');
                    end
                }
                b'[' | b'{' if self.indents.len() + depth >= NESTING => {
                    return Err(self.error(start..start + 1, Cause::TooDeep));
                }
                b'[' | b'{' => {
                    depth += 1;
                    start + 1
                }
                b']' | b'}' if depth == 1 => return Ok(start + 1),
                b']' | b'}' => {
                    depth -= 1;
                    start + 1
                }
                b'?' if was_plain => {
                    self.fault = self.fault.take().or(Some(self.error(start..start + 1, Cause::QuestionMarkInFlow)));
                    start + 1
                }
                b':' if was_plain && !self.is_blank(start + 1) => {
                    self.flow_plain(plain_start, start, &mut follows_plain)
                }
                b',' | b':' | b'?' => start + 1,
                _ if was_plain => self.flow_plain(plain_start, start, &mut follows_plain),
                b'"' | b'\'' => self.quoted(start, true)?,
                b'&' | b'!' => self.properties(start),
                b'*' => self.alias(start),
                _ if self.cannot_start_plain(start) => start + 1,
                _ => {
                    plain_start = start;
                    self.flow_plain(start, start, &mut follows_plain)
                }
            };
            if follows_plain && !self.is_blank(start) {
                plain_start = at;
            }
        }
        self.long_searches += 1;
        Err(self.error(opener..opener + 1, Cause::Unclosed(self.byte(opener) as char)))
    }

    /// Takes one line of a plain scalar at `at`, joined to what went before from `joined`.
    fn flow_plain(&mut self, joined: usize, at: usize, follows_plain: &mut bool) -> usize {
        let end = self.plain_run(at, true).max(at + 1);
        self.fill(joined..end, b'x');
        *follows_plain = true;
        end
    }

    fn block_scalar(&mut self, at: usize) -> Scanned {
        let header = self.skip(at + 1, b"+-123456789");
        let flags = &self.bytes[at + 1..header];
        let digits = flags.iter().filter(|flag| flag.is_ascii_digit()).count();
        let rest = self.skip(header, b" \t");
        if digits > 1 || flags.len() - digits > 1 || !self.ends_line(rest) {
            return Err(self.error(at..self.line_end(at), Cause::BlockScalarHeader));
        }
        let parent = self.indents.last().copied();
        let least = parent.map_or(1, |parent| parent + 1);
        let stated = flags.iter().find(|flag| flag.is_ascii_digit()).map(|digit| usize::from(digit - b'0'));
        let mut indent = stated.map(|stated| parent.unwrap_or(0) + stated);
        let (mut end, mut widest_blank) = (header, 0);
        let mut last_line = self.trailer(rest);
        let mut start = self.next_line(last_line);
        while start < self.bytes.len() {
            let content = self.skip(start, b" ");
            let line_end = self.line_end(content);
            if indent.is_none() && self.byte(content) == b'\t' {
                return Err(self.error(content..content + 1, Cause::TabInBlockScalar));
            } else if content == line_end {
                widest_blank = widest_blank.max(content - start);
            } else if content - start < *indent.get_or_insert((content - start).max(least).max(widest_blank)) {
                break;
            } else {
                (end, last_line) = (line_end, line_end);
            }
            start = self.next_line(line_end);
        }
        self.out.block_indents.push((at, indent.unwrap_or(least.max(widest_blank))));
        self.fill(at..end, b'x');
        if end - at >= 2 {
            (self.out.skeleton[at], self.out.skeleton[end - 1]) = (b'"', b'"');
        }
        Ok(last_line)
    }

    /// Takes the comment, if any, that ends a line.
    fn trailer(&mut self, at: usize) -> usize {
        let end = self.line_end(at);
        if self.byte(at) == b'#' {
            self.out.comments.push(Span::new(self.file, at..end));
            self.fill(at + 1..end, b' ');
        }
        end
    }

    /// yaml.v3 lets tabs indent a comment that goes on from another.
    fn follows_comment(&self, start: usize) -> bool {
        let between = |comment: &Span| &self.bytes[comment.end as usize..start];
        self.out.comments.last().is_some_and(|comment| between(comment).iter().all(u8::is_ascii_whitespace))
    }

    fn open(&mut self, indent: usize) {
        if self.indents.last().is_none_or(|&last| last < indent) {
            self.indents.push(indent);
        }
    }

    fn search_limit(&self, at: usize) -> usize {
        if self.long_searches < LONG_SEARCHES { self.bytes.len() } else { self.line_end(at) }
    }

    fn error(&self, range: std::ops::Range<usize>, cause: Cause) -> SyntaxError {
        SyntaxError { span: Span::new(self.file, range), cause }
    }

    fn fill(&mut self, range: std::ops::Range<usize>, byte: u8) {
        if let Some(bytes) = self.out.skeleton.get_mut(range.clone()) {
            self.filled = self.filled.max(range.end);
            bytes.fill(byte);
        }
    }

    fn byte(&self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(b'\n')
    }

    fn skip(&self, at: usize, set: &[u8]) -> usize {
        self.skip_while(at, |byte| set.contains(&byte))
    }

    fn skip_while(&self, mut at: usize, keep: impl Fn(u8) -> bool) -> usize {
        while self.bytes.get(at).is_some_and(|&byte| keep(byte)) {
            at += 1;
        }
        at
    }

    fn name_end(&self, at: usize) -> usize {
        self.skip_while(at, |byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_')
    }

    fn word_end(&self, at: usize) -> usize {
        self.skip_while(at, |byte| !byte.is_ascii_whitespace())
    }

    fn is_break(&self, at: usize) -> bool {
        matches!(self.byte(at), b'\n' | b'\r')
    }

    fn is_blank(&self, at: usize) -> bool {
        matches!(self.byte(at), b' ' | b'\t' | b'\n' | b'\r')
    }

    fn ends_line(&self, at: usize) -> bool {
        self.is_break(at) || self.byte(at) == b'#'
    }

    fn is_marker(&self, start: usize) -> bool {
        matches!(self.bytes.get(start..start + 3), Some(b"---" | b"...")) && self.is_blank(start + 3)
    }

    fn line_end(&self, at: usize) -> usize {
        let rest = self.bytes.get(at..).unwrap_or_default();
        memchr::memchr2(b'\n', b'\r', rest).map_or(self.bytes.len(), |length| at + length)
    }

    fn next_line(&self, end: usize) -> usize {
        end + if self.bytes.get(end..end + 2) == Some(b"\r\n") { 2 } else { 1 }
    }
}

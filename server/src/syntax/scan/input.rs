//! The text that is scanned, and what can be asked of it without knowing what went before.

use std::ops::Range;

use crate::syntax::Layout;

/// Past its end, the text reads as line breaks.
#[derive(Clone, Copy)]
pub struct Input<'a> {
    bytes: &'a [u8],
}

impl<'a> Input<'a> {
    pub fn new(text: &'a str) -> Self {
        Self { bytes: text.as_bytes() }
    }

    pub fn len(self) -> usize {
        self.bytes.len()
    }

    pub fn slice(self, range: Range<usize>) -> &'a [u8] {
        &self.bytes[range]
    }

    pub fn byte(self, at: usize) -> u8 {
        self.bytes.get(at).copied().unwrap_or(b'\n')
    }

    /// The skeleton's byte where no scalar lies. Every line ends in `\n` alone.
    pub fn skeleton_byte(self, at: usize) -> u8 {
        match self.bytes[at] {
            b'\r' if self.bytes.get(at + 1) == Some(&b'\n') => b' ',
            b'\r' => b'\n',
            other => other,
        }
    }

    pub fn is_break(self, at: usize) -> bool {
        matches!(self.byte(at), b'\n' | b'\r')
    }

    pub fn is_blank(self, at: usize) -> bool {
        matches!(self.byte(at), b' ' | b'\t' | b'\n' | b'\r')
    }

    /// Whether at most a comment is left of the line.
    pub fn ends_line(self, at: usize) -> bool {
        self.is_break(at) || self.byte(at) == b'#'
    }

    /// Whether a colon is at `at` that parts a key from its value.
    pub fn is_key_colon(self, at: usize) -> bool {
        self.byte(at) == b':' && self.is_blank(at + 1)
    }

    /// Whether the line that begins at `start` begins or ends a document.
    pub fn is_marker(self, start: usize) -> bool {
        matches!(self.bytes.get(start..start + 3), Some(b"---" | b"...")) && self.is_blank(start + 3)
    }

    pub fn can_start_plain(self, at: usize) -> bool {
        match self.byte(at) {
            b',' | b']' | b'}' | b'%' | b'@' | b'`' | b'|' | b'>' | b'\t' => false,
            b'-' | b'?' | b':' => !self.is_blank(at + 1),
            _ => true,
        }
    }

    pub fn skip_spaces(self, at: usize) -> usize {
        self.skip_while(at, |byte| byte == b' ')
    }

    pub fn skip_spaces_and_tabs(self, at: usize) -> usize {
        self.skip_while(at, |byte| byte == b' ' || byte == b'\t')
    }

    pub fn skip_while(self, mut at: usize, is_skipped: impl Fn(u8) -> bool) -> usize {
        while self.bytes.get(at).is_some_and(|&byte| is_skipped(byte)) {
            at += 1;
        }
        at
    }

    pub fn character_end(self, at: usize) -> usize {
        let is_continuation = |byte| byte & 0xc0 == 0x80;
        self.skip_while(at + 1, is_continuation)
    }

    pub fn anchor_name_end(self, at: usize) -> usize {
        self.skip_while(at, |byte| byte.is_ascii_alphanumeric() || byte == b'-' || byte == b'_')
    }

    pub fn word_end(self, at: usize) -> usize {
        self.skip_while(at, |byte| !byte.is_ascii_whitespace())
    }

    /// The end of the part of a plain scalar that lies on this line.
    pub fn plain_end(self, start: usize, layout: Layout) -> usize {
        let mut end = start;
        for (at, &byte) in self.bytes.iter().enumerate().skip(start) {
            match byte {
                b'\n' | b'\r' => break,
                b' ' | b'\t' => {}
                b':' if self.is_blank(at + 1) => break,
                // Only after a blank does it start a comment.
                b'#' if at > end => break,
                b',' | b'?' | b'[' | b']' | b'{' | b'}' if layout == Layout::Flow => break,
                _ => end = at + 1,
            }
        }
        end
    }

    pub fn line_end(self, at: usize) -> usize {
        let rest = self.bytes.get(at..).unwrap_or_default();
        memchr::memchr2(b'\n', b'\r', rest).map_or(self.bytes.len(), |length| at + length)
    }

    /// The start of the line after the one that ends at `end`.
    pub fn next_line(self, end: usize) -> usize {
        if self.bytes.get(end..end + 2) == Some(b"\r\n") { end + 2 } else { end + 1 }
    }

    /// The start of the first line after that of `at` that is not blank.
    pub fn next_filled_line(self, at: usize) -> usize {
        let mut start = self.next_line(self.line_end(at));
        while start < self.len() && self.is_break(self.skip_spaces_and_tabs(start)) {
            start = self.next_line(self.line_end(start));
        }
        start
    }
}

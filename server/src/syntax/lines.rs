//! Byte offsets to lines and columns.

use std::ops::Range;

/// Where each line starts. A line ends at `\n`, `\r\n` or `\r`.
#[derive(Debug)]
pub struct LineIndex {
    starts: Vec<u32>,
    is_ascii: bool,
}

/// A line and a column in characters, both counted from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, serde::Serialize)]
pub struct Position {
    pub line: usize,
    pub column: usize,
}

impl LineIndex {
    pub fn new(text: &str) -> Self {
        let bytes = text.as_bytes();
        let mut starts = vec![0];
        for at in memchr::memchr2_iter(b'\n', b'\r', bytes) {
            if !bytes[at..].starts_with(b"\r\n") {
                starts.push(at as u32 + 1);
            }
        }
        Self { starts, is_ascii: text.is_ascii() }
    }

    /// The line that holds `offset`, counted from 0.
    pub fn line_of(&self, offset: usize) -> usize {
        self.starts.partition_point(|&start| start as usize <= offset) - 1
    }

    /// The bytes of a line without its ending. Past the last line that is the end of the text.
    pub fn line(&self, text: &str, line: usize) -> Range<usize> {
        let start = self.start(text, line);
        let end = self.start(text, line.saturating_add(1));
        start..start + text[start..end].trim_end_matches(['\n', '\r']).len()
    }

    /// Where a line starts. Past the last line that is the end of the text.
    pub fn start(&self, text: &str, line: usize) -> usize {
        self.starts.get(line).map_or(text.len(), |&start| start as usize)
    }

    /// The line of `offset`, and how wide the text before it on that line is by `measure`.
    pub fn locate(&self, text: &str, offset: usize, measure: fn(&str) -> usize) -> (usize, usize) {
        let offset = text.floor_char_boundary(offset);
        let line = self.line_of(offset);
        let before = &text[self.start(text, line)..offset];
        let width = if self.is_ascii { before.len() } else { measure(before) };
        (line, width)
    }

    pub fn position(&self, text: &str, offset: usize) -> Position {
        let (line, column) = self.locate(text, offset, |before| before.chars().count());
        Position { line: line + 1, column: column + 1 }
    }
}

/// How many blanks a line starts with.
pub fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

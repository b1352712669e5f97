//! Byte offsets to lines and columns.

use std::ops::Range;

/// Where each line starts. A line ends at `\n`, `\r\n` or `\r`.
#[derive(Debug)]
pub struct LineIndex {
    starts: Vec<u32>,
    /// How wide the text is before each multiple of [`STRIDE`], so that no long line is measured from its start.
    /// Empty if the text is ASCII.
    widths: Vec<Width>,
}

const STRIDE: usize = 256;

#[derive(Clone, Copy, Debug, Default)]
struct Width {
    characters: usize,
    utf16_units: usize,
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

        let mut widths = Vec::new();
        if !text.is_ascii() {
            let mut width = Width::default();
            widths.push(width);
            for piece in bytes.chunks_exact(STRIDE) {
                width = width.plus(piece);
                widths.push(width);
            }
        }
        Self { starts, widths }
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

    pub fn position(&self, text: &str, offset: usize) -> Position {
        let (line, column) = self.locate(text, offset, |width| width.characters);
        Position { line: line + 1, column: column + 1 }
    }

    /// The line of `offset` and its column in UTF-16 units, both counted from 0.
    pub fn utf16_position(&self, text: &str, offset: usize) -> (usize, usize) {
        self.locate(text, offset, |width| width.utf16_units)
    }

    fn locate(&self, text: &str, offset: usize, unit: fn(Width) -> usize) -> (usize, usize) {
        let offset = text.floor_char_boundary(offset);
        let line = self.line_of(offset);
        let width_before = |end: usize| match self.widths.get(end / STRIDE) {
            Some(known) => unit(known.plus(&text.as_bytes()[end - end % STRIDE..end])),
            None => end,
        };
        (line, width_before(offset) - width_before(self.start(text, line)))
    }
}

impl Width {
    /// Adds the characters that start in a piece of UTF-8. One of four bytes takes two UTF-16 units.
    fn plus(self, piece: &[u8]) -> Self {
        let characters = piece.iter().filter(|byte| !(0x80..0xC0).contains(*byte)).count();
        let pairs = piece.iter().filter(|&&byte| byte >= 0xF0).count();
        Self { characters: self.characters + characters, utf16_units: self.utf16_units + characters + pairs }
    }
}

/// How many blanks a line starts with.
pub fn indent_of(line: &str) -> usize {
    line.len() - line.trim_start_matches(' ').len()
}

//! How an index's table and footer are laid out. Every number is four bytes, the lowest first.

use std::cmp::Ordering;
use std::ops::Range;

const MAGIC: &[u8; 8] = b"pulint\x00\x01";
const NUMBER_BYTES: usize = 4;
const FOOTER_BYTES: usize = 3 * NUMBER_BYTES + MAGIC.len();
pub const ROW_BYTES: usize = 5 * NUMBER_BYTES;

pub type EncodedRow = [u8; ROW_BYTES];

/// Where one member's token and JSON are. Rows are sorted by section, then by [`compare_ignoring_case`].
pub struct Row {
    pub section: usize,
    pub token: Range<usize>,
    pub member: Range<usize>,
}

/// Where the last three parts of an index begin.
pub struct Footer {
    pub table_start: usize,
    pub header_start: usize,
    pub start: usize,
}

impl Row {
    pub fn decode(row: &EncodedRow) -> Self {
        Self { section: number(row, 0), token: number(row, 1)..number(row, 2), member: number(row, 3)..number(row, 4) }
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        write_numbers(&[self.section, self.token.start, self.token.end, self.member.start, self.member.end], out);
    }
}

impl Footer {
    /// The footer of a whole index, if its offsets fit that index.
    pub fn read(index: &[u8]) -> Option<Self> {
        if !index.ends_with(MAGIC) {
            return None;
        }
        let start = index.len().checked_sub(FOOTER_BYTES)?;
        let bytes = &index[start..];
        let footer = Self { start: number(bytes, 0), table_start: number(bytes, 1), header_start: number(bytes, 2) };

        let table_length = footer.header_start.checked_sub(footer.table_start)?;
        if footer.start != start || footer.header_start > start || !table_length.is_multiple_of(ROW_BYTES) {
            return None;
        }
        Some(footer)
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        write_numbers(&[self.start, self.table_start, self.header_start], out);
        out.extend(MAGIC);
    }
}

pub fn compare_ignoring_case(left: &str, right: &str) -> Ordering {
    // Tokens share long beginnings.
    let shared = left.bytes().zip(right.bytes()).take_while(|(left, right)| left == right).count();
    let left = left.as_bytes()[shared..].iter().map(u8::to_ascii_lowercase);
    let right = right.as_bytes()[shared..].iter().map(u8::to_ascii_lowercase);
    left.cmp(right)
}

fn number(bytes: &[u8], position: usize) -> usize {
    u32::from_le_bytes(bytes.as_chunks().0[position]) as usize
}

fn write_numbers(numbers: &[usize], out: &mut Vec<u8>) {
    for &number in numbers {
        out.extend_from_slice(&(number as u32).to_le_bytes());
    }
}

//! How an index's table and footer are laid out. Every number is four bytes, the lowest first.

use std::cmp::Ordering;
use std::ops::Range;

use serde::{Deserialize, Serialize};

const MAGIC: &[u8; 8] = b"pulint\x00\x02";
const NUMBER_BYTES: usize = 4;
pub const FOOTER_BYTES: usize = 4 * NUMBER_BYTES + MAGIC.len();
pub const ROW_BYTES: usize = 6 * NUMBER_BYTES;

pub type EncodedRow = [u8; ROW_BYTES];

/// Some bytes of an index.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub(super) range: Range<usize>,
    pub(super) checksum: usize,
}

/// Where one member's token and JSON are. Rows are sorted by section, then by [`compare_ignoring_case`].
pub struct Row {
    pub section: usize,
    /// Within the directory.
    pub token: Range<usize>,
    pub member: Place,
}

/// Where the directory is: the tokens, the table and the header.
pub struct Footer {
    pub directory: Place,
    /// Within the directory.
    pub header_start: usize,
}

impl Place {
    /// Of bytes that will lie at `start`.
    pub(super) fn of(bytes: &[u8], start: usize) -> Self {
        Self { range: start..start + bytes.len(), checksum: checksum(bytes) }
    }
}

impl Row {
    pub fn decode(row: &EncodedRow) -> Self {
        let member = Place { range: number(row, 3)..number(row, 4), checksum: number(row, 5) };
        Self { section: number(row, 0), token: number(row, 1)..number(row, 2), member }
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        let Place { range, checksum } = &self.member;
        write_numbers(&[self.section, self.token.start, self.token.end, range.start, range.end, *checksum], out);
    }
}

impl Footer {
    /// From the last [`FOOTER_BYTES`] of an index.
    pub fn read(bytes: &[u8]) -> Option<Self> {
        if bytes.len() != FOOTER_BYTES || !bytes.ends_with(MAGIC) {
            return None;
        }
        let directory = Place { range: number(bytes, 0)..number(bytes, 1), checksum: number(bytes, 2) };
        Some(Self { directory, header_start: number(bytes, 3) })
    }

    pub fn write(&self, out: &mut Vec<u8>) {
        let Place { range, checksum } = &self.directory;
        write_numbers(&[range.start, range.end, *checksum, self.header_start], out);
        out.extend(MAGIC);
    }
}

pub fn checksum(bytes: &[u8]) -> usize {
    crc32fast::hash(bytes) as usize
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

//! A sorted list of tokens and places that is searched where it lies.
//!
//! `tokens | rows | the number of rows`

use std::cmp::Ordering;

use super::layout::{NUMBER_BYTES, Place, number, write_numbers};

const ROW_BYTES: usize = 6 * NUMBER_BYTES;

pub struct Table {
    bytes: Vec<u8>,
    rows_start: usize,
}

/// Entries are sorted by section, then by [`compare_ignoring_case`].
pub struct Entry<'a> {
    pub section: usize,
    pub token: &'a str,
    pub place: Place,
}

impl Table {
    pub fn write(entries: &[Entry]) -> Vec<u8> {
        let mut bytes = Vec::new();
        let mut rows = Vec::new();
        for Entry { section, token, place: Place { range, checksum } } in entries {
            let token_start = bytes.len();
            bytes.extend(token.as_bytes());
            write_numbers(&[*section, token_start, bytes.len(), range.start, range.end, *checksum], &mut rows);
        }
        bytes.extend(rows);
        write_numbers(&[entries.len()], &mut bytes);
        bytes
    }

    pub fn read(mut bytes: Vec<u8>) -> Option<Self> {
        let count = bytes.split_off(bytes.len().checked_sub(NUMBER_BYTES)?);
        let rows_start = bytes.len().checked_sub(number(&count, 0).checked_mul(ROW_BYTES)?)?;
        Some(Self { bytes, rows_start })
    }

    pub fn len(&self) -> usize {
        self.rows().len()
    }

    pub fn entry(&self, position: usize) -> Entry<'_> {
        self.decode(&self.rows()[position])
    }

    /// The position where a token is, or would be.
    pub fn position(&self, section: usize, token: &str) -> usize {
        self.rows().partition_point(|row| {
            let entry = self.decode(row);
            entry.section.cmp(&section).then_with(|| compare_ignoring_case(entry.token, token)).is_lt()
        })
    }

    fn rows(&self) -> &[[u8; ROW_BYTES]] {
        self.bytes[self.rows_start..].as_chunks().0
    }

    fn decode(&self, row: &[u8; ROW_BYTES]) -> Entry<'_> {
        let token = self.bytes.get(number(row, 1)..number(row, 2)).unwrap_or_default();
        Entry {
            section: number(row, 0),
            token: std::str::from_utf8(token).unwrap_or_default(),
            place: Place { range: number(row, 3)..number(row, 4), checksum: number(row, 5) },
        }
    }
}

pub fn compare_ignoring_case(left: &str, right: &str) -> Ordering {
    // Tokens share long beginnings.
    let shared = left.bytes().zip(right.bytes()).take_while(|(left, right)| left == right).count();
    let left = left.as_bytes()[shared..].iter().map(u8::to_ascii_lowercase);
    let right = right.as_bytes()[shared..].iter().map(u8::to_ascii_lowercase);
    left.cmp(right)
}

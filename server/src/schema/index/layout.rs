//! How an index's places and footer are written. Every number is four bytes, the lowest first.

use std::ops::Range;

use serde::{Deserialize, Serialize};

const MAGIC: &[u8; 8] = b"pulint\x00\x03";
pub const NUMBER_BYTES: usize = 4;
pub const FOOTER_BYTES: usize = 4 * NUMBER_BYTES + MAGIC.len();

/// Some bytes of an index.
#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
pub struct Place {
    pub(super) range: Range<usize>,
    pub(super) checksum: usize,
}

/// Where the directory is: the table of pages, then the header.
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

pub fn number(bytes: &[u8], position: usize) -> usize {
    u32::from_le_bytes(bytes.as_chunks().0[position]) as usize
}

pub fn write_numbers(numbers: &[usize], out: &mut Vec<u8>) {
    for &number in numbers {
        out.extend_from_slice(&(number as u32).to_le_bytes());
    }
}

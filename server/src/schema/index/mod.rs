//! The cache format: a schema's own bytes, then a sorted table that is searched in place.
//!
//! `source | its JSON, if it is YAML | tokens | table | header as JSON | three offsets | MAGIC`

mod build;
mod error;
mod layout;
mod unpack;

use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;
use std::time::UNIX_EPOCH;

pub use error::IndexError;
use layout::{EncodedRow, Footer, Row, compare_ignoring_case};
use serde::{Deserialize, Serialize};
pub use unpack::is_gzip;

use crate::base::{limits, locked};

pub struct Index {
    bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
    /// The file behind a map. Members are read from it, since touching one would map far more around it.
    file: Option<Mutex<File>>,
    table: Range<usize>,
    pub header: Header,
}

#[derive(Default, Serialize, Deserialize)]
pub struct Header {
    pub name: String,
    pub version: Option<String>,
    pub download_url: Option<String>,
    pub is_bridged: bool,
    pub is_parameterized: bool,
    /// Of the unpacked source.
    pub sha256: String,
    /// Of the file that the index was made from.
    pub stamp: Option<Stamp>,
    pub is_yaml: bool,
    source_length: usize,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    Resources,
    Functions,
    Types,
    Provider,
    Config,
}

/// A file's size and time, which tell whether it has changed.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Stamp {
    // Release 1 stored the two as a list, in this order.
    size: u64,
    modified_nanos: u128,
}

impl Index {
    /// Indexes a schema in JSON or YAML, packed with gzip or not.
    pub fn build(source: Vec<u8>, stamp: Option<Stamp>) -> Result<Self, IndexError> {
        let bytes = build::index_bytes(source, stamp)?;
        Self::from_bytes(Box::new(bytes)).ok_or(IndexError::NotIndexed)
    }

    /// Indexes the schema in a file.
    pub fn build_from_file(path: &Path, stamp: Option<Stamp>) -> Result<Self, IndexError> {
        let metadata = path.metadata()?;
        if !metadata.is_file() {
            return Err(IndexError::NotAFile);
        }
        if metadata.len() > limits::SCHEMA_BYTES as u64 {
            return Err(IndexError::FileTooLarge);
        }
        Self::build(std::fs::read(path)?, stamp)
    }

    /// Maps an index that pulint wrote; `None` if it is missing, damaged or of another format.
    pub fn open(path: &Path) -> Option<Self> {
        let file = File::open(path).ok()?;
        // SAFETY: an index is never changed in place, only replaced by a rename.
        #[allow(unsafe_code)]
        let map = unsafe { memmap2::Mmap::map(&file) }.ok()?;

        let Some(index) = Self::from_bytes(Box::new(map)) else {
            tracing::info!(path = %path.display(), "an index is damaged or of another format");
            return None;
        };
        Some(Self { file: Some(Mutex::new(file)), ..index })
    }

    fn from_bytes(bytes: Box<dyn AsRef<[u8]> + Send + Sync>) -> Option<Self> {
        let content = (*bytes).as_ref();
        let footer = Footer::read(content)?;
        let header = serde_json::from_slice(&content[footer.header_start..footer.start]).ok()?;
        Some(Self { bytes, file: None, table: footer.table_start..footer.header_start, header })
    }

    pub fn bytes(&self) -> &[u8] {
        (*self.bytes).as_ref()
    }

    /// The schema as it was published.
    pub fn source(&self) -> &[u8] {
        self.slice(0..self.header.source_length)
    }

    /// A section's tokens, in order without regard to case.
    pub fn tokens(&self, section: Section) -> impl Iterator<Item = &str> + Clone {
        self.rows_from(section, "").map(|row| self.token(&row))
    }

    /// The member with this token, else with one that differs only in case: its true token and its place.
    pub fn find(&self, section: Section, wanted: &str) -> Option<(&str, Range<usize>)> {
        let mut alike = self.rows_from(section, wanted).take_while(|row| self.token(row).eq_ignore_ascii_case(wanted));
        let exact = alike.clone().find(|row| self.token(row) == wanted);
        let row = exact.or_else(|| alike.next())?;
        Some((self.token(&row), row.member))
    }

    /// The JSON at a place that [`Self::find`] gave.
    pub fn read(&self, place: Range<usize>) -> Vec<u8> {
        let mapped = self.slice(place.clone());
        if let Some(file) = &self.file
            && let Ok(json) = read_at(&mut locked(file), place.start, mapped.len())
        {
            return json;
        }
        mapped.to_vec()
    }

    /// The rows of a section, from where `token` is or would be.
    fn rows_from(&self, section: Section, token: &str) -> impl Iterator<Item = Row> + Clone + use<'_> {
        let section = section as usize;
        let rows: &[EncodedRow] = self.bytes()[self.table.clone()].as_chunks().0;

        let first = rows.partition_point(|row| {
            let row = Row::decode(row);
            row.section.cmp(&section).then_with(|| compare_ignoring_case(self.token(&row), token)).is_lt()
        });
        rows[first..].iter().map(Row::decode).take_while(move |row| row.section == section)
    }

    fn token(&self, row: &Row) -> &str {
        std::str::from_utf8(self.slice(row.token.clone())).unwrap_or_default()
    }

    /// Empty if a damaged table points outside the index.
    fn slice(&self, place: Range<usize>) -> &[u8] {
        self.bytes().get(place).unwrap_or_default()
    }
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Some(Self { size: metadata.len(), modified_nanos: modified.as_nanos() })
    }
}

fn read_at(file: &mut File, start: usize, length: usize) -> io::Result<Vec<u8>> {
    let mut bytes = vec![0; length];
    file.seek(io::SeekFrom::Start(start as u64))?;
    file.read_exact(&mut bytes)?;
    Ok(bytes)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn reads_the_stamps_of_release_1() {
        let stamp: Stamp = serde_json::from_str("[12,1700000000000000000]").unwrap();
        assert_eq!(stamp, Stamp { size: 12, modified_nanos: 1_700_000_000_000_000_000 });
    }
}

//! The cache format: a schema's own bytes, then a sorted table that is searched in place.
//!
//! `source | its JSON, if it is YAML | tokens | table | header as JSON | footer`
//!
//! The tokens, table and header are the directory, which is read at once. A member is read when it is asked for.

mod body;
mod build;
mod error;
mod hashes;
mod layout;
mod unpack;

use std::borrow::Cow;
use std::fs::File;
use std::ops::Range;
use std::path::Path;
use std::sync::{LazyLock, Mutex};
use std::time::UNIX_EPOCH;

use body::Body;
pub use error::IndexError;
pub use layout::Place;
use layout::{EncodedRow, FOOTER_BYTES, Footer, Row, compare_ignoring_case};
use serde::{Deserialize, Serialize};
pub use unpack::is_gzip;

use crate::base::limits;

pub struct Index {
    body: Body,
    directory: Vec<u8>,
    /// Made only when the body turns out to be damaged.
    replacement: Option<LazyLock<Option<Box<Index>>, Repair>>,
    pub header: Header,
}

type Repair = Box<dyn FnOnce() -> Option<Box<Index>> + Send>;

#[derive(Default, Serialize, Deserialize)]
pub struct Header {
    pub name: String,
    pub version: Option<String>,
    pub download_url: Option<String>,
    pub is_bridged: bool,
    pub is_parameterized: bool,
    /// What makes its base plugin serve a parameterized package, in base64.
    pub parameter: Option<String>,
    /// Whether the schema says anywhere which changes replace a resource.
    pub marks_replacements: bool,
    /// Of the unpacked source, with its lines ending in LF.
    pub sha256: String,
    /// Of the file that the index was made from.
    pub stamp: Option<Stamp>,
    pub is_yaml: bool,
    source: Place,
    /// Within the directory.
    table: Range<usize>,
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
    size: u64,
    modified_nanos: u128,
}

impl Index {
    /// Indexes a schema in JSON or YAML, packed with gzip or not.
    pub fn build(source: Vec<u8>, stamp: Option<Stamp>) -> Result<Self, IndexError> {
        let bytes = build::index_bytes(source, stamp)?;
        Self::from_body(Body::Memory(bytes)).ok_or(IndexError::NotIndexed)
    }

    /// Indexes what a server or a plugin gave, which could be an error that happens to have a `name`.
    pub fn build_published(source: Vec<u8>) -> Result<Self, IndexError> {
        let index = Self::build(source, None)?;
        if index.rows().is_empty() { Err(IndexError::NoMembers) } else { Ok(index) }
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

    /// Opens an index that pulint wrote. If a member proves damaged, `repair` is asked once for the index anew.
    pub fn open(path: &Path, repair: impl FnOnce() -> Option<Self> + Send + 'static) -> Result<Self, IndexError> {
        let file = File::open(path)?;
        let length = file.metadata()?.len() as usize;
        let index = Self::from_body(Body::File { file: Mutex::new(file), length }).ok_or(IndexError::Damaged)?;

        let repair: Repair = Box::new(|| repair().map(Box::new));
        Ok(Self { replacement: Some(LazyLock::new(repair)), ..index })
    }

    fn from_body(body: Body) -> Option<Self> {
        let footer = Footer::read(&body.read_unchecked(body.len().checked_sub(FOOTER_BYTES)?..body.len())?)?;
        let directory = body.read(&footer.directory)?.into_owned();
        let header = serde_json::from_slice(directory.get(footer.header_start..)?).ok()?;
        Some(Self { body, directory, replacement: None, header })
    }

    /// What to write to a file; `None` if it came from one.
    pub fn bytes(&self) -> Option<&[u8]> {
        if let Body::Memory(bytes) = &self.body { Some(bytes) } else { None }
    }

    /// The schema as it was published.
    pub fn source(&self) -> Result<Cow<'_, [u8]>, IndexError> {
        self.read(&self.header.source)
    }

    /// A section's tokens, in order without regard to case.
    pub fn tokens(&self, section: Section) -> impl Iterator<Item = &str> + Clone {
        self.rows_from(section, "").map(|row| self.token(&row))
    }

    /// The member with this token, else with one that differs only in case: its true token and its place.
    pub fn find(&self, section: Section, wanted: &str) -> Option<(&str, Place)> {
        let mut alike = self.rows_from(section, wanted).take_while(|row| self.token(row).eq_ignore_ascii_case(wanted));
        let exact = alike.clone().find(|row| self.token(row) == wanted);
        let row = exact.or_else(|| alike.next())?;
        Some((self.token(&row), row.member))
    }

    /// The JSON at a place that [`Self::find`] gave.
    pub fn read(&self, place: &Place) -> Result<Cow<'_, [u8]>, IndexError> {
        if let Some(bytes) = self.body.read(place) {
            return Ok(bytes);
        }

        // Only the same source puts the same members in the same places.
        let replacement = self.replacement.as_ref().and_then(|replacement| replacement.as_deref());
        match replacement {
            Some(other) if other.header.source == self.header.source => other.read(place),
            _ => Err(IndexError::Damaged),
        }
    }

    /// The rows of a section, from where `token` is or would be.
    fn rows_from(&self, section: Section, token: &str) -> impl Iterator<Item = Row> + Clone + use<'_> {
        let section = section as usize;
        let rows = self.rows();

        let first = rows.partition_point(|row| {
            let row = Row::decode(row);
            row.section.cmp(&section).then_with(|| compare_ignoring_case(self.token(&row), token)).is_lt()
        });
        rows[first..].iter().map(Row::decode).take_while(move |row| row.section == section)
    }

    fn rows(&self) -> &[EncodedRow] {
        self.in_directory(self.header.table.clone()).as_chunks().0
    }

    fn token(&self, row: &Row) -> &str {
        std::str::from_utf8(self.in_directory(row.token.clone())).unwrap_or_default()
    }

    fn in_directory(&self, range: Range<usize>) -> &[u8] {
        self.directory.get(range).unwrap_or_default()
    }
}

impl Stamp {
    pub fn of(path: &Path) -> Option<Self> {
        let metadata = path.metadata().ok()?;
        let modified = metadata.modified().ok()?.duration_since(UNIX_EPOCH).unwrap_or_default();
        Some(Self { size: metadata.len(), modified_nanos: modified.as_nanos() })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_flipped_bit_is_trusted() {
        let source = br#"{"name":"a","resources":{"a:b:C":{"description":"c"},"a:b:D":{}}}"#;
        let sound = Index::build(source.to_vec(), None).unwrap();
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("index");

        for byte in 0..sound.bytes().unwrap().len() {
            let mut bytes = sound.bytes().unwrap().to_vec();
            bytes[byte] ^= 1 << (byte % 8);
            std::fs::write(&path, bytes).unwrap();

            let Ok(damaged) = Index::open(&path, || None) else { continue };
            assert!(damaged.source().is_err(), "byte {byte}");
            assert!(damaged.content_sha256().ok().is_none_or(|hash| hash == sound.content_sha256().unwrap()));

            let repaired = Index::open(&path, || Index::build(source.to_vec(), None).ok()).unwrap();
            assert_eq!(repaired.content_sha256().unwrap(), sound.content_sha256().unwrap());
        }
    }
}

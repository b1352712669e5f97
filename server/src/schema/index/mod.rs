//! The cache format: a schema's own bytes, then sorted tables that are searched in place.
//!
//! `source | its JSON, if it is YAML | pages | table of pages | header as JSON | footer`
//!
//! A page is a table of members. The table of pages has the last token of each; with the header it is the directory,
//! which is read at once. A page or a member is read when it is asked for.

mod body;
mod build;
mod error;
mod hashes;
mod layout;
mod table;
mod unpack;

use std::borrow::Cow;
use std::fs::File;
use std::path::Path;
use std::sync::{LazyLock, Mutex, OnceLock};
use std::time::UNIX_EPOCH;

use body::Body;
pub use error::IndexError;
pub use layout::Place;
use layout::{FOOTER_BYTES, Footer};
use serde::{Deserialize, Serialize};
use table::{Entry, Table};
pub use unpack::is_gzip;

use crate::base::limits;

pub struct Index {
    body: Body,
    directory: Table,
    /// `None` inside for one that is damaged.
    pages: Vec<OnceLock<Option<Table>>>,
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
        if index.pages.is_empty() { Err(IndexError::NoMembers) } else { Ok(index) }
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

    /// Opens an index that pulint wrote. If a part of it proves damaged, `repair` is asked once for the index anew.
    pub fn open(path: &Path, repair: impl FnOnce() -> Option<Self> + Send + 'static) -> Result<Self, IndexError> {
        let file = File::open(path)?;
        let length = file.metadata()?.len() as usize;
        let index = Self::from_body(Body::File { file: Mutex::new(file), length }).ok_or(IndexError::Damaged)?;

        let repair: Repair = Box::new(|| repair().map(Box::new));
        Ok(Self { replacement: Some(LazyLock::new(repair)), ..index })
    }

    fn from_body(body: Body) -> Option<Self> {
        let footer = Footer::read(&body.read_unchecked(body.len().checked_sub(FOOTER_BYTES)?..body.len())?)?;
        let mut directory = body.read(&footer.directory)?.into_owned();
        let header = serde_json::from_slice(directory.get(footer.header_start..)?).ok()?;
        directory.truncate(footer.header_start);

        let directory = Table::read(directory)?;
        let pages = (0..directory.len()).map(|_| OnceLock::new()).collect();
        Some(Self { body, directory, pages, replacement: None, header })
    }

    /// What to write to a file; `None` if it came from one.
    pub fn bytes(&self) -> Option<&[u8]> {
        if let Body::Memory(bytes) = &self.body { Some(bytes) } else { None }
    }

    /// The schema as it was published.
    pub fn source(&self) -> Result<Cow<'_, [u8]>, IndexError> {
        self.read(&self.header.source)
    }

    /// A section's tokens, in order without regard to case. Those of a damaged page are left out.
    pub fn tokens(&self, section: Section) -> impl Iterator<Item = &str> + Clone {
        let section = section as usize;
        let entries = self.entries_from(section, "").filter_map(Result::ok);
        entries.take_while(move |entry| entry.section == section).map(|entry| entry.token)
    }

    /// Whether [`Self::tokens`] may leave some out. It reads every page.
    pub fn has_damaged_page(&self) -> bool {
        (0..self.pages.len()).any(|number| self.page(number).is_none())
    }

    /// The member with this token, else with one that differs only in case: its true token and its place.
    pub fn find(&self, section: Section, wanted: &str) -> Result<Option<(&str, Place)>, IndexError> {
        let section = section as usize;
        let mut first_alike = None;
        for entry in self.entries_from(section, wanted) {
            let Entry { section: own_section, token, place } = entry?;
            if own_section != section || !token.eq_ignore_ascii_case(wanted) {
                break;
            }
            if token == wanted {
                return Ok(Some((token, place)));
            }
            first_alike.get_or_insert((token, place));
        }
        Ok(first_alike)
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

    /// The entries from where a token is or would be. A damaged page gives one error in place of its own.
    fn entries_from(
        &self,
        section: usize,
        token: &str,
    ) -> impl Iterator<Item = Result<Entry<'_>, IndexError>> + Clone + use<'_> {
        let first_page = self.directory.position(section, token);
        let skipped = self.page(first_page).map_or(0, |page| page.position(section, token));

        (first_page..self.pages.len()).flat_map(move |number| {
            let page = self.page(number);
            let start = if number == first_page { skipped } else { 0 };
            let end = page.map_or(1, Table::len);
            (start..end).map(move |position| Ok(page.ok_or(IndexError::Damaged)?.entry(position)))
        })
    }

    fn page(&self, number: usize) -> Option<&Table> {
        let read = || Table::read(self.read(&self.directory.entry(number).place).ok()?.into_owned());
        self.pages.get(number)?.get_or_init(read).as_ref()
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
    fn every_token_is_found_wherever_the_pages_end() {
        // Three spellings of each, so that some pages end among them.
        let tokens: Vec<String> =
            (0..200).flat_map(|n| ["AA", "Aa", "aa"].map(|end| format!("a:b:{n:03}{end}"))).collect();
        let members: serde_json::Value = tokens.iter().map(|token| (token, serde_json::json!({}))).collect();
        let source = serde_json::json!({"name": "a", "resources": members, "types": {"a:b:T": {}}});
        let index = Index::build(source.to_string().into_bytes(), None).unwrap();
        let find = |section, token: &str| index.find(section, token).unwrap().map(|(found, _)| found);

        assert_eq!(index.tokens(Section::Resources).collect::<Vec<_>>(), tokens);
        for token in &tokens {
            assert_eq!(find(Section::Resources, token), Some(&**token));
            assert_eq!(find(Section::Resources, &format!("{token}x")), None);
            assert_eq!(find(Section::Types, token), None);
        }
        assert_eq!(find(Section::Resources, "a:b:021aA"), Some("a:b:021AA"));
        assert_eq!(find(Section::Config, ""), None);
    }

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
            let found = damaged.find(Section::Resources, "a:b:C");
            assert!(!matches!(found, Ok(None)), "byte {byte}");
            assert!(found.is_err() || damaged.source().is_err(), "byte {byte}");
            assert!(damaged.content_sha256().ok().is_none_or(|hash| hash == sound.content_sha256().unwrap()));

            let repaired = Index::open(&path, || Index::build(source.to_vec(), None).ok()).unwrap();
            assert_eq!(repaired.content_sha256().unwrap(), sound.content_sha256().unwrap());
        }
    }
}

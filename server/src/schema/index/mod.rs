//! The cache format: a schema's own bytes, then a sorted table that is searched in place.
//!
//! `source | its JSON, if it is YAML | tokens | table | header as JSON | three offsets | MAGIC`

use std::cmp::Ordering;
use std::fs::File;
use std::io::{self, Read, Seek};
use std::ops::Range;
use std::path::Path;
use std::sync::Mutex;

use foldhash::HashMap;
use serde::{Deserialize, Serialize};
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use crate::base::limits;

const MAGIC: &[u8; 8] = b"pulint\x00\x01";
const FOOTER: usize = 3 * 4 + MAGIC.len();
/// A row is five numbers: the section, then the start and end of the token and of the member.
const ROW: usize = 5 * 4;
/// YAML is parsed whole, at many times its size in memory.
const YAML_BYTES: usize = limits::SCHEMA_BYTES / 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Section {
    Resources,
    Functions,
    Types,
    Provider,
    Config,
}

/// The size and time of the file that an index was made from.
pub type Stamp = (u64, u128);

#[derive(Default, Serialize, Deserialize)]
pub struct Header {
    pub name: String,
    pub version: Option<String>,
    pub download_url: Option<String>,
    pub is_bridged: bool,
    pub is_parameterized: bool,
    /// Of the unpacked source.
    pub sha256: String,
    pub stamp: Option<Stamp>,
    pub is_yaml: bool,
    source_length: usize,
}

pub struct Index {
    bytes: Box<dyn AsRef<[u8]> + Send + Sync>,
    /// The file behind a map. Members are read from it, since touching one would map far more around it.
    file: Option<Mutex<File>>,
    table: Range<usize>,
    pub header: Header,
}

type Members<'a> = Option<HashMap<Token<'a>, &'a RawValue>>;

#[derive(PartialEq, Eq, Hash, Deserialize)]
struct Token<'a>(#[serde(borrow)] std::borrow::Cow<'a, str>);

#[derive(Deserialize)]
#[serde(expecting = "a package schema")]
struct Outline<'a> {
    name: String,
    version: Option<String>,
    description: Option<String>,
    attribution: Option<String>,
    #[serde(rename = "pluginDownloadURL")]
    download_url: Option<String>,
    #[serde(borrow)]
    parameterization: Option<&'a RawValue>,
    #[serde(borrow)]
    resources: Members<'a>,
    #[serde(borrow)]
    functions: Members<'a>,
    #[serde(borrow)]
    types: Members<'a>,
    #[serde(borrow)]
    provider: Option<&'a RawValue>,
    #[serde(borrow)]
    config: Option<&'a RawValue>,
}

impl Index {
    /// Indexes a schema in JSON or YAML, packed with gzip or not. The error says what is wrong with it.
    pub fn build(source: Vec<u8>, stamp: Option<Stamp>) -> Result<Self, String> {
        let mut bytes = unpack(source)?;
        let source_length = bytes.len();
        let mark = if bytes.starts_with("\u{feff}".as_bytes()) { 3 } else { 0 };
        let is_yaml = match bytes[mark..].trim_ascii_start().first() {
            Some(b'{') => false,
            Some(b'<') => return Err("it is a web page, not a schema".into()),
            Some(_) => true,
            None => return Err("it is empty".into()),
        };
        if is_yaml {
            bytes.extend(yaml_to_json(&bytes[mark..])?);
        }
        let json = &bytes[if is_yaml { source_length } else { mark }..];
        let (outline, digest) = std::thread::scope(|scope| {
            let digest = scope.spawn(|| Sha256::digest(&bytes[..source_length]));
            (serde_json::from_slice::<Outline>(json), digest.join())
        });
        let outline = outline.map_err(|error| format!("it is not a package schema: {error}"))?;
        let words =
            [&outline.description, &outline.attribution].map(|text| text.as_deref().unwrap_or_default().to_lowercase());
        let header = Header {
            name: outline.name.clone(),
            version: outline.version.clone(),
            download_url: outline.download_url.clone(),
            is_bridged: words[1].contains("terraform")
                || ["bridged from", "terraform provider"].iter().any(|sign| words[0].contains(sign)),
            is_parameterized: outline.parameterization.is_some(),
            sha256: crate::base::hex(&digest.map_err(|_| "it could not be hashed")?),
            stamp,
            is_yaml,
            source_length,
        };
        let tail = tail(&outline, &header, &bytes);
        bytes.reserve_exact(tail.len());
        bytes.extend(tail);
        Self::over(Box::new(bytes)).ok_or_else(|| "it could not be indexed".into())
    }

    pub fn from_file(path: &Path, stamp: Option<Stamp>) -> Result<Self, String> {
        let found = path.metadata().map_err(|error| error.to_string())?;
        if !found.is_file() {
            return Err("it is not a regular file".into());
        } else if found.len() > limits::SCHEMA_BYTES as u64 {
            return Err(format!("it is larger than the limit of {}", limits::describe(limits::SCHEMA_BYTES)));
        }
        Self::build(std::fs::read(path).map_err(|error| error.to_string())?, stamp)
    }

    /// Maps an index that pulint wrote; `None` if it is missing, damaged or of another format.
    pub fn open(path: &Path) -> Option<Self> {
        let file = File::open(path).ok()?;
        // SAFETY: an index is never changed in place, only replaced by a rename.
        #[allow(unsafe_code)]
        let map = unsafe { memmap2::Mmap::map(&file) }.ok()?;
        Some(Self { file: Some(Mutex::new(file)), ..Self::over(Box::new(map))? })
    }

    fn over(owner: Box<dyn AsRef<[u8]> + Send + Sync>) -> Option<Self> {
        let bytes = (*owner).as_ref();
        let footer = bytes.len().checked_sub(FOOTER).filter(|_| bytes.ends_with(MAGIC))?;
        let [length, table, header] = [0, 1, 2].map(|place| number(&bytes[footer..], place));
        bytes.get(table..header).filter(|rows| rows.len().is_multiple_of(ROW) && length == footer)?;
        let parsed = serde_json::from_slice(bytes.get(header..footer)?).ok()?;
        Some(Self { bytes: owner, file: None, table: table..header, header: parsed })
    }

    pub fn bytes(&self) -> &[u8] {
        (*self.bytes).as_ref()
    }

    /// The schema as it was published.
    pub fn source(&self) -> &[u8] {
        self.slice(0, self.header.source_length)
    }

    /// A section's tokens, in order without regard to case.
    pub fn tokens(&self, section: Section) -> impl Iterator<Item = &str> + Clone {
        self.rows_from(section, "").map(|row| self.token(row))
    }

    /// The member with this token, else with one that differs only in case: its true token and its place.
    pub fn find(&self, section: Section, token: &str) -> Option<(&str, Range<usize>)> {
        let mut alike = self.rows_from(section, token).take_while(|row| self.token(row).eq_ignore_ascii_case(token));
        let row = alike.clone().find(|row| self.token(row) == token).or_else(|| alike.next())?;
        Some((self.token(row), number(row, 3)..number(row, 4)))
    }

    /// The JSON at a place that [`Self::find`] gave.
    pub fn read(&self, place: Range<usize>) -> Vec<u8> {
        let mapped = self.slice(place.start, place.end);
        let from_file = |file: &Mutex<File>| {
            let (mut file, mut json) = (crate::base::locked(file), vec![0; mapped.len()]);
            file.seek(io::SeekFrom::Start(place.start as u64))
                .and_then(|_| file.read_exact(&mut json))
                .map(|()| json)
                .ok()
        };
        self.file.as_ref().and_then(from_file).unwrap_or_else(|| mapped.to_vec())
    }

    fn rows_from(&self, section: Section, token: &str) -> impl Iterator<Item = &[u8; ROW]> + Clone + use<'_> {
        let rows = self.bytes()[self.table.clone()].as_chunks::<ROW>().0;
        let is_before = |row: &[u8; ROW]| {
            number(row, 0).cmp(&(section as usize)).then_with(|| fold_order(self.token(row), token)).is_lt()
        };
        rows[rows.partition_point(is_before)..].iter().take_while(move |row| number(*row, 0) == section as usize)
    }

    fn token(&self, row: &[u8; ROW]) -> &str {
        std::str::from_utf8(self.slice(number(row, 1), number(row, 2))).unwrap_or_default()
    }

    fn slice(&self, start: usize, end: usize) -> &[u8] {
        self.bytes().get(start..end).unwrap_or_default()
    }
}

fn number(bytes: &[u8], place: usize) -> usize {
    u32::from_le_bytes(bytes.as_chunks().0[place]) as usize
}

fn fold_order(left: &str, right: &str) -> Ordering {
    // Tokens share long beginnings.
    let same = left.bytes().zip(right.bytes()).take_while(|(left, right)| left == right).count();
    left.as_bytes()[same..]
        .iter()
        .map(u8::to_ascii_lowercase)
        .cmp(right.as_bytes()[same..].iter().map(u8::to_ascii_lowercase))
}

/// Everything that follows the schema's own bytes.
fn tail(outline: &Outline, header: &Header, bytes: &[u8]) -> Vec<u8> {
    let sections = [
        (Section::Resources, &outline.resources),
        (Section::Functions, &outline.functions),
        (Section::Types, &outline.types),
    ];
    let mut rows: Vec<(Section, &str, &RawValue)> = Vec::new();
    for (section, members) in sections {
        rows.extend(members.iter().flatten().map(|(token, member)| (section, &*token.0, *member)));
    }
    rows.extend(outline.provider.map(|member| (Section::Provider, "", member)));
    rows.extend(outline.config.map(|member| (Section::Config, "", member)));
    rows.sort_unstable_by(|left, right| {
        (left.0 as usize).cmp(&(right.0 as usize)).then_with(|| fold_order(left.1, right.1)).then(left.1.cmp(right.1))
    });
    let (mut tail, mut table) = (Vec::new(), Vec::with_capacity(rows.len() * ROW));
    let encode = |number: usize| (number as u32).to_le_bytes();
    for (section, token, member) in rows {
        let (token_at, member_at) = (bytes.len() + tail.len(), member.get().as_ptr().addr() - bytes.as_ptr().addr());
        tail.extend(token.as_bytes());
        table.extend(
            [section as usize, token_at, token_at + token.len(), member_at, member_at + member.get().len()]
                .into_iter()
                .flat_map(encode),
        );
    }
    let table_at = bytes.len() + tail.len();
    tail.extend(&table);
    tail.extend(serde_json::to_vec(header).unwrap_or_default());
    let length = bytes.len() + tail.len();
    tail.extend([length, table_at, table_at + table.len()].into_iter().flat_map(encode));
    tail.extend(MAGIC);
    tail
}

fn unpack(source: Vec<u8>) -> Result<Vec<u8>, String> {
    let too_large = || format!("it is larger than the limit of {} unpacked", limits::describe(limits::SCHEMA_BYTES));
    if !source.starts_with(&[0x1f, 0x8b]) {
        return if source.len() > limits::SCHEMA_BYTES { Err(too_large()) } else { Ok(source) };
    }
    let stated = source.last_chunk().map_or(0, |size| u32::from_le_bytes(*size) as usize);
    let mut decoder = flate2::bufread::MultiGzDecoder::new(&source[..]).take(limits::SCHEMA_BYTES as u64 + 1);
    let mut bytes = Vec::new();
    // The stated size is only a hint. If it is too large, counting tells a bomb from a cut file without holding either.
    let length = if stated > limits::SCHEMA_BYTES || bytes.try_reserve_exact(stated + stated / 4).is_err() {
        io::copy(&mut decoder, &mut io::sink()).map(|length| length as usize)
    } else {
        // In small steps, so that the room which is kept for the table is not touched.
        let mut step = vec![0; 256 * 1024];
        loop {
            match decoder.read(&mut step) {
                Ok(0) => break Ok(bytes.len()),
                Ok(length) => bytes.extend_from_slice(&step[..length]),
                Err(error) => break Err(error),
            }
        }
    };
    match length.map_err(|error| format!("it cannot be unpacked: {error}"))? {
        length if length > limits::SCHEMA_BYTES => Err(too_large()),
        length if length > bytes.len() => Err("there is not enough memory to unpack it".into()),
        // A `.gz` file may be packed once more by the server that sends it.
        _ if bytes.starts_with(&[0x1f, 0x8b]) && bytes.len() > source.len() => unpack(bytes),
        _ => Ok(bytes),
    }
}

fn yaml_to_json(yaml: &[u8]) -> Result<Vec<u8>, String> {
    if yaml.len() > YAML_BYTES {
        return Err(format!("it is larger than the limit of {} for a schema in YAML", limits::describe(YAML_BYTES)));
    }
    let value: serde_json::Value =
        serde_yaml::from_slice(yaml).map_err(|error| format!("it is neither JSON nor YAML: {error}"))?;
    if value.is_object() { Ok(value.to_string().into_bytes()) } else { Err("it is not a package schema".into()) }
}

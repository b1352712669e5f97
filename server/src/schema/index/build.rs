//! Makes an index. It finds where each member is, and decodes none.

use std::borrow::Cow;
use std::cmp::Ordering;

use foldhash::HashMap;
use memchr::memmem;
use serde::Deserialize;
use serde_json::Value;
use serde_json::value::RawValue;

use super::hashes::sha256_with_line_ending;
use super::layout::{Footer, Place};
use super::table::{Entry, Table, compare_ignoring_case};
use super::unpack::unpack;
use super::{Header, IndexError, Section, Stamp};
use crate::base::limits;

/// YAML is parsed whole, at many times its size in memory.
pub const YAML_BYTES: usize = limits::SCHEMA_BYTES / 16;
/// Few enough that a lookup reads a few KB, and enough that the list of pages is as small.
const PAGE_ENTRIES: usize = 64;
const BYTE_ORDER_MARK: &[u8] = "\u{feff}".as_bytes();

/// The unpacked source, with the rest of the index appended so that the source is never copied.
pub fn index_bytes(source: Vec<u8>, stamp: Option<Stamp>) -> Result<Vec<u8>, IndexError> {
    let mut bytes = unpack(source)?;
    let source_length = bytes.len();

    let text_start = if bytes.starts_with(BYTE_ORDER_MARK) { BYTE_ORDER_MARK.len() } else { 0 };
    let is_yaml = is_yaml(&bytes[text_start..])?;
    if is_yaml {
        bytes.extend(yaml_to_json(&bytes[text_start..])?);
    }
    let json_start = if is_yaml { source_length } else { text_start };

    let (outline, scan) = parse_and_scan(&bytes[json_start..], &bytes[..source_length])?;
    let header = Header {
        name: outline.name.clone(),
        version: outline.version.clone(),
        download_url: outline.download_url.clone(),
        is_bridged: outline.is_bridged(),
        is_parameterized: outline.parameterization.is_some(),
        parameter: outline.parameter(),
        marks_replacements: scan.marks_replacements,
        sha256: scan.sha256,
        stamp,
        is_yaml,
        source: scan.source,
    };

    let tail = tail(&outline.sorted_members(), &header, &bytes);
    bytes.reserve_exact(tail.len());
    bytes.extend(tail);
    Ok(bytes)
}

/// The top level of a schema, with each member left as text.
#[derive(Deserialize)]
#[serde(expecting = "a package schema")]
struct SchemaOutline<'a> {
    name: String,
    version: Option<String>,
    description: Option<String>,
    attribution: Option<String>,
    #[serde(rename = "pluginDownloadURL")]
    download_url: Option<String>,
    #[serde(borrow)]
    parameterization: Option<&'a RawValue>,
    #[serde(borrow)]
    resources: RawSection<'a>,
    #[serde(borrow)]
    functions: RawSection<'a>,
    #[serde(borrow)]
    types: RawSection<'a>,
    #[serde(borrow)]
    provider: Option<&'a RawValue>,
    #[serde(borrow)]
    config: Option<&'a RawValue>,
}

type RawSection<'a> = Option<HashMap<RawToken<'a>, &'a RawValue>>;

/// serde borrows a `Cow` only when it is a field.
#[derive(PartialEq, Eq, Hash, Deserialize)]
struct RawToken<'a>(#[serde(borrow)] Cow<'a, str>);

struct RawMember<'a> {
    section: Section,
    token: &'a str,
    json: &'a str,
}

impl SchemaOutline<'_> {
    /// No field says so, but the bridge leaves its mark on the prose.
    fn is_bridged(&self) -> bool {
        let description = self.description.as_deref().unwrap_or_default().to_lowercase();
        let attribution = self.attribution.as_deref().unwrap_or_default().to_lowercase();
        attribution.contains("terraform")
            || description.contains("bridged from")
            || description.contains("terraform provider")
    }

    fn parameter(&self) -> Option<String> {
        let parameterization: Value = serde_json::from_str(self.parameterization?.get()).ok()?;
        Some(parameterization["parameter"].as_str()?.to_owned())
    }

    fn sorted_members(&self) -> Vec<RawMember<'_>> {
        let mut members = Vec::new();
        for (section, by_token) in [
            (Section::Resources, &self.resources),
            (Section::Functions, &self.functions),
            (Section::Types, &self.types),
        ] {
            for (RawToken(token), json) in by_token.iter().flatten() {
                members.push(RawMember { section, token, json: json.get() });
            }
        }
        if let Some(json) = self.provider {
            members.push(RawMember { section: Section::Provider, token: "", json: json.get() });
        }
        if let Some(json) = self.config {
            members.push(RawMember { section: Section::Config, token: "", json: json.get() });
        }

        members.sort_unstable_by(table_order);
        members
    }
}

fn table_order(left: &RawMember, right: &RawMember) -> Ordering {
    (left.section as usize)
        .cmp(&(right.section as usize))
        .then_with(|| compare_ignoring_case(left.token, right.token))
        .then_with(|| left.token.cmp(right.token))
}

fn is_yaml(text: &[u8]) -> Result<bool, IndexError> {
    match text.trim_ascii_start().first() {
        Some(b'{') => Ok(false),
        Some(b'<') => Err(IndexError::WebPage),
        Some(_) => Ok(true),
        None => Err(IndexError::Empty),
    }
}

fn yaml_to_json(yaml: &[u8]) -> Result<Vec<u8>, IndexError> {
    if yaml.len() > YAML_BYTES {
        return Err(IndexError::YamlTooLarge);
    }
    let mut value: Value = serde_yaml::from_slice(yaml).map_err(IndexError::BadYaml)?;
    if !value.is_object() {
        return Err(IndexError::NotAMapping);
    }

    apply_merges(&mut value);
    Ok(value.to_string().into_bytes())
}

/// Replaces each `<<` with what it names. A mapping's own keys win, and then the earlier of those merged in.
fn apply_merges(value: &mut Value) {
    if let Value::Array(items) = value {
        for item in items {
            apply_merges(item);
        }
        return;
    }

    let Value::Object(entries) = value else { return };
    for inner in entries.values_mut() {
        apply_merges(inner);
    }

    let merged = match entries.shift_remove("<<") {
        Some(Value::Array(several)) => several,
        one => Vec::from_iter(one),
    };
    for (key, inner) in merged.iter().filter_map(Value::as_object).flatten() {
        entries.entry(key).or_insert_with(|| inner.clone());
    }
}

/// What is learnt from the source without parsing it.
struct Scan {
    sha256: String,
    source: Place,
    marks_replacements: bool,
}

/// Each reads the whole schema, so they run side by side.
fn parse_and_scan<'a>(json: &'a [u8], source: &[u8]) -> Result<(SchemaOutline<'a>, Scan), IndexError> {
    std::thread::scope(|scope| {
        let scanning = scope.spawn(|| Scan {
            sha256: sha256_with_line_ending(source, "\n"),
            source: Place::of(source, 0),
            marks_replacements: memmem::find(source, b"willReplaceOnChanges").is_some(),
        });
        let outline = serde_json::from_slice(json).map_err(IndexError::NotASchema)?;
        let scan = scanning.join().map_err(|_| IndexError::NotHashed)?;
        Ok((outline, scan))
    })
}

/// Everything that follows `schema`, from which the members borrow their JSON.
fn tail<'a>(members: &[RawMember<'a>], header: &Header, schema: &[u8]) -> Vec<u8> {
    let entry = |member: &RawMember<'a>| {
        let json_start = member.json.as_ptr().addr() - schema.as_ptr().addr();
        let place = Place::of(member.json.as_bytes(), json_start);
        Entry { section: member.section as usize, token: member.token, place }
    };

    let mut tail = Vec::new();
    let mut pages = Vec::new();
    for members in members.chunks(PAGE_ENTRIES) {
        let mut entries: Vec<Entry> = members.iter().map(entry).collect();
        let page = Table::write(&entries);
        let place = Place::of(&page, schema.len() + tail.len());
        pages.extend(entries.pop().map(|last| Entry { place, ..last }));
        tail.extend(page);
    }

    let mut directory = Table::write(&pages);
    let header_start = directory.len();
    directory.extend(serde_json::to_vec(header).unwrap_or_default());
    let footer = Footer { directory: Place::of(&directory, schema.len() + tail.len()), header_start };
    tail.extend(directory);
    footer.write(&mut tail);
    tail
}

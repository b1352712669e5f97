//! Makes an index. It finds where each member is, and decodes none.

use std::borrow::Cow;
use std::cmp::Ordering;

use foldhash::HashMap;
use serde::Deserialize;
use serde_json::value::RawValue;
use sha2::{Digest, Sha256};

use super::layout::{Footer, ROW_BYTES, Row, compare_ignoring_case};
use super::unpack::unpack;
use super::{Header, IndexError, Section, Stamp};
use crate::base::limits;

/// YAML is parsed whole, at many times its size in memory.
pub const YAML_BYTES: usize = limits::SCHEMA_BYTES / 16;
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

    let (outline, sha256) = parse_and_hash(&bytes[json_start..], &bytes[..source_length])?;
    let header = Header {
        name: outline.name.clone(),
        version: outline.version.clone(),
        download_url: outline.download_url.clone(),
        is_bridged: outline.is_bridged(),
        is_parameterized: outline.parameterization.is_some(),
        sha256,
        stamp,
        is_yaml,
        source_length,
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
    let value: serde_json::Value = serde_yaml::from_slice(yaml).map_err(IndexError::BadYaml)?;
    if !value.is_object() {
        return Err(IndexError::NotAMapping);
    }
    Ok(value.to_string().into_bytes())
}

/// Each reads the whole schema, so they run side by side.
fn parse_and_hash<'a>(json: &'a [u8], source: &[u8]) -> Result<(SchemaOutline<'a>, String), IndexError> {
    std::thread::scope(|scope| {
        let hashing = scope.spawn(|| Sha256::digest(source));
        let outline = serde_json::from_slice(json).map_err(IndexError::NotASchema)?;
        let digest = hashing.join().map_err(|_| IndexError::NotHashed)?;
        Ok((outline, hex::encode(digest)))
    })
}

/// Everything that follows `schema`, from which the members borrow their JSON.
fn tail(members: &[RawMember], header: &Header, schema: &[u8]) -> Vec<u8> {
    let mut tail = Vec::new();
    let mut table = Vec::with_capacity(members.len() * ROW_BYTES);
    for member in members {
        let token_start = schema.len() + tail.len();
        tail.extend(member.token.as_bytes());

        let json_start = member.json.as_ptr().addr() - schema.as_ptr().addr();
        let row = Row {
            section: member.section as usize,
            token: token_start..token_start + member.token.len(),
            member: json_start..json_start + member.json.len(),
        };
        row.write(&mut table);
    }

    let table_start = schema.len() + tail.len();
    tail.extend(table);

    let header_start = schema.len() + tail.len();
    tail.extend(serde_json::to_vec(header).unwrap_or_default());

    Footer { table_start, header_start, start: schema.len() + tail.len() }.write(&mut tail);
    tail
}

//! Digests, and text in base64, JSON, CSV and URLs.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use md5::Md5;
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, utf8_percent_encode};
use serde::de::IgnoredAny;
use serde_json::Value as Json;
use sha1::Sha1;
use sha2::{Digest, Sha256, Sha512};

use super::Stop::{Fails, NotComputed};
use super::{Answer, Arguments, within_limit};
use crate::analysis::go;
use crate::analysis::value::VALUE_WEIGHT;

const ESCAPED_IN_QUERY: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_').remove(b'.').remove(b'~').remove(b' ');

pub fn call(name: &str, arguments: &Arguments) -> Answer {
    let input = || arguments.text("input");
    Ok(match name {
        "md5" | "sha1" | "sha256" | "sha512" => hex::encode(digest(name, input()?.as_bytes())?).into(),
        "base64sha256" | "base64sha512" => BASE64.encode(digest(&name["base64".len()..], input()?.as_bytes())?).into(),
        "base64encode" => BASE64.encode(input()?).into(),
        "base64decode" => {
            let bytes = go::decode_base64(input()?).ok_or(Fails("its input is not base64"))?;
            String::from_utf8(bytes).map_err(|_| Fails("its input does not decode to UTF-8 text"))?.into()
        }
        "urlencode" => utf8_percent_encode(input()?, ESCAPED_IN_QUERY).to_string().replace(' ', "+").into(),
        "jsondecode" => decode_json(input()?)?,
        "jsonencode" => {
            let input = arguments.any("input")?;
            within_limit(go::escape_bytes(&input.to_string()))?;
            go::marshalled(input).into()
        }
        "csvdecode" => decode_csv(input()?)?,
        _ => return Err(NotComputed),
    })
}

/// `name` starts with `file`.
pub fn of_file(name: &str, bytes: &[u8]) -> Answer {
    Ok(match &name["file".len()..] {
        "" => str::from_utf8(bytes).map_err(|_| NotComputed)?.into(),
        // It never answers `false`: the provider fails on a file that is not there.
        "exists" => true.into(),
        "base64" => BASE64.encode(bytes).into(),
        // Unlike their namesakes for strings and in Terraform, these encode the digest's hex.
        "base64sha256" => BASE64.encode(hex::encode(Sha256::digest(bytes))).into(),
        "base64sha512" => BASE64.encode(hex::encode(Sha512::digest(bytes))).into(),
        algorithm => hex::encode(digest(algorithm, bytes)?).into(),
    })
}

fn digest(algorithm: &str, bytes: &[u8]) -> Answer<Vec<u8>> {
    match algorithm {
        "md5" => Ok(Md5::digest(bytes).to_vec()),
        "sha1" => Ok(Sha1::digest(bytes).to_vec()),
        "sha256" => Ok(Sha256::digest(bytes).to_vec()),
        "sha512" => Ok(Sha512::digest(bytes).to_vec()),
        _ => Err(NotComputed),
    }
}

/// Whatever is not a JSON object or `null` comes back as the text that it was.
fn decode_json(text: &str) -> Answer {
    let may_decode = text.trim_start().starts_with(['{', 'n']);
    if !may_decode || serde_json::from_str::<IgnoredAny>(text).is_err() {
        return Ok(text.into());
    }

    within_limit(text.matches(',').count() * VALUE_WEIGHT)?;
    // Go has its own limits on numbers, escapes and depth.
    serde_json::from_str(text).map_err(|_| NotComputed)
}

/// The provider knows no quotes, and takes what follows the last line break for a row.
fn decode_csv(text: &str) -> Answer {
    let mut lines = text.split('\n');
    let header = lines.next().unwrap_or_default();
    let names: Vec<&str> = header.split(',').map(str::trim).collect();

    let mut rows = Vec::new();
    for line in lines {
        let cells: Vec<&str> = line.split(',').map(str::trim).collect();
        if line.is_empty() && names.len() > 1 {
            return Err(Fails("it takes an empty line, even after the last line break, for a row with too few fields"));
        }
        if cells.len() != names.len() {
            return Err(Fails("a row has not as many fields as the first; quotes do not protect a comma"));
        }
        within_limit((rows.len() + 1).saturating_mul(header.len() + names.len() * VALUE_WEIGHT))?;
        rows.push(names.iter().copied().zip(cells).collect::<Json>());
    }
    Ok(rows.into())
}

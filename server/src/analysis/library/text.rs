//! Functions on strings and bytes.

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use serde_json::Value as Json;
use sha2::Digest;
use unicode_segmentation::UnicodeSegmentation;

use super::Stop::{Fails, NotComputed};
use super::{Answer, Arguments, within_limit};
use crate::analysis::go;
use crate::analysis::value::VALUE_WEIGHT;

pub fn call(name: &str, arguments: &Arguments) -> Answer {
    let input = || arguments.text("input");
    Ok(match name {
        "upper" => input()?.chars().map(|found| one_for_one(found, found.to_uppercase())).collect::<String>().into(),
        "lower" => input()?.chars().map(|found| one_for_one(found, found.to_lowercase())).collect::<String>().into(),
        "trimspace" => input()?.trim().into(),
        "chomp" => input()?.trim_end_matches(['\n', '\r']).into(),
        "trim" => {
            let cutset = arguments.text("cutset")?;
            input()?.trim_matches(|found| cutset.contains(found)).into()
        }
        "trimprefix" => input()?.strip_prefix(arguments.text("prefix")?).unwrap_or(input()?).into(),
        "trimsuffix" => input()?.strip_suffix(arguments.text("suffix")?).unwrap_or(input()?).into(),
        "startswith" => input()?.starts_with(arguments.text("prefix")?).into(),
        "endswith" => input()?.ends_with(arguments.text("suffix")?).into(),
        "replace" => match arguments.text("search")? {
            pattern if pattern.len() > 1 && pattern.starts_with('/') && pattern.ends_with('/') => {
                return Err(NotComputed);
            }
            search => replace(arguments.text("text")?, search, arguments.text("replace")?)?,
        },
        "split" => {
            let (text, separator) = (arguments.text("text")?, arguments.text("separator")?);
            within_limit(text.matches(separator).count() * VALUE_WEIGHT)?;
            go::split(text, separator).into()
        }
        "join" => {
            let (parts, separator) = (arguments.each("input", Json::as_str)?, arguments.text("separator")?);
            within_limit(parts.len().saturating_mul(separator.len()))?;
            parts.join(separator).into()
        }
        "substr" => {
            let (text, offset) = (input()?, arguments.integer("offset")?);
            let skipped =
                if offset < 0 { offset.checked_rem_euclid(text.len() as i64).ok_or(NotComputed)? } else { offset };
            let length = usize::try_from(arguments.integer("length")?).unwrap_or(usize::MAX);
            text.graphemes(true).skip(skipped as usize).take(length).collect::<String>().into()
        }
        "format" => format(input()?, arguments.list("args")?)?.into(),
        "base64decode" => {
            let bytes = go::decode_base64(input()?).ok_or(Fails("its input is not base64"))?;
            String::from_utf8(bytes).map_err(|_| NotComputed)?.into()
        }
        "jsondecode" => {
            within_limit(input()?.matches(',').count() * VALUE_WEIGHT)?;
            serde_json::from_str(input()?).map_err(|_| Fails("its input is not JSON"))?
        }
        "jsonencode" => {
            let input = &arguments.0["input"];
            within_limit(go::escape_bytes(&input.to_string()))?;
            go::marshalled(input).into()
        }
        "tostring" => match &arguments.0["input"] {
            Json::Null => Json::Null,
            Json::Array(_) | Json::Object(_) => return Err(Fails("its input is not a scalar")),
            scalar => go::printed(scalar).into(),
        },
        "tobool" => match &arguments.0["input"] {
            Json::String(text) => text.parse::<bool>().map_err(|_| NotComputed)?.into(),
            other => other.as_bool().ok_or(NotComputed)?.into(),
        },
        _ => of_bytes(name, input()?.as_bytes())?,
    })
}

pub fn of_str_package(name: &str, arguments: &Arguments) -> Answer {
    let text = arguments.text("string")?;
    match name {
        "replace" => replace(text, arguments.text("old")?, arguments.text("new")?),
        "trimprefix" => Ok(text.strip_prefix(arguments.text("prefix")?).unwrap_or(text).into()),
        "trimsuffix" => Ok(text.strip_suffix(arguments.text("suffix")?).unwrap_or(text).into()),
        _ => Err(NotComputed),
    }
}

pub fn of_bytes(name: &str, bytes: &[u8]) -> Answer {
    Ok(Json::String(match name {
        "" => String::from_utf8(bytes.to_vec()).map_err(|_| NotComputed)?,
        "base64" | "base64encode" => BASE64.encode(bytes),
        "md5" => hex::encode(md5::Md5::digest(bytes)),
        "sha1" => hex::encode(sha1::Sha1::digest(bytes)),
        "sha256" => hex::encode(sha2::Sha256::digest(bytes)),
        "sha512" => hex::encode(sha2::Sha512::digest(bytes)),
        "base64sha256" => BASE64.encode(sha2::Sha256::digest(bytes)),
        "base64sha512" => BASE64.encode(sha2::Sha512::digest(bytes)),
        _ => return Err(NotComputed),
    }))
}

fn replace(text: &str, old: &str, new: &str) -> Answer {
    within_limit(text.matches(old).count().saturating_mul(new.len()))?;
    Ok(text.replace(old, new).into())
}

/// Go maps case one character at a time, so `ß` stays.
fn one_for_one(original: char, mut mapped: impl ExactSizeIterator<Item = char>) -> char {
    if mapped.len() == 1 { mapped.next().unwrap_or(original) } else { original }
}

/// Only the verbs without flags, on the values that they are meant for.
fn format(pattern: &str, values: &[Json]) -> Answer<String> {
    let mut text = String::new();
    let mut values = values.iter();
    let mut rest = pattern.chars();
    while let Some(found) = rest.next() {
        if found != '%' {
            text.push(found);
            continue;
        }
        let verb = rest.next().ok_or(NotComputed)?;
        if verb == '%' {
            text.push('%');
            continue;
        }
        match (verb, values.next().ok_or(NotComputed)?) {
            ('s' | 'v', Json::String(value)) => text.push_str(value),
            ('t' | 'v', Json::Bool(value)) => text.push_str(&value.to_string()),
            ('d', value) => text.push_str(&value.as_i64().ok_or(NotComputed)?.to_string()),
            _ => return Err(NotComputed),
        }
    }

    if values.next().is_none() { Ok(text) } else { Err(NotComputed) }
}

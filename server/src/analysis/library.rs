//! The pure functions of the `std` and `str` packages. Where pulint is not sure of an answer, it gives none.

use std::net::Ipv4Addr;

use base64::Engine;
use base64::engine::general_purpose::STANDARD as BASE64;
use ipnet::Ipv4Net;
use serde_json::{Map, Value as Json};
use sha2::Digest;
use unicode_segmentation::UnicodeSegmentation;

use super::value::VALUE_WEIGHT;
use super::{builtins, go};
use crate::base::{hex, limits};

#[derive(Debug, PartialEq)]
pub enum Stop {
    NotComputed,
    TooLarge,
    Fails(&'static str),
}

use Stop::{Fails, NotComputed, TooLarge};

type Answer<T = Json> = Result<T, Stop>;

struct Arguments<'a>(&'a Json);

impl<'a> Arguments<'a> {
    fn text(&self, name: &str) -> Answer<&'a str> {
        self.0[name].as_str().ok_or(NotComputed)
    }

    fn list(&self, name: &str) -> Answer<&'a [Json]> {
        self.0[name].as_array().map(Vec::as_slice).ok_or(NotComputed)
    }

    fn map(&self, name: &str) -> Answer<&'a Map<String, Json>> {
        self.0[name].as_object().ok_or(NotComputed)
    }

    fn number(&self, name: &str) -> Answer<f64> {
        self.0[name].as_f64().ok_or(NotComputed)
    }

    fn integer(&self, name: &str) -> Answer<i64> {
        self.0[name].as_i64().ok_or(NotComputed)
    }

    fn integer_or(&self, name: &str, default: i64) -> Answer<i64> {
        if self.0[name].is_null() { Ok(default) } else { self.integer(name) }
    }

    fn each<T>(&self, name: &str, read: impl Fn(&'a Json) -> Option<T>) -> Answer<Vec<T>> {
        self.list(name)?.iter().map(read).collect::<Option<_>>().ok_or(NotComputed)
    }
}

pub fn reads_file(function: &str) -> bool {
    function.starts_with("std:file") && function != "std:fileexists"
}

/// `function` is a short token in lower case; `file` is what one that [`reads_file`] was pointed at.
pub fn call(function: &str, arguments: &Json, file: Option<&[u8]>) -> Answer {
    let arguments = Arguments(arguments);
    match function.split_once(':') {
        Some(("str", name)) => str_package(name, &arguments),
        Some((_, name)) if reads_file(function) => of_bytes(&name["file".len()..], file.ok_or(NotComputed)?),
        Some((_, name)) => {
            let groups = [strings, collections, numbers, networks];
            groups
                .iter()
                .map(|group| group(name, &arguments))
                .find(|answer| *answer != Err(NotComputed))
                .unwrap_or(Err(NotComputed))
        }
        None => Err(NotComputed),
    }
}

fn str_package(name: &str, arguments: &Arguments) -> Answer {
    let text = arguments.text("string")?;
    match name {
        "replace" => replace(text, arguments.text("old")?, arguments.text("new")?),
        "trimprefix" => Ok(text.strip_prefix(arguments.text("prefix")?).unwrap_or(text).into()),
        "trimsuffix" => Ok(text.strip_suffix(arguments.text("suffix")?).unwrap_or(text).into()),
        _ => Err(NotComputed),
    }
}

fn of_bytes(name: &str, bytes: &[u8]) -> Answer {
    Ok(Json::String(match name {
        "" => String::from_utf8(bytes.to_vec()).map_err(|_| NotComputed)?,
        "base64" | "base64encode" => BASE64.encode(bytes),
        "md5" => hex(&md5::Md5::digest(bytes)),
        "sha1" => hex(&sha1::Sha1::digest(bytes)),
        "sha256" => hex(&sha2::Sha256::digest(bytes)),
        "sha512" => hex(&sha2::Sha512::digest(bytes)),
        "base64sha256" => BASE64.encode(sha2::Sha256::digest(bytes)),
        "base64sha512" => BASE64.encode(sha2::Sha512::digest(bytes)),
        _ => return Err(NotComputed),
    }))
}

fn within_limit(size: usize) -> Answer<()> {
    if size > limits::VALUE_BYTES { Err(TooLarge) } else { Ok(()) }
}

fn replace(text: &str, old: &str, new: &str) -> Answer {
    within_limit(text.matches(old).count().saturating_mul(new.len()))?;
    Ok(text.replace(old, new).into())
}

fn strings(name: &str, arguments: &Arguments) -> Answer {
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
            let bytes = builtins::decode_base64(input()?).ok_or(Fails("its input is not base64"))?;
            String::from_utf8(bytes).map_err(|_| NotComputed)?.into()
        }
        "jsondecode" => {
            within_limit(input()?.matches(',').count() * VALUE_WEIGHT)?;
            serde_json::from_str(input()?).map_err(|_| Fails("its input is not JSON"))?
        }
        "jsonencode" => {
            let mut text = String::new();
            go::marshal(&arguments.0["input"], &mut text);
            text.into()
        }
        "tostring" => match &arguments.0["input"] {
            Json::Null => Json::Null,
            Json::Array(_) | Json::Object(_) => return Err(Fails("its input is not a scalar")),
            scalar => printed(scalar).into(),
        },
        "tobool" => match &arguments.0["input"] {
            Json::String(text) => text.parse::<bool>().map_err(|_| NotComputed)?.into(),
            other => other.as_bool().ok_or(NotComputed)?.into(),
        },
        _ => of_bytes(name, input()?.as_bytes())?,
    })
}

/// Go maps case one character at a time, so `ß` stays.
fn one_for_one(original: char, mut mapped: impl ExactSizeIterator<Item = char>) -> char {
    if mapped.len() == 1 { mapped.next().unwrap_or(original) } else { original }
}

fn printed(value: &Json) -> String {
    let mut text = String::new();
    go::print(value, &mut text);
    text
}

/// Only the verbs without flags, on the values that they are meant for.
fn format(pattern: &str, values: &[Json]) -> Answer<String> {
    let (mut text, mut values, mut rest) = (String::new(), values.iter(), pattern.chars());
    while let Some(found) = rest.next() {
        match (found == '%').then(|| rest.next()) {
            None => text.push(found),
            Some(Some('%')) => text.push('%'),
            Some(verb) => match (verb, values.next()) {
                (Some('s' | 'v'), Some(Json::String(value))) => text.push_str(value),
                (Some('t' | 'v'), Some(value @ Json::Bool(_))) => text.push_str(&printed(value)),
                (Some('d'), Some(value)) => text.push_str(&value.as_i64().ok_or(NotComputed)?.to_string()),
                _ => return Err(NotComputed),
            },
        }
    }
    if values.next().is_none() { Ok(text) } else { Err(NotComputed) }
}

fn collections(name: &str, arguments: &Arguments) -> Answer {
    let input = || arguments.list("input");
    Ok(match name {
        "length" => match &arguments.0["input"] {
            Json::String(text) => text.len().into(),
            Json::Object(fields) => fields.len().into(),
            _ => input()?.len().into(),
        },
        "concat" => arguments.each("input", Json::as_array)?.into_iter().flatten().cloned().collect(),
        "flatten" => flatten(input()?).into(),
        "reverse" => input()?.iter().rev().cloned().collect(),
        "compact" => arguments
            .each("input", |item| if item.is_null() { Some("") } else { item.as_str() })?
            .into_iter()
            .filter(|text| !text.is_empty())
            .collect(),
        "distinct" => {
            let mut seen = foldhash::HashSet::default();
            input()?.iter().filter(|item| seen.insert(item.to_string())).cloned().collect()
        }
        "sort" => {
            let mut texts = arguments.each("input", Json::as_str)?;
            texts.sort_unstable();
            texts.into()
        }
        "contains" => input()?.contains(&arguments.0["element"]).into(),
        "element" => {
            let index = arguments
                .integer("index")?
                .checked_rem_euclid(input()?.len() as i64)
                .ok_or(Fails("its list is empty"))?;
            input()?[index as usize].clone()
        }
        "slice" => {
            let list = arguments.list("list")?;
            let from_end = |index: i64| {
                usize::try_from(if index < 0 { index + list.len() as i64 } else { index }).unwrap_or(usize::MAX)
            };
            let (from, to) =
                (from_end(arguments.integer_or("from", 0)?), from_end(arguments.integer_or("to", list.len() as i64)?));
            list.get(from..to).ok_or(Fails("an index is out of range"))?.into()
        }
        "coalesce" => {
            let texts = arguments.each("input", |item| if item.is_null() { Some("") } else { item.as_str() })?;
            texts.into_iter().find(|text| !text.is_empty()).ok_or(Fails("all its values are empty"))?.into()
        }
        "coalescelist" => arguments
            .each("input", Json::as_array)?
            .into_iter()
            .find(|list| !list.is_empty())
            .ok_or(NotComputed)?
            .clone()
            .into(),
        "merge" => arguments
            .each("input", Json::as_object)?
            .into_iter()
            .flatten()
            .map(|(name, value)| (name.clone(), value.clone()))
            .collect(),
        "keys" | "values" => {
            let mut fields: Vec<_> = arguments.map("input")?.iter().collect();
            fields.sort_by_key(|(key, _)| *key);
            fields
                .into_iter()
                .map(|(key, value)| if name == "keys" { key.as_str().into() } else { value.clone() })
                .collect()
        }
        "lookup" => {
            let default = Some(&arguments.0["default"]).filter(|default| !default.is_null());
            arguments
                .map("map")?
                .get(arguments.text("key")?)
                .or(default)
                .ok_or(Fails("the map has no such key, and there is no default"))?
                .clone()
        }
        "map" => match arguments.list("args")?.as_chunks() {
            (pairs, []) => pairs
                .iter()
                .map(|[key, value]| Some((key.as_str()?, value.clone())))
                .collect::<Option<_>>()
                .ok_or(Fails("a key is not a string"))?,
            _ => return Err(Fails("it needs an even number of arguments")),
        },
        "zipmap" => match (arguments.each("keys", Json::as_str)?, arguments.list("values")?) {
            (keys, values) if keys.len() == values.len() => keys.into_iter().zip(values.iter().cloned()).collect(),
            _ => return Err(Fails("it has not as many keys as values")),
        },
        _ => return Err(NotComputed),
    })
}

fn flatten(items: &[Json]) -> Vec<Json> {
    items.iter().flat_map(|item| item.as_array().map_or_else(|| vec![item.clone()], |inner| flatten(inner))).collect()
}

fn numbers(name: &str, arguments: &Arguments) -> Answer {
    let all = || arguments.each("input", Json::as_f64).map(Vec::into_iter);
    let number = match name {
        "abs" => arguments.number("input")?.abs(),
        "ceil" => arguments.number("input")?.ceil(),
        "floor" => arguments.number("input")?.floor(),
        "sum" => all()?.sum(),
        "max" => all()?.reduce(f64::max).ok_or(NotComputed)?,
        "min" => all()?.reduce(f64::min).ok_or(NotComputed)?,
        "tonumber" => match arguments.text("input") {
            Ok(text) => go::parse_float(text).ok_or(Fails("its input is not a number"))?,
            Err(_) => arguments.number("input")?,
        },
        "parseint" => {
            let base =
                Some(arguments.integer_or("base", 10)?).filter(|base| (2..=36).contains(base)).ok_or(NotComputed)?;
            i64::from_str_radix(arguments.text("input")?, base as u32)
                .map_err(|_| Fails("its input is not an integer"))? as f64
        }
        "range" => {
            let (start, limit) = (arguments.integer_or("start", 0)?, arguments.integer("limit")?);
            let step =
                Some(arguments.integer_or("step", 1)?).filter(|&step| step > 0 && start <= limit).ok_or(NotComputed)?;
            within_limit(((limit.abs_diff(start) / step as u64) as usize).saturating_mul(VALUE_WEIGHT))?;
            return Ok((start..limit).step_by(step as usize).collect());
        }
        _ => return Err(NotComputed),
    };
    go::json_number(number).ok_or(NotComputed)
}

fn networks(name: &str, arguments: &Arguments) -> Answer {
    let network: Ipv4Net = arguments.text("input")?.parse().map_err(|_| NotComputed)?;
    let (base, free_bits) = (i64::from(u32::from(network.network())), 32 - i64::from(network.prefix_len()));
    let address = |offset: i64| Ipv4Addr::from((base + offset) as u32);
    Ok(Json::String(match name {
        "cidrnetmask" => network.netmask().to_string(),
        "cidrhost" => match arguments.integer("host")? {
            host if (0..1 << free_bits).contains(&host) => address(host).to_string(),
            host if host < 0 => return Err(NotComputed),
            _ => return Err(Fails("the network has no such host")),
        },
        "cidrsubnet" => match (arguments.integer("newbits")?, arguments.integer("netnum")?) {
            (bits, number) if (0..=free_bits).contains(&bits) && (0..1 << bits).contains(&number) => {
                format!("{}/{}", address(number << (free_bits - bits)), 32 - free_bits + bits)
            }
            _ => return Err(Fails("the network has no such subnet")),
        },
        _ => return Err(NotComputed),
    }))
}

#[cfg(test)]
mod tests {
    use serde_json::json;

    use super::*;

    #[test]
    fn computes_what_it_is_sure_of() {
        let rows = [
            ("std:format", json!({"input": "%s-%d%%", "args": ["a", 3]}), Ok(json!("a-3%"))),
            ("std:format", json!({"input": "%05.1f", "args": [1.5]}), Err(NotComputed)),
            ("std:cidrsubnet", json!({"input": "10.0.0.0/16", "newbits": 8, "netnum": 2}), Ok(json!("10.0.2.0/24"))),
            ("std:cidrhost", json!({"input": "10.0.0.0/30", "host": 4}), Err(Fails("the network has no such host"))),
            ("std:element", json!({"input": [1, 2, 3], "index": -1}), Ok(json!(3))),
            ("std:substr", json!({"input": "héllo", "offset": 1, "length": 3}), Ok(json!("éll"))),
            ("std:merge", json!({"input": [{"a": 1, "b": 1}, {"b": 2}]}), Ok(json!({"a": 1, "b": 2}))),
            ("std:md5", json!({"input": "a"}), Ok(json!("0cc175b9c0f1b6a831c399e269772661"))),
            ("std:parseint", json!({"input": "ff", "base": 16}), Ok(json!(255))),
            ("std:range", json!({"limit": 1_000_000_000}), Err(TooLarge)),
            ("std:replace", json!({"text": "ab", "search": "/a/", "replace": ""}), Err(NotComputed)),
            ("std:uuid", json!({}), Err(NotComputed)),
            ("str:trimsuffix", json!({"string": "a.b", "suffix": ".b"}), Ok(json!("a"))),
        ];
        for (function, arguments, answer) in rows {
            assert_eq!(call(function, &arguments, None), answer, "{function}");
        }
    }
}

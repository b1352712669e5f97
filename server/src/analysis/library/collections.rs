//! Functions on lists and maps.

use serde_json::Value as Json;

use super::Stop::{Fails, NotComputed};
use super::{Answer, Arguments};

pub fn call(name: &str, arguments: &Arguments) -> Answer {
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

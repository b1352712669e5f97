//! Functions on lists and maps.

use std::collections::BTreeMap;

use foldhash::HashSet;
use serde_json::{Map, Value as Json};

use super::Stop::{Fails, Misfit, NotComputed};
use super::arguments::each;
use super::{Answer, Arguments, within_limit};

pub fn call(name: &str, arguments: &Arguments) -> Answer {
    let input = || arguments.list("input");
    Ok(match name {
        "length" => length(arguments.any("input")?)?.into(),
        "concat" => arguments.lists("input")?.concat().into(),
        "flatten" => flatten(input()?).into(),
        "reverse" => input()?.iter().rev().cloned().collect(),
        "compact" => compact(input()?)?,
        "distinct" => distinct(input()?)?.into(),
        "sort" => {
            let mut texts = arguments.texts("input")?;
            texts.sort_unstable();
            texts.into()
        }
        "alltrue" => input()?.iter().all(is_true).into(),
        "anytrue" => input()?.iter().any(is_true).into(),
        "contains" => input()?.contains(arguments.any("element")?).into(),
        "index" => {
            let element = arguments.any("element")?;
            input()?.iter().position(|item| item == element).ok_or(Fails("its list has no such item"))?.into()
        }
        "element" => element(input()?, arguments.integer("index")?)?,
        "slice" => slice(arguments)?,
        "chunklist" => chunks(input()?, arguments.integer("size")?)?,
        "coalescelist" => {
            let lists = arguments.lists("input")?;
            lists.into_iter().find(|list| !list.is_empty()).ok_or(Fails("all its lists are empty"))?.into()
        }
        "merge" => Json::Object(arguments.maps("input")?.into_iter().flat_map(Map::clone).collect()),
        "keys" => sorted(arguments.map("input")?).into_keys().collect(),
        "values" => sorted(arguments.map("input")?).into_values().cloned().collect(),
        "lookup" => lookup(arguments)?,
        "map" => map_of_pairs(arguments.list("args")?)?,
        "zipmap" => zip(arguments.texts("keys")?, arguments.list("values")?)?,
        "transpose" => transpose(arguments.map("input")?)?,
        _ => return Err(NotComputed),
    })
}

pub fn distinct(items: &[Json]) -> Answer<Vec<Json>> {
    if items.iter().any(is_collection) {
        return Err(Fails("it cannot compare lists or mappings"));
    }
    let mut seen = HashSet::default();
    Ok(items.iter().filter(|item| seen.insert(item.to_string())).cloned().collect())
}

pub fn is_collection(value: &Json) -> bool {
    value.is_array() || value.is_object()
}

fn length(value: &Json) -> Answer<usize> {
    match value {
        Json::String(text) => Ok(text.len()),
        Json::Array(items) => Ok(items.len()),
        Json::Object(fields) => Ok(fields.len()),
        _ => {
            Err(Misfit { argument: "input", why: "it converts nothing, and this is not a list, a mapping or a string" })
        }
    }
}

fn flatten(items: &[Json]) -> Vec<Json> {
    let mut flat = Vec::new();
    for item in items {
        match item {
            Json::Array(inner) => flat.extend(flatten(inner)),
            _ => flat.push(item.clone()),
        }
    }
    flat
}

fn compact(items: &[Json]) -> Answer {
    if !items.iter().all(|item| item.is_string() || item.is_null()) {
        return Err(Misfit { argument: "input", why: "it converts nothing, and this is not a list of strings" });
    }
    Ok(items.iter().filter_map(Json::as_str).filter(|text| !text.is_empty()).collect())
}

fn is_true(item: &Json) -> bool {
    *item == true || *item == "true"
}

fn element(items: &[Json], index: i64) -> Answer {
    let index = index.checked_rem_euclid(items.len() as i64).ok_or(Fails("its list is empty"))?;
    Ok(items[index as usize].clone())
}

fn slice(arguments: &Arguments) -> Answer {
    let items = arguments.list("list")?;
    let length = items.len() as i64;
    let place = |index: i64| usize::try_from(if index < 0 { index + length } else { index }).unwrap_or(usize::MAX);

    let from = place(arguments.integer_or("from", 0)?);
    let to = place(arguments.integer_or("to", length)?);
    Ok(items.get(from..to).ok_or(Fails("an index is out of range"))?.into())
}

fn chunks(items: &[Json], size: i64) -> Answer {
    match usize::try_from(size) {
        Err(_) => Err(Fails("`size` is negative")),
        Ok(0) if !items.is_empty() => Err(Fails("with a `size` of 0 it never ends")),
        Ok(size) => Ok(items.chunks(size.max(1)).collect()),
    }
}

fn sorted(fields: &Map<String, Json>) -> BTreeMap<&str, &Json> {
    fields.iter().map(|(key, value)| (key.as_str(), value)).collect()
}

fn lookup(arguments: &Arguments) -> Answer {
    match arguments.map("map")?.get(arguments.text("key")?) {
        Some(found) => Ok(found.clone()),
        None if arguments.has("default") => arguments.any("default").cloned(),
        None => Err(Fails("the map has no such key, and there is no default")),
    }
}

fn map_of_pairs(items: &[Json]) -> Answer {
    let (pairs, []) = items.as_chunks() else { return Err(Fails("it needs an even number of arguments")) };

    let mut fields = Map::new();
    for [key, value] in pairs {
        fields.insert(key.as_str().ok_or(Fails("a key is not a string"))?.into(), value.clone());
    }
    Ok(fields.into())
}

fn zip(keys: Vec<&str>, values: &[Json]) -> Answer {
    if keys.len() != values.len() {
        return Err(Fails("it has not as many keys as values"));
    }
    Ok(keys.into_iter().zip(values.iter().cloned()).collect())
}

fn transpose(fields: &Map<String, Json>) -> Answer {
    let mut keys_by_item: BTreeMap<&str, Vec<&str>> = BTreeMap::new();
    let mut size = 0;
    for (key, items) in sorted(fields) {
        let items = each(items, Json::as_str).ok_or(Misfit {
            argument: "input",
            why: "it converts nothing, and this is not a mapping of lists of strings",
        })?;
        size += key.len() * items.len();
        for item in items {
            keys_by_item.entry(item).or_default().push(key);
        }
    }

    within_limit(size)?;
    Ok(keys_by_item.into_iter().collect())
}

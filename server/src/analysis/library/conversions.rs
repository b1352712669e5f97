//! Functions that change a value's type, or bring several values to one.

use foldhash::HashSet;
use serde_json::Value as Json;

use super::Stop::{Fails, NotComputed};
use super::collections::{distinct, is_collection};
use super::{Answer, Arguments};
use crate::analysis::go;

pub fn call(name: &str, arguments: &Arguments) -> Answer {
    match name {
        "tostring" => to_string(arguments.any("input")?),
        "tobool" => to_bool(arguments.any("input")?),
        "tonumber" => to_number(arguments.any("input")?),
        "tolist" => Ok(to_list(arguments.list("input")?)),
        "toset" => Ok(to_list(&distinct(arguments.list("input")?)?)),
        "coalesce" => coalesce(arguments.list("input")?),
        "setintersection" => intersection(&arguments.lists("input")?),
        _ => Err(NotComputed),
    }
}

fn to_string(value: &Json) -> Answer {
    if is_collection(value) {
        return Err(Fails("its input is not a scalar"));
    }
    Ok(go::printed(value).into())
}

fn to_bool(value: &Json) -> Answer {
    let parsed = value.as_str().map_or(value.as_bool(), go::parse_bool);
    Ok(parsed.ok_or(Fails("its input is not a boolean"))?.into())
}

fn to_number(value: &Json) -> Answer {
    // Go also reads `1_000` and `0x1p4`.
    let is_go_literal = |text: &str| {
        text.trim_start_matches(['+', '-']).starts_with(|first: char| first.is_ascii_digit())
            && text.contains(['_', 'p', 'P'])
    };
    if value.as_str().is_some_and(is_go_literal) {
        return Err(NotComputed);
    }

    let parsed = value.as_str().map_or(value.as_f64(), go::parse_float);
    go::json_number(parsed.ok_or(Fails("its input is not a number"))?).ok_or(NotComputed)
}

/// The provider prints every item unless all but the last are lists, even if they have one type already.
fn to_list(items: &[Json]) -> Json {
    if items.iter().rev().skip(1).all(Json::is_array) {
        return items.into();
    }
    items.iter().map(go::printed).collect()
}

fn coalesce(items: &[Json]) -> Answer {
    let convert = common_type(items)?;
    let first = items.iter().find(|item| !item.is_null() && *item != "");
    Ok(convert(first.ok_or(Fails("all its values are empty"))?))
}

fn intersection(sets: &[&[Json]]) -> Answer {
    let all = sets.concat();
    let convert = common_type(&all)?;
    if all.iter().any(Json::is_null) {
        return Err(NotComputed);
    }

    let mut sets = sets.iter().map(|set| set.iter().map(convert).collect::<HashSet<_>>());
    let mut common = sets.next().unwrap_or_default();
    for set in sets {
        common = set.intersection(&common).cloned().collect();
    }

    // The provider gives them in a random order.
    if common.len() > 1 { Err(NotComputed) } else { Ok(common.into_iter().collect()) }
}

/// What brings each of the items to the type that they all fit.
fn common_type(items: &[Json]) -> Answer<fn(&Json) -> Json> {
    if items.iter().any(is_collection) {
        return Err(Fails("it takes no lists or mappings as values"));
    }
    if items.iter().any(Json::is_string) {
        return Ok(|item| go::printed(item).into());
    }
    if items.iter().any(Json::is_boolean) && items.iter().any(Json::is_number) {
        return Err(Fails("it cannot mix numbers and booleans"));
    }
    Ok(Json::clone)
}

//! `format` and `formatlist`: the usual verbs of Go's `Sprintf`, on the values that they are meant for.

use std::sync::LazyLock;

use regex::{Captures, Regex};
use serde_json::Value as Json;

use super::Stop::{Fails, NotComputed};
use super::collections::is_collection;
use super::{Answer, Arguments, within_limit};
use crate::analysis::go;

/// It matches at every `%`, with an empty verb at the end of the text.
static DIRECTIVE: LazyLock<Regex> = LazyLock::new(|| {
    Regex::new(r"(?s)%(?<flag>[-0]?)(?<width>[1-9][0-9]?)?(?:\.(?<precision>[0-9]{1,2}))?(?<verb>.?)")
        .expect("the pattern is valid")
});

pub fn call(name: &str, arguments: &Arguments) -> Answer {
    match name {
        "format" => Ok(format(arguments.text("input")?, arguments.list("args")?.iter())?.into()),
        "formatlist" => format_list(arguments.text("input")?, arguments.list("args")?),
        _ => Err(NotComputed),
    }
}

fn format<'a>(pattern: &str, mut values: impl Iterator<Item = &'a Json>) -> Answer<String> {
    let mut text = String::new();
    let mut copied = 0;
    for directive in DIRECTIVE.captures_iter(pattern) {
        let whole = directive.get_match();
        text.push_str(&pattern[copied..whole.start()]);
        copied = whole.end();

        if &directive["verb"] == "%" {
            text.push('%');
        } else {
            text.push_str(&render(&directive, values.next().ok_or(NotComputed)?)?);
        }
    }
    text.push_str(&pattern[copied..]);

    if values.next().is_none() { Ok(text) } else { Err(NotComputed) }
}

/// One text for each item of the lists among the values.
fn format_list(pattern: &str, values: &[Json]) -> Answer {
    let mut lengths = values.iter().filter_map(Json::as_array).map(Vec::len);
    let rows = lengths.next().unwrap_or(1);
    if lengths.any(|length| length != rows) {
        return Err(Fails("its lists differ in length"));
    }

    let mut texts = Vec::new();
    let mut size = 0;
    for row in 0..rows {
        let text = format(pattern, values.iter().map(|value| value.get(row).unwrap_or(value)))?;
        size += text.len() + pattern.len();
        within_limit(size)?;
        texts.push(text);
    }
    Ok(texts.into())
}

fn render(directive: &Captures, value: &Json) -> Answer<String> {
    let verb = &directive["verb"];
    if verb == "v" && is_collection(value) {
        return Ok(go::marshalled(value));
    }

    let number_of = |group| directive.name(group).and_then(|digits| digits.as_str().parse().ok());
    let text = unpadded(verb, number_of("precision"), value).ok_or(NotComputed)?;
    let width = number_of("width").unwrap_or(0);
    Ok(match (&directive["flag"], text.strip_prefix('-')) {
        ("-", _) => format!("{text:<width$}"),
        ("0", Some(digits)) if value.is_number() => format!("-{digits:0>0$}", width.saturating_sub(1)),
        ("0", _) => format!("{text:0>width$}"),
        _ => format!("{text:>width$}"),
    })
}

fn unpadded(verb: &str, precision: Option<usize>, value: &Json) -> Option<String> {
    // The provider makes an integer of each whole number, which `%f` then does not take.
    let fraction = value.as_f64().filter(|number| number.fract() != 0.0);
    let natural = value.as_u64();
    let is_plain = |text: &str| text.bytes().all(|byte| byte == b' ' || byte.is_ascii_graphic());

    match (verb, precision, value) {
        ("f", _, _) => Some(format!("{:.*}", precision.unwrap_or(6), fraction?)),
        ("s" | "v", _, Json::String(text)) => Some(text.chars().take(precision.unwrap_or(usize::MAX)).collect()),
        ("q", None, Json::String(text)) if is_plain(text) => Some(value.to_string()),
        ("t" | "v", None, Json::Bool(value)) => Some(value.to_string()),
        ("v", None, _) if fraction.is_some() => Some(go::printed(value)),
        ("d" | "v", None, _) => Some(value.as_i64()?.to_string()),
        ("x", None, _) => Some(format!("{:x}", natural?)),
        ("X", None, _) => Some(format!("{:X}", natural?)),
        ("o", None, _) => Some(format!("{:o}", natural?)),
        ("b", None, _) => Some(format!("{:b}", natural?)),
        _ => None,
    }
}

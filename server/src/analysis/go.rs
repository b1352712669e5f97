//! Values as Go prints, parses and marshals them.

use base64::Engine;
use base64::engine::{GeneralPurpose, GeneralPurposeConfig};
use serde_json::Value as Json;

/// `%v` of a float: exponents begin at a million.
pub fn float(value: f64) -> String {
    if value.is_nan() {
        "NaN".into()
    } else if value.is_infinite() {
        format!("{}Inf", if value > 0.0 { '+' } else { '-' })
    } else if value == 0.0 || (1e-4..1e6).contains(&value.abs()) {
        value.to_string()
    } else {
        scientific(value, 2)
    }
}

fn scientific(value: f64, exponent_digits: usize) -> String {
    let text = format!("{value:e}");
    let (digits, exponent) = text.split_once('e').unwrap_or((&text, "0"));
    let sign = if exponent.starts_with('-') { '-' } else { '+' };
    format!("{digits}e{sign}{:0>exponent_digits$}", exponent.trim_start_matches('-'))
}

/// A number as JSON, without a fraction if it has none. JSON has no infinity.
pub fn json_number(value: f64) -> Option<Json> {
    if value.fract() == 0.0 && value.abs() < 9e15 {
        Some((value as i64).into())
    } else {
        serde_json::Number::from_f64(value).map(Json::Number)
    }
}

pub fn parse_bool(text: &str) -> Option<bool> {
    match text {
        "1" | "t" | "T" | "true" | "True" | "TRUE" => Some(true),
        "0" | "f" | "F" | "false" | "False" | "FALSE" => Some(false),
        _ => None,
    }
}

/// Go refuses a number that overflows, but takes `inf` and `nan` by name, and `_` between digits.
pub fn parse_float(text: &str) -> Option<f64> {
    let is_digit_at = |index: usize| text.as_bytes().get(index).is_some_and(u8::is_ascii_digit);
    if text.contains('_') {
        let are_between_digits =
            text.match_indices('_').all(|(index, _)| is_digit_at(index.wrapping_sub(1)) && is_digit_at(index + 1));
        return if are_between_digits { parse_float(&text.replace('_', "")) } else { None };
    }
    text.parse().ok().filter(|value: &f64| value.is_finite() || !text.contains(|found: char| found.is_ascii_digit()))
}

/// Go skips line breaks, and does not mind stray bits at the end.
pub fn decode_base64(text: &str) -> Option<Vec<u8>> {
    let lenient = GeneralPurposeConfig::new().with_decode_allow_trailing_bits(true);
    GeneralPurpose::new(&base64::alphabet::STANDARD, lenient).decode(text.replace(['\n', '\r'], "")).ok()
}

/// `%v` of a value: `[a b]`, `map[cpu:2]`, `<nil>`.
pub fn printed(value: &Json) -> String {
    let mut text = String::new();
    print(value, &mut text);
    text
}

fn print(value: &Json, out: &mut String) {
    match value {
        Json::Null => out.push_str("<nil>"),
        Json::Bool(value) => out.push_str(&value.to_string()),
        Json::Number(value) => out.push_str(&float(value.as_f64().unwrap_or_default())),
        Json::String(text) => out.push_str(text),
        Json::Array(items) => enclose(out, ["[", " ", "]"], items, print),
        Json::Object(fields) => enclose(out, ["map[", " ", "]"], sorted(fields), |(name, value), out| {
            out.extend([name, ":"]);
            print(value, out);
        }),
    }
}

/// What `json.Marshal` writes: keys sorted, and HTML's characters escaped.
pub fn marshalled(value: &Json) -> String {
    let mut text = String::new();
    marshal(value, &mut text);
    text
}

fn marshal(value: &Json, out: &mut String) {
    match value {
        Json::Null | Json::Bool(_) => out.push_str(&value.to_string()),
        Json::Number(number) => {
            let number = number.as_f64().unwrap_or_default();
            let is_plain = number == 0.0 || (1e-6..1e21).contains(&number.abs());
            out.push_str(&if is_plain { number.to_string() } else { scientific(number, 1) });
        }
        Json::String(text) => quote(text, out),
        Json::Array(items) => enclose(out, ["[", ",", "]"], items, marshal),
        Json::Object(fields) => enclose(out, ["{", ",", "}"], sorted(fields), |(name, value), out| {
            quote(name, out);
            out.push(':');
            marshal(value, out);
        }),
    }
}

/// How much longer [`marshalled`] makes a string, but for its quotes.
pub fn escape_bytes(text: &str) -> usize {
    let added = |found| match found {
        '"' | '\\' | '\n' | '\r' | '\t' | '\u{8}' | '\u{c}' => 1,
        '\u{2028}' | '\u{2029}' => 3,
        '<' | '>' | '&' | ..' ' => 5,
        _ => 0,
    };
    text.chars().map(added).sum()
}

fn quote(text: &str, out: &mut String) {
    for found in Json::from(text).to_string().chars() {
        if matches!(found, '<' | '>' | '&' | '\u{2028}' | '\u{2029}') {
            out.push_str(&format!("\\u{:04x}", found as u32));
        } else {
            out.push(found);
        }
    }
}

fn sorted(fields: &serde_json::Map<String, Json>) -> Vec<(&String, &Json)> {
    let mut fields: Vec<_> = fields.iter().collect();
    fields.sort_by_key(|(name, _)| *name);
    fields
}

fn enclose<T>(
    out: &mut String,
    [open, between, close]: [&str; 3],
    items: impl IntoIterator<Item = T>,
    write: impl Fn(T, &mut String),
) {
    out.push_str(open);
    for (index, item) in items.into_iter().enumerate() {
        out.push_str(if index == 0 { "" } else { between });
        write(item, out);
    }
    out.push_str(close);
}

/// `strings.Split`: an empty separator splits into characters.
pub fn split<'a>(text: &'a str, separator: &str) -> Vec<&'a str> {
    if separator.is_empty() { text.split_inclusive(|_| true).collect() } else { text.split(separator).collect() }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn prints_and_marshals_as_go_does() {
        let value = serde_json::json!({"b": [999_999, 1_048_576, 0.00001, 1e21, null], "a": "<é>"});
        assert_eq!(printed(&value), "map[a:<é> b:[999999 1.048576e+06 1e-05 1e+21 <nil>]]");
        assert_eq!(marshalled(&value), r#"{"a":"\u003cé\u003e","b":[999999,1048576,0.00001,1e+21,null]}"#);
    }
}

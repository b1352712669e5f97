//! The types of unquoted scalars.

use super::ScalarValue;

/// What yaml.v3 takes an unquoted scalar for.
pub fn resolve(text: &str) -> ScalarValue {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => ScalarValue::Null,
        "true" | "True" | "TRUE" => ScalarValue::Bool(true),
        "false" | "False" | "FALSE" => ScalarValue::Bool(false),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => ScalarValue::Float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => ScalarValue::Float(f64::NEG_INFINITY),
        ".nan" | ".NaN" | ".NAN" => ScalarValue::Float(f64::NAN),
        _ => number_or_timestamp(text).unwrap_or(ScalarValue::String),
    }
}

fn number_or_timestamp(text: &str) -> Option<ScalarValue> {
    if text.starts_with('.') {
        return float(text);
    }
    if !text.starts_with(|first: char| first.is_ascii_digit() || first == '+' || first == '-') {
        return None;
    }
    if timestamp(text).is_some() {
        return Some(ScalarValue::Timestamp);
    }

    let digits = text.replace('_', "");
    integer(&digits).or_else(|| float(&digits))
}

/// One that needs all of 64 bits becomes a float.
fn integer(text: &str) -> Option<ScalarValue> {
    let unsigned = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match unsigned.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &unsigned[2..]),
        [b'0', b'o' | b'O', ..] => (8, &unsigned[2..]),
        [b'0', b'b' | b'B', ..] => (2, &unsigned[2..]),
        [b'0', _, ..] => (8, unsigned),
        _ => (10, unsigned),
    };
    // Rust would take a second sign.
    if digits.starts_with('+') {
        return None;
    }

    let magnitude = i128::from(u64::from_str_radix(digits, radix).ok()?);
    let value = if text.starts_with('-') { -magnitude } else { magnitude };
    Some(i64::try_from(value).map_or(ScalarValue::Float(value as f64), ScalarValue::Integer))
}

fn float(text: &str) -> Option<ScalarValue> {
    if !text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte)) {
        return None;
    }
    let value: f64 = text.parse().ok()?;
    if value.is_finite() { Some(ScalarValue::Float(value)) } else { None }
}

/// A date or time that yaml.v3 recognises, as Go prints it: `2024-01-02 00:00:00 +0000 UTC`.
pub fn timestamp(text: &str) -> Option<String> {
    if text.as_bytes().get(4) != Some(&b'-') {
        return None;
    }

    let (date, time) = text.split_once(['T', 't', ' ']).unwrap_or((text, "0:0:0"));
    let [year, month, day] = three_numbers(date, '-')?;
    if !(1..=12).contains(&month) || !(1..=31).contains(&day) {
        return None;
    }

    let (time, zone) = time.split_at(time.find(['Z', '+', '-']).unwrap_or(time.len()));
    let (time, fraction) = time.split_at(time.find('.').unwrap_or(time.len()));
    let [hour, minute, second] = three_numbers(time, ':')?;
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');

    // A time after `T` must have a zone, and one after a space must not.
    let needs_zone = text.contains(['T', 't']);
    let has_zone = !zone.is_empty();
    if has_zone != needs_zone {
        return None;
    }
    let zone = match zone {
        "" | "Z" | "+00:00" => "+0000 UTC".to_owned(),
        offset => format!("{0} {0}", offset.replace(':', "")),
    };
    Some(format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}{fraction} {zone}"))
}

fn three_numbers(text: &str, separator: char) -> Option<[u32; 3]> {
    if text.contains('+') {
        return None;
    }
    let numbers: Vec<u32> = text.split(separator).map(|part| part.parse().ok()).collect::<Option<_>>()?;
    numbers.try_into().ok()
}

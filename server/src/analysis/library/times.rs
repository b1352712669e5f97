//! Functions on timestamps.

use chrono::{DateTime, FixedOffset, NaiveDate, SecondsFormat, TimeDelta, Timelike};

use super::Stop::{Fails, NotComputed};
use super::{Answer, Arguments};

pub fn call(name: &str, arguments: &Arguments) -> Answer {
    match name {
        "timeadd" => {
            let duration = duration(arguments.text("duration")?)?;
            let later = timestamp(arguments.text("timestamp")?)?.checked_add_signed(duration).ok_or(NotComputed)?;
            Ok(later.to_rfc3339_opts(SecondsFormat::Secs, true).into())
        }
        "timecmp" => {
            // The provider never answers 1: a later time compares as equal.
            let is_earlier = timestamp(arguments.text("timestampa")?)? < timestamp(arguments.text("timestampb")?)?;
            Ok(if is_earlier { -1 } else { 0 }.into())
        }
        _ => Err(NotComputed),
    }
}

fn timestamp(text: &str) -> Answer<DateTime<FixedOffset>> {
    let starts_with_date = text.split_once('T').is_some_and(|(date, _)| date.parse::<NaiveDate>().is_ok());
    if !starts_with_date || !text.contains(':') || text.contains([' ', 'z']) {
        return Err(Fails("it takes a timestamp such as `2030-01-31T12:00:00Z`"));
    }

    // Go takes a few spellings that RFC 3339 does not, and no leap second.
    match DateTime::parse_from_rfc3339(text) {
        Ok(time) if time.nanosecond() < 1_000_000_000 => Ok(time),
        _ => Err(NotComputed),
    }
}

/// Go's notation: numbers, each with its unit.
fn duration(text: &str) -> Answer<TimeDelta> {
    const MALFORMED: &str = "it takes a duration such as `1h30m`, whose largest unit is `h`";
    let is_of_number = |found: char| found.is_ascii_digit() || found == '.';

    let mut rest = text.strip_prefix(['+', '-']).unwrap_or(text);
    if rest == "0" {
        return Ok(TimeDelta::zero());
    }

    let mut nanoseconds = 0.0;
    loop {
        let (number, after) = rest.split_at(rest.find(|found| !is_of_number(found)).unwrap_or(rest.len()));
        let (unit, after) = after.split_at(after.find(is_of_number).unwrap_or(after.len()));
        let number: f64 = number.parse().map_err(|_| Fails(MALFORMED))?;
        nanoseconds += number * nanoseconds_in(unit).ok_or(Fails(MALFORMED))?;

        rest = after;
        if rest.is_empty() {
            break;
        }
    }

    if nanoseconds >= i64::MAX as f64 {
        return Err(Fails("its duration is longer than 292 years"));
    }
    let length = TimeDelta::nanoseconds(nanoseconds.round() as i64);
    Ok(if text.starts_with('-') { -length } else { length })
}

fn nanoseconds_in(unit: &str) -> Option<f64> {
    match unit {
        "ns" => Some(1.0),
        "us" | "\u{b5}s" | "\u{3bc}s" => Some(1e3),
        "ms" => Some(1e6),
        "s" => Some(1e9),
        "m" => Some(60e9),
        "h" => Some(3600e9),
        _ => None,
    }
}

//! Scalars: their text, their type as yaml.v3 resolves it, and the way back from text to source.

use std::ops::Range;
use std::sync::Arc;

use crate::base::{Span, Text};

#[derive(Clone, Debug)]
pub struct Scalar {
    pub text: Text,
    pub value: ScalarValue,
    pub style: Style,
    /// Pairs of an offset in `text` and its offset in the source, wherever the two drift apart.
    shifts: Option<Arc<Vec<(u32, u32)>>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScalarValue {
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    /// A date, which stays a string in a program but not in a stack file.
    Timestamp,
    String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Block,
}

/// How the collection around a value is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Block,
    /// Inside `[...]` or `{...}`.
    Flow,
}

impl Scalar {
    pub(super) fn null() -> Self {
        Self { text: Text::default(), value: ScalarValue::Null, style: Style::Plain, shifts: None }
    }

    pub fn is_string(&self) -> bool {
        matches!(self.value, ScalarValue::String | ScalarValue::Timestamp)
    }

    /// Where a range of the text stands in the source, given the span of the whole scalar.
    pub fn locate(&self, whole: Span, range: Range<usize>) -> Span {
        let source = |offset: usize, is_end: bool| {
            let shifts = self.shifts.as_ref().map_or(&[][..], |shifts| shifts);
            let after = shifts.partition_point(|&(at, _)| (at as usize) < offset || (!is_end && at as usize == offset));
            let quote = u32::from(matches!(self.style, Style::SingleQuoted | Style::DoubleQuoted));
            let (text, source) = after.checked_sub(1).map_or((0, quote), |index| shifts[index]);
            (whole.start + source + offset as u32 - text).min(whole.end)
        };
        let start = source(range.start, false);
        Span { start, end: source(range.end, true).max(start), ..whole }
    }
}

/// Text being decoded, with the source offset of each piece.
#[derive(Default)]
struct Decoded {
    text: String,
    shifts: Vec<(u32, u32)>,
}

impl Decoded {
    fn push(&mut self, piece: &str, source: usize) {
        let (at, source) = (self.text.len() as u32, source as u32);
        if !piece.is_empty() && self.shifts.last().is_none_or(|&(text, from)| from + (at - text) != source) {
            self.shifts.push((at, source));
        }
        self.text.push_str(piece);
    }

    fn finish(self, style: Style) -> Scalar {
        Scalar { text: self.text.into(), value: ScalarValue::String, style, shifts: Some(self.shifts.into()) }
    }
}

/// Decodes a plain or quoted scalar. The error is the place of a bad escape.
pub(super) fn inline(raw: &str, tag: Option<&str>, is_json: bool) -> Result<Scalar, Range<usize>> {
    let (style, body) = match raw.as_bytes()[0] {
        b'"' if raw.len() > 1 => (Style::DoubleQuoted, 1..raw.len() - 1),
        b'\'' if raw.len() > 1 => (Style::SingleQuoted, 1..raw.len() - 1),
        _ => (Style::Plain, 0..raw.len()),
    };
    let is_special = |found: char| match found {
        '\n' | '\r' => true,
        '\\' => style == Style::DoubleQuoted,
        '\'' => style == Style::SingleQuoted,
        _ => false,
    };
    let mut scalar = if raw[body.clone()].contains(is_special) {
        unfold(&raw[..body.end], body.start, is_json, is_special)?.finish(style)
    } else {
        Scalar { text: raw[body].into(), value: ScalarValue::String, style, shifts: None }
    };
    if tag.map_or(style == Style::Plain, |tag| matches!(tag, "!!int" | "!!float" | "!!bool" | "!!null")) {
        scalar.value = resolve(&scalar.text);
    }
    Ok(scalar)
}

fn unfold(
    raw: &str,
    mut at: usize,
    is_json: bool,
    is_special: impl Fn(char) -> bool + Copy,
) -> Result<Decoded, Range<usize>> {
    let mut decoded = Decoded::default();
    while let Some(length) = raw[at..].find(is_special) {
        let (piece, special) = (&raw[at..at + length], at + length);
        let rest = &raw[special..];
        let is_joined = rest.starts_with("\\\n") || rest.starts_with("\\\r");
        let is_break = rest.starts_with(['\n', '\r']);
        decoded.push(if is_break { piece.trim_end_matches([' ', '\t']) } else { piece }, at);
        if is_break || is_joined {
            let gap = &rest[usize::from(is_joined)..];
            let gap = &gap[..gap.len() - gap.trim_start_matches([' ', '\t', '\n', '\r']).len()];
            let breaks = gap.matches(['\n', '\r']).count() - gap.matches("\r\n").count();
            decoded.push(&if breaks == 1 && !is_joined { " ".into() } else { "\n".repeat(breaks - 1) }, special);
            at = special + usize::from(is_joined) + gap.len();
        } else {
            let (found, length) = if rest.starts_with('\'') {
                ('\'', 2)
            } else {
                escape(rest)
                    .or_else(|| json_escape(rest).filter(|_| is_json))
                    .ok_or(special..raw.ceil_char_boundary(special + 2))?
            };
            decoded.push(found.encode_utf8(&mut [0; 4]), special);
            at = (special + length).min(raw.len());
        }
    }
    decoded.push(&raw[at..], at);
    Ok(decoded)
}

fn json_escape(text: &str) -> Option<(char, usize)> {
    let length = if text.starts_with("\\/") { 2 } else { 12 };
    Some((serde_json::from_str(&format!("\"{}\"", text.get(..length)?)).ok()?, length))
}

fn escape(text: &str) -> Option<(char, usize)> {
    let hex = |digits: usize| {
        let code = text.get(2..2 + digits).filter(|code| code.bytes().all(|byte| byte.is_ascii_hexdigit()))?;
        Some((char::from_u32(u32::from_str_radix(code, 16).ok()?)?, 2 + digits))
    };
    let found = match text.as_bytes().get(1)? {
        b'x' => return hex(2),
        b'u' => return hex(4),
        b'U' => return hex(8),
        b'0' => '\0',
        b'a' => '\x07',
        b'b' => '\x08',
        b't' | b'\t' => '\t',
        b'n' => '\n',
        b'v' => '\x0b',
        b'f' => '\x0c',
        b'r' => '\r',
        b'e' => '\x1b',
        b'N' => '\u{85}',
        b'_' => '\u{a0}',
        b'L' => '\u{2028}',
        b'P' => '\u{2029}',
        &itself @ (b' ' | b'"' | b'\'' | b'\\') => itself as char,
        _ => return None,
    };
    Some((found, 2))
}

/// Decodes the block scalar that `source` starts with.
pub(super) fn block(source: &str, indent: usize) -> Scalar {
    let header = source.split([' ', '\t', '\n', '\r', '#']).next().unwrap_or_default();
    let is_folded = header.starts_with('>');
    let mut decoded = Decoded::default();
    let (mut breaks, mut folds, mut end) = (0, None, 0);
    for (start, line, has_break) in lines(source).skip(1) {
        let spaces = line.bytes().take(indent).take_while(|&byte| byte == b' ').count();
        let content = &line[spaces..];
        if !content.is_empty() {
            if spaces < indent {
                break;
            }
            let is_text = is_folded && !content.starts_with([' ', '\t']);
            let joins = is_text && folds == Some(true);
            decoded
                .push(&if joins && breaks == 1 { " ".into() } else { "\n".repeat(breaks - usize::from(joins)) }, end);
            decoded.push(content, start + spaces);
            (breaks, folds, end) = (0, Some(is_text), start + line.len());
        }
        breaks += usize::from(has_break);
    }
    let kept =
        if header.contains('+') { breaks } else { usize::from(breaks > 0 && folds.is_some() && !header.contains('-')) };
    decoded.push(&"\n".repeat(kept), end);
    decoded.finish(Style::Block)
}

/// Each line's offset and text, and whether a line break ends it.
fn lines(text: &str) -> impl Iterator<Item = (usize, &str, bool)> {
    let mut start = 0;
    std::iter::from_fn(move || {
        let rest = text.get(start..).filter(|rest| !rest.is_empty())?;
        let length = rest.find(['\n', '\r']).unwrap_or(rest.len());
        let line = (start, &rest[..length], length < rest.len());
        start += length + if rest[length..].starts_with("\r\n") { 2 } else { 1 };
        Some(line)
    })
}

/// What yaml.v3 takes an unquoted scalar for.
pub fn resolve(text: &str) -> ScalarValue {
    match text {
        "" | "~" | "null" | "Null" | "NULL" => ScalarValue::Null,
        "true" | "True" | "TRUE" => ScalarValue::Bool(true),
        "false" | "False" | "FALSE" => ScalarValue::Bool(false),
        ".inf" | ".Inf" | ".INF" | "+.inf" | "+.Inf" | "+.INF" => ScalarValue::Float(f64::INFINITY),
        "-.inf" | "-.Inf" | "-.INF" => ScalarValue::Float(f64::NEG_INFINITY),
        ".nan" | ".NaN" | ".NAN" => ScalarValue::Float(f64::NAN),
        _ if text.starts_with('.') => float(text).map_or(ScalarValue::String, ScalarValue::Float),
        _ if !text.starts_with(|first: char| first.is_ascii_digit() || first == '+' || first == '-') => {
            ScalarValue::String
        }
        _ if timestamp(text).is_some() => ScalarValue::Timestamp,
        _ => {
            let digits = text.replace('_', "");
            let number = integer(&digits)
                .map(|wide| i64::try_from(wide).map_or(ScalarValue::Float(wide as f64), ScalarValue::Integer))
                .or_else(|| float(&digits).map(ScalarValue::Float));
            number.unwrap_or(ScalarValue::String)
        }
    }
}

fn integer(text: &str) -> Option<i128> {
    let digits = text.strip_prefix(['+', '-']).unwrap_or(text);
    let (radix, digits) = match digits.as_bytes() {
        [b'0', b'x' | b'X', ..] => (16, &digits[2..]),
        [b'0', b'o' | b'O', ..] => (8, &digits[2..]),
        [b'0', b'b' | b'B', ..] => (2, &digits[2..]),
        [b'0', _, ..] => (8, digits),
        _ => (10, digits),
    };
    let size = i128::from(u64::from_str_radix(digits, radix).ok().filter(|_| !digits.starts_with('+'))?);
    Some(if text.starts_with('-') { -size } else { size })
}

fn float(text: &str) -> Option<f64> {
    let is_numeric = text.bytes().all(|byte| byte.is_ascii_digit() || b"+-.eE".contains(&byte));
    text.parse().ok().filter(|value: &f64| is_numeric && value.is_finite())
}

/// A date or time that yaml.v3 recognises, as Go prints it: `2024-01-02 00:00:00 +0000 UTC`.
pub fn timestamp(text: &str) -> Option<String> {
    fn three(text: &str, separator: char) -> Option<[u32; 3]> {
        let parts = text.split(separator).map(|part| part.parse().ok().filter(|_| !part.starts_with('+')));
        parts.collect::<Option<Vec<u32>>>()?.try_into().ok()
    }
    if text.as_bytes().get(4) != Some(&b'-') {
        return None;
    }
    let (date, time) = text.split_once(['T', 't', ' ']).unwrap_or((text, "0:0:0"));
    let [year, month, day] =
        three(date, '-').filter(|[_, month, day]| (1..=12).contains(month) && (1..=31).contains(day))?;
    let (time, zone) = time.split_at(time.find(['Z', '+', '-']).unwrap_or(time.len()));
    let (time, fraction) = time.split_at(time.find('.').unwrap_or(time.len()));
    let [hour, minute, second] = three(time, ':')?;
    let zone = match zone {
        _ if zone.is_empty() == text.contains(['T', 't']) => return None,
        "" | "Z" | "+00:00" => "+0000 UTC".to_owned(),
        offset => format!("{0} {0}", offset.replace(':', "")),
    };
    let fraction = fraction.trim_end_matches('0').trim_end_matches('.');
    Some(format!("{year:04}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}{fraction} {zone}"))
}

/// `text` as a YAML scalar that reads back as the same string, quoted only if it must be.
pub fn write(text: &str, layout: Layout) -> String {
    let is_plain = resolve(text) == ScalarValue::String
        && !text.starts_with(|first: char| first.is_whitespace() || "-?:,[]{}#&*!|>'\"%@`".contains(first))
        && !text.ends_with([' ', ':'])
        && !text.contains(|found: char| found.is_control() || (layout == Layout::Flow && ",?[]{}".contains(found)))
        && !text.contains(": ")
        && !text.contains(" #");
    if is_plain { text.to_owned() } else { serde_json::Value::from(text).to_string() }
}

//! Decodes plain and quoted scalars: their escapes, and the folding of their lines.

use std::ops::Range;

use super::{Scalar, ScalarBuilder, ScalarValue, Style, resolve};
use crate::syntax::Dialect;

/// `raw` is the scalar as it is written, with its quotes.
pub(in crate::syntax) fn decode_inline(
    raw: &str,
    tag: Option<&str>,
    dialect: Dialect,
) -> Result<Scalar, UnknownEscape> {
    let style = match raw.as_bytes() {
        [b'"', _, ..] => Style::DoubleQuoted,
        [b'\'', _, ..] => Style::SingleQuoted,
        _ => Style::Plain,
    };
    let body = if style == Style::Plain { 0..raw.len() } else { 1..raw.len() - 1 };

    let mut scalar = if raw[body.clone()].contains(|found| is_special(found, style)) {
        decode_body(&raw[..body.end], body.start, style, dialect)?
    } else {
        Scalar { text: raw[body].into(), value: ScalarValue::String, style, shifts: None }
    };

    let may_have_another_type = match tag {
        Some(tag) => matches!(tag, "!!int" | "!!float" | "!!bool" | "!!null"),
        None => style == Style::Plain,
    };
    if may_have_another_type {
        scalar.value = resolve(&scalar.text);
    }
    Ok(scalar)
}

pub(in crate::syntax) struct UnknownEscape {
    /// Counts from the start of the scalar.
    pub range: Range<usize>,
}

/// Whether the character stands for something other than itself.
fn is_special(found: char, style: Style) -> bool {
    match found {
        '\n' | '\r' => true,
        '\\' => style == Style::DoubleQuoted,
        '\'' => style == Style::SingleQuoted,
        _ => false,
    }
}

/// Decodes `raw` from `at` to its end.
fn decode_body(raw: &str, mut at: usize, style: Style, dialect: Dialect) -> Result<Scalar, UnknownEscape> {
    let mut builder = ScalarBuilder::default();
    while let Some(length) = raw[at..].find(|found| is_special(found, style)) {
        let special = at + length;
        let piece = &raw[at..special];
        let rest = &raw[special..];

        match rest.as_bytes() {
            [b'\n' | b'\r', ..] => {
                let gap = leading_blanks(rest);
                builder.push(piece.trim_end_matches([' ', '\t']), at);
                builder.push_folded_breaks(count_breaks(gap), special);
                at = special + gap.len();
            }
            // An escaped line break joins two lines with nothing between them.
            [b'\\', b'\n' | b'\r', ..] => {
                let gap = leading_blanks(&rest[1..]);
                builder.push(piece, at);
                builder.push_breaks(count_breaks(gap) - 1, special);
                at = special + 1 + gap.len();
            }
            _ => {
                let Some(escape) = escape(rest, dialect) else {
                    return Err(UnknownEscape { range: special..raw.ceil_char_boundary(special + 2) });
                };
                builder.push(piece, at);
                builder.push(escape.meaning.encode_utf8(&mut [0; 4]), special);
                at = (special + escape.length).min(raw.len());
            }
        }
    }

    builder.push(&raw[at..], at);
    Ok(builder.finish(style))
}

fn leading_blanks(text: &str) -> &str {
    let rest = text.trim_start_matches([' ', '\t', '\n', '\r']);
    &text[..text.len() - rest.len()]
}

fn count_breaks(text: &str) -> usize {
    text.matches(['\n', '\r']).count() - text.matches("\r\n").count()
}

struct Escape {
    meaning: char,
    /// In bytes of the source.
    length: usize,
}

/// The escape that `text` starts with.
fn escape(text: &str, dialect: Dialect) -> Option<Escape> {
    if text.starts_with('\'') {
        return Some(Escape { meaning: '\'', length: "''".len() });
    }
    match dialect {
        Dialect::Yaml => yaml_escape(text),
        Dialect::Json => yaml_escape(text).or_else(|| json_escape(text)),
    }
}

fn yaml_escape(text: &str) -> Option<Escape> {
    let meaning = match text.as_bytes().get(1)? {
        b'x' => return hex_escape(text, 2),
        b'u' => return hex_escape(text, 4),
        b'U' => return hex_escape(text, 8),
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
    Some(Escape { meaning, length: 2 })
}

fn hex_escape(text: &str, digits: usize) -> Option<Escape> {
    let length = 2 + digits;
    let code = text.get(2..length)?;
    if !code.bytes().all(|byte| byte.is_ascii_hexdigit()) {
        return None;
    }

    let meaning = char::from_u32(u32::from_str_radix(code, 16).ok()?)?;
    Some(Escape { meaning, length })
}

/// `\/`, or a surrogate pair.
fn json_escape(text: &str) -> Option<Escape> {
    let length = if text.starts_with(r"\/") { 2 } else { r"\ud83d\ude00".len() };
    let meaning = serde_json::from_str(&format!("\"{}\"", text.get(..length)?)).ok()?;
    Some(Escape { meaning, length })
}

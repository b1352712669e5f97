//! Finds the first flaw in JSON of which parts are not known. A parser can do neither that, nor name the usual causes.

use std::ops::Range;

use serde::de::IgnoredAny;

/// Stands for text that is not known. UTF-8 has no such byte.
pub const HOLE: u8 = 0xFF;

pub struct Flaw {
    pub cause: Cause,
    pub range: Range<usize>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Cause {
    TrailingComma,
    MissingComma,
    MissingColon,
    MissingKey,
    MissingValue,
    SingleQuotes,
    Comment,
    BareWord,
    BadEscape,
    ControlCharacter,
    UnclosedString,
    UnclosedBracket,
    WrongBracket,
    TextAfterEnd,
}

/// A hole in a string is taken for characters of it. One outside may hold any tokens, so that after it only what is
/// wrong wherever it stands is a flaw.
pub fn first_flaw(text: &[u8]) -> Option<Flaw> {
    scan(text).err()
}

fn scan(text: &[u8]) -> Result<(), Flaw> {
    let mut grammar = Some(Grammar { open: Vec::new(), expected: Expected::Value });
    let mut previous: Option<Token> = None;
    while let Some(token) = next_token(text, previous.as_ref().map_or(0, |token| token.range.end))? {
        if let Some(comma) = previous.filter(|previous| previous.kind == Kind::Comma)
            && matches!(token.kind, Kind::Close(_))
        {
            return Err(Cause::TrailingComma.at(comma.range));
        }

        if token.kind == Kind::Hole {
            grammar = None;
        }
        if let Some(grammar) = &mut grammar {
            grammar.take(&token).map_err(|cause| cause.at(token.range.clone()))?;
        }
        previous = Some(token);
    }

    match grammar.and_then(|mut grammar| grammar.open.pop()) {
        Some(bracket) => Err(Cause::UnclosedBracket.at(bracket.range)),
        None => Ok(()),
    }
}

#[derive(Clone)]
struct Token {
    kind: Kind,
    range: Range<usize>,
}

#[derive(Clone, Copy, PartialEq)]
enum Kind {
    Open(Bracket),
    Close(Bracket),
    Comma,
    Colon,
    String,
    /// A number, a boolean or null.
    Literal,
    Hole,
}

#[derive(Clone, Copy, PartialEq)]
enum Bracket {
    Object,
    List,
}

fn next_token(text: &[u8], from: usize) -> Result<Option<Token>, Flaw> {
    let start = text.len() - text[from..].trim_ascii_start().len();
    let kind = match &text[start..] {
        [] => return Ok(None),
        [b'{', ..] => Kind::Open(Bracket::Object),
        [b'[', ..] => Kind::Open(Bracket::List),
        [b'}', ..] => Kind::Close(Bracket::Object),
        [b']', ..] => Kind::Close(Bracket::List),
        [b',', ..] => Kind::Comma,
        [b':', ..] => Kind::Colon,
        [b'"', ..] => return string(text, start).map(Some),
        [b'\'', ..] => return Err(Cause::SingleQuotes.at(start..start + 1)),
        [b'#', ..] | [b'/', b'/' | b'*', ..] => return Err(Cause::Comment.at(start..start + 1)),
        _ => return word(text, start).map(Some),
    };
    Ok(Some(Token { kind, range: start..start + 1 }))
}

fn string(text: &[u8], start: usize) -> Result<Token, Flaw> {
    let mut at = start + 1;
    loop {
        at += match &text[at..] {
            [] | [b'\n' | b'\r', ..] => return Err(Cause::UnclosedString.at(start..start + 1)),
            [b'"', ..] => return Ok(Token { kind: Kind::String, range: start..at + 1 }),
            [b'\\', b'"' | b'\\' | b'/' | b'b' | b'f' | b'n' | b'r' | b't' | HOLE, ..] => 2,
            [b'\\', b'u', rest @ ..] if starts_with_code(rest) => 2,
            [b'\\', ..] => return Err(Cause::BadEscape.at(at..at + 1)),
            [..b' ', ..] => return Err(Cause::ControlCharacter.at(at..at + 1)),
            _ => 1,
        };
    }
}

/// Whether it may start with the four digits of a `\u`.
fn starts_with_code(text: &[u8]) -> bool {
    let digits = text.iter().take(4).take_while(|byte| byte.is_ascii_hexdigit()).count();
    digits == 4 || text.get(digits) == Some(&HOLE)
}

fn word(text: &[u8], start: usize) -> Result<Token, Flaw> {
    let length =
        text[start..].iter().take_while(|byte| !byte.is_ascii_whitespace() && !b"{}[],:\"".contains(byte)).count();
    let range = start..start + length;

    let word = &text[range.clone()];
    let may_be_literal = word.iter().all(|byte| *byte == HOLE || byte.is_ascii_alphanumeric() || b"+-.".contains(byte));
    if word.contains(&HOLE) && may_be_literal {
        return Ok(Token { kind: Kind::Hole, range });
    }
    match serde_json::from_slice::<IgnoredAny>(word) {
        Ok(_) => Ok(Token { kind: Kind::Literal, range }),
        Err(_) => Err(Cause::BareWord.at(range)),
    }
}

struct Grammar {
    open: Vec<Token>,
    expected: Expected,
}

#[derive(Clone, Copy)]
enum Expected {
    Value,
    Key,
    Colon,
    /// A comma, or the end of what is open.
    Separator,
}

impl Grammar {
    fn take(&mut self, token: &Token) -> Result<(), Cause> {
        let innermost = self.open.last().map(|open| open.kind);
        let is_in_object = innermost == Some(Kind::Open(Bracket::Object));

        self.expected = match (self.expected, token.kind) {
            (Expected::Separator, _) if innermost.is_none() => return Err(Cause::TextAfterEnd),
            (Expected::Value, Kind::Close(_)) if is_in_object => return Err(Cause::MissingValue),
            (Expected::Value | Expected::Key | Expected::Separator, Kind::Close(bracket)) => {
                if innermost != Some(Kind::Open(bracket)) {
                    return Err(Cause::WrongBracket);
                }
                self.open.pop();
                Expected::Separator
            }
            (Expected::Value, Kind::Open(bracket)) => {
                self.open.push(token.clone());
                if bracket == Bracket::Object { Expected::Key } else { Expected::Value }
            }
            (Expected::Value, Kind::String | Kind::Literal) => Expected::Separator,
            (Expected::Value, _) => return Err(Cause::MissingValue),
            (Expected::Key, Kind::String) => Expected::Colon,
            (Expected::Key, _) => return Err(Cause::MissingKey),
            (Expected::Colon, Kind::Colon) => Expected::Value,
            (Expected::Colon, _) => return Err(Cause::MissingColon),
            (Expected::Separator, Kind::Comma) if is_in_object => Expected::Key,
            (Expected::Separator, Kind::Comma) => Expected::Value,
            (Expected::Separator, _) => return Err(Cause::MissingComma),
        };
        Ok(())
    }
}

impl Cause {
    fn at(self, range: Range<usize>) -> Flaw {
        Flaw { cause: self, range }
    }

    pub fn description(self) -> &'static str {
        match self {
            Self::TrailingComma => "it has a trailing comma",
            Self::MissingComma => "a comma is missing",
            Self::MissingColon => "a key has no colon after it",
            Self::MissingKey => "a key is missing",
            Self::MissingValue => "a value is missing",
            Self::SingleQuotes => "it has single quotes",
            Self::Comment => "it has a comment",
            Self::BareWord => "it has text without quotes",
            Self::BadEscape => "a backslash starts no escape",
            Self::ControlCharacter => "a string has a tab or another control character",
            Self::UnclosedString => "a string does not end on its line",
            Self::UnclosedBracket => "a bracket is never closed",
            Self::WrongBracket => "a closing bracket does not match the one that is open",
            Self::TextAfterEnd => "it goes on after its end",
        }
    }

    pub fn advice(self) -> &'static str {
        match self {
            Self::TrailingComma => "remove the comma",
            Self::MissingComma => "put a comma after the value before",
            Self::MissingColon | Self::MissingKey | Self::MissingValue => r#"write each member as `"key": value`"#,
            Self::SingleQuotes | Self::BareWord => "put keys and strings in double quotes, or use `fn::toJSON`",
            Self::Comment => "remove it, or write YAML under `fn::toJSON`",
            Self::BadEscape => r"write a backslash as `\\`",
            Self::ControlCharacter => r"write it as an escape, such as `\t`",
            Self::UnclosedString => r"close it, or write the line break as `\n`",
            Self::UnclosedBracket | Self::WrongBracket | Self::TextAfterEnd => {
                "pair each `{` with `}`, and `[` with `]`"
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// `?` stands for a hole.
    fn cause(text: &str) -> Option<Cause> {
        let bytes: Vec<u8> = text.bytes().map(|byte| if byte == b'?' { HOLE } else { byte }).collect();
        first_flaw(&bytes).map(|flaw| flaw.cause)
    }

    #[test]
    fn it_agrees_with_a_parser_on_every_small_damage() {
        let whole = r#"{"a": [1, -2.5e3, true, null, {}, []], "b\n\u00e9": {"c": "d"}}"#;
        for at in 0..whole.len() {
            for put in ["", ",", ":", "\"", "{", "}", "[", "]", "\\", "0", "x", " ", "\n"] {
                for cut in [0, 1] {
                    let text = format!("{}{put}{}", &whole[..at], &whole[at + cut..]);
                    assert_eq!(cause(&text).is_none(), serde_json::from_str::<IgnoredAny>(&text).is_ok(), "{text}");
                }
            }
        }
    }

    #[test]
    fn holes_may_hold_anything() {
        for text in [r#"{"a": ?}"#, r#"[? "a"]"#, r#"{"a": 1?}"#, r#"{"a": "\?"}"#, r#"{"a": [?"#, "[1, ?]", "{?}"] {
            assert_eq!(cause(text), None, "{text}");
        }
        assert_eq!(cause(r#"{"a": ?, "b": 1,}"#), Some(Cause::TrailingComma));
        assert_eq!(cause(r#"{"a": "?" "b": 1}"#), Some(Cause::MissingComma));
        assert_eq!(cause(r#"{"a": ?/*}"#), Some(Cause::BareWord));
    }
}

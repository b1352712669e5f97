//! The `${...}` language inside strings. Ranges count bytes of the string.

use std::mem;
use std::ops::Range;

use crate::base::Text;

/// Splits a string into text and accesses; `$$` is one dollar. The error's range starts at the faulty `${`.
pub fn parse(text: &str) -> Result<Vec<Piece>, (Malformed, Range<usize>)> {
    let mut pieces = Vec::new();
    let mut literal = String::new();
    let mut at = 0;

    while let Some(length) = text[at..].find('$') {
        let start = at + length;
        literal.push_str(&text[at..start]);
        if !text[start..].starts_with("${") {
            literal.push('$');
            at = start + if text[start..].starts_with("$$") { 2 } else { 1 };
            continue;
        }

        let (path, end) = read_path(text, start + 2, Some(b'}')).map_err(|why| (why, malformed_range(text, start)))?;
        if !literal.is_empty() {
            pieces.push(Piece::Text(mem::take(&mut literal)));
        }
        pieces.push(Piece::Access { range: start..end, path });
        at = end;
    }

    literal.push_str(&text[at..]);
    if !literal.is_empty() {
        pieces.push(Piece::Text(literal));
    }
    Ok(pieces)
}

/// Parses a path with no `${` around it, such as `tags["owner"]`.
pub fn parse_path(text: &str) -> Result<AccessPath, Malformed> {
    let (path, _) = read_path(text, 0, None)?;
    Ok(path)
}

/// Each accessor with the range where it is written.
type AccessPath = Vec<(Accessor, Range<usize>)>;

#[derive(Debug, PartialEq)]
pub enum Piece {
    Text(String),
    /// `range` runs from `${` to `}`.
    Access {
        range: Range<usize>,
        path: AccessPath,
    },
}

#[derive(Clone, Debug, PartialEq)]
pub enum Accessor {
    Name(Text),
    /// `["name"]`
    Quoted(Text),
    Index(i64),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Malformed {
    Unterminated,
    Empty,
    UnclosedQuote,
    UnclosedBracket,
    BadIndex,
    IndexAsRoot,
}

impl Accessor {
    pub fn name(&self) -> Option<&Text> {
        match self {
            Self::Name(name) | Self::Quoted(name) => Some(name),
            Self::Index(_) => None,
        }
    }

    /// The accessor that reads `name`, quoted only if it must be.
    pub fn of(name: &str) -> Self {
        if name.is_empty() || name.contains(['.', '[', '}']) {
            Self::Quoted(name.into())
        } else {
            Self::Name(name.into())
        }
    }

    /// Appends the accessor to a path as it would be written.
    pub fn append_to(&self, path: &mut String) {
        match self {
            Self::Name(name) => {
                if !path.is_empty() {
                    path.push('.');
                }
                path.push_str(name);
            }
            Self::Quoted(name) => path.push_str(&format!("[\"{}\"]", name.replace('"', "\\\""))),
            Self::Index(index) => path.push_str(&format!("[{index}]")),
        }
    }

    /// `path` with the accessor appended.
    pub fn after(&self, path: &str) -> String {
        let mut path = path.to_owned();
        self.append_to(&mut path);
        path
    }
}

/// Reads the path that starts at `at`, up to `closer` or else the end of the text. Gives the offset after that too.
fn read_path(text: &str, mut at: usize, closer: Option<u8>) -> Result<(AccessPath, usize), Malformed> {
    let mut path = Vec::new();
    while text.as_bytes().get(at).copied() != closer {
        let segment = match text.as_bytes()[at..] {
            [] => return Err(Malformed::Unterminated),
            [b'.', ..] => {
                at += 1;
                continue;
            }
            [b'[', b'"', ..] => read_quoted(text, at)?,
            [b'[', ..] => read_index(text, at)?,
            _ => read_name(text, at, closer),
        };
        if path.is_empty() && segment.accessor.name().is_none() {
            return Err(Malformed::IndexAsRoot);
        }
        path.push((segment.accessor, segment.range));
        at = segment.end;
    }

    if path.is_empty() {
        return Err(Malformed::Empty);
    }
    Ok((path, at + 1))
}

struct WrittenAccessor {
    accessor: Accessor,
    /// Of a quoted name, only what is between the quotes.
    range: Range<usize>,
    /// Where the path goes on.
    end: usize,
}

fn read_name(text: &str, start: usize, closer: Option<u8>) -> WrittenAccessor {
    let ends_name = |byte: u8| byte == b'.' || byte == b'[' || Some(byte) == closer;
    let end = text[start..].bytes().position(ends_name).map_or(text.len(), |length| start + length);
    WrittenAccessor { accessor: Accessor::Name(text[start..end].into()), range: start..end, end }
}

fn read_quoted(text: &str, bracket: usize) -> Result<WrittenAccessor, Malformed> {
    let start = bracket + "[\"".len();
    let mut quotes = text[start..].match_indices('"').map(|(length, _)| start + length);
    let quote = quotes.find(|&at| !text[..at].ends_with('\\')).ok_or(Malformed::UnclosedQuote)?;
    if !text[quote..].starts_with("\"]") {
        return Err(Malformed::UnclosedBracket);
    }

    let name = text[start..quote].replace("\\\"", "\"");
    Ok(WrittenAccessor { accessor: Accessor::Quoted(name.into()), range: start..quote, end: quote + "\"]".len() })
}

fn read_index(text: &str, bracket: usize) -> Result<WrittenAccessor, Malformed> {
    let closing = bracket + text[bracket..].find(']').ok_or(Malformed::UnclosedBracket)?;
    let index = text[bracket + 1..closing].parse().map_err(|_| Malformed::BadIndex)?;
    Ok(WrittenAccessor { accessor: Accessor::Index(index), range: bracket..closing + 1, end: closing + 1 })
}

/// What to blame for a malformed access: from its `${` to the next `}`, or else to the end of the line.
fn malformed_range(text: &str, start: usize) -> Range<usize> {
    let line = text[start..].split('\n').next().unwrap_or_default();
    let length = line.find('}').map_or(line.len(), |brace| brace + 1);
    start..start + length
}

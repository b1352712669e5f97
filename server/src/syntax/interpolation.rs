//! The `${...}` language inside strings. Ranges count bytes of the string.

use std::ops::Range;

use crate::base::Text;

#[derive(Debug, PartialEq)]
pub enum Piece {
    Text(String),
    /// `range` runs from `${` to `}`.
    Access {
        range: Range<usize>,
        path: Vec<(Accessor, Range<usize>)>,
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
                path.push_str(if path.is_empty() { "" } else { "." });
                path.push_str(name);
            }
            Self::Quoted(name) => path.push_str(&format!("[\"{}\"]", name.replace('"', "\\\""))),
            Self::Index(index) => path.push_str(&format!("[{index}]")),
        }
    }

    pub fn after(&self, path: &str) -> String {
        let mut path = path.to_owned();
        self.append_to(&mut path);
        path
    }
}

/// Splits a string into text and accesses; `$$` is one dollar. The error's range starts at the faulty `${`.
pub fn parse(text: &str) -> Result<Vec<Piece>, (Malformed, Range<usize>)> {
    let (mut pieces, mut literal, mut at) = (Vec::new(), String::new(), 0);
    while let Some(length) = text[at..].find('$') {
        literal.push_str(&text[at..at + length]);
        let start = at + length;
        if !text[start..].starts_with("${") {
            literal.push('$');
            at = start + if text[start..].starts_with("$$") { 2 } else { 1 };
            continue;
        }
        let (path, end) = path(text, start + 2, Some(b'}')).map_err(|malformed| {
            let rest = &text[start..];
            let line = &rest[..rest.find('\n').unwrap_or(rest.len())];
            (malformed, start..start + line.find('}').map_or(line.len(), |brace| brace + 1))
        })?;
        if !literal.is_empty() {
            pieces.push(Piece::Text(std::mem::take(&mut literal)));
        }
        pieces.push(Piece::Access { range: start..end, path });
        at = end;
    }
    literal.push_str(&text[at..]);
    pieces.extend((!literal.is_empty()).then_some(Piece::Text(literal)));
    Ok(pieces)
}

type Path = Vec<(Accessor, Range<usize>)>;

/// Parses a path with no `${` around it, such as `tags["owner"]`.
pub fn parse_path(text: &str) -> Result<Path, Malformed> {
    path(text, 0, None).map(|(path, _)| path)
}

fn path(text: &str, mut at: usize, closer: Option<u8>) -> Result<(Path, usize), Malformed> {
    let mut path = Vec::new();
    loop {
        let rest = &text[at..];
        match rest.as_bytes().first().copied() {
            next if next == closer => return if path.is_empty() { Err(Malformed::Empty) } else { Ok((path, at + 1)) },
            None => return Err(Malformed::Unterminated),
            Some(b'.') => at += 1,
            Some(b'[') if rest.starts_with("[\"") => {
                let quote = rest.match_indices('"').skip(1).find(|&(index, _)| !rest[..index].ends_with('\\'));
                let (end, _) = quote.ok_or(Malformed::UnclosedQuote)?;
                if !rest[end + 1..].starts_with(']') {
                    return Err(Malformed::UnclosedBracket);
                }
                path.push((Accessor::Quoted(rest[2..end].replace("\\\"", "\"").into()), at + 2..at + end));
                at += end + 2;
            }
            Some(b'[') => {
                let end = rest.find(']').ok_or(Malformed::UnclosedBracket)?;
                let index = rest[1..end].parse().map_err(|_| Malformed::BadIndex)?;
                if path.is_empty() {
                    return Err(Malformed::IndexAsRoot);
                }
                path.push((Accessor::Index(index), at..at + end + 1));
                at += end + 1;
            }
            Some(_) => {
                let ends = |byte: u8| byte == b'.' || byte == b'[' || Some(byte) == closer;
                let length = rest.bytes().position(ends).unwrap_or(rest.len());
                path.push((Accessor::Name(rest[..length].into()), at..at + length));
                at += length;
            }
        }
    }
}

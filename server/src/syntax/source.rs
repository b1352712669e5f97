//! Files as text and as trees.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use crate::base::{FileId, Span};
use crate::syntax::{self, ChunkCache, Document, LineIndex, Node, Position, Step};

pub struct Source {
    pub path: PathBuf,
    /// Without a byte order mark.
    pub text: String,
    pub encoding: Encoding,
    pub document: Document,
    pub trouble: Option<Trouble>,
    lines: OnceLock<LineIndex>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Encoding {
    Utf8,
    Utf8WithMark,
    Utf16 { big_endian: bool },
}

pub enum Trouble {
    Unreadable(String),
    /// The offset of the first byte that is not text.
    NotText(usize),
}

impl Source {
    pub fn new(path: &Path, read: io::Result<Arc<[u8]>>, file: FileId, cache: Option<&ChunkCache>) -> Self {
        let (text, encoding, trouble) = match read {
            Ok(bytes) => decode(&bytes),
            Err(error) => (String::new(), Encoding::Utf8, Some(Trouble::Unreadable(error.to_string()))),
        };
        let is_binary = trouble.is_some() && text.contains('\0');
        // The runtime reads even `Main.json` with its YAML parser.
        let is_json = path.extension().is_some_and(|extension| extension == "json") && !path.ends_with("Main.json");
        let document = match is_json {
            _ if is_binary => Document::default(),
            true => syntax::parse_json(&text, file),
            false => syntax::parse(&text, file, cache),
        };
        Self { path: path.to_owned(), text, encoding, document, trouble, lines: OnceLock::new() }
    }

    pub fn root(&self) -> Option<&Node> {
        self.document.root.as_ref()
    }

    pub fn is_sound(&self) -> bool {
        self.trouble.is_none() && self.document.errors.is_empty()
    }

    pub fn lines(&self) -> &LineIndex {
        self.lines.get_or_init(|| LineIndex::new(&self.text))
    }

    pub fn position(&self, offset: u32) -> Position {
        self.lines().position(&self.text, offset as usize)
    }

    /// The bytes of the line that holds `offset`, without its ending.
    pub fn line_at(&self, offset: u32) -> std::ops::Range<usize> {
        self.lines().line(&self.text, self.lines().line_of(offset as usize))
    }

    /// Where the line after that of `offset` starts, or the end of the text.
    pub fn next_line(&self, offset: u32) -> usize {
        self.lines().start(&self.text, self.lines().line_of(offset as usize) + 1)
    }

    /// The column of `offset` in bytes, counted from 0.
    pub fn column(&self, offset: u32) -> usize {
        offset as usize - self.line_at(offset).start
    }

    pub fn newline(&self) -> &'static str {
        match self.text.find(['\n', '\r']).map(|at| &self.text[at..]) {
            Some(rest) if rest.starts_with("\r\n") => "\r\n",
            Some(rest) if rest.starts_with('\r') => "\r",
            _ => "\n",
        }
    }

    /// How far this file indents a nested mapping.
    pub fn indent_width(&self) -> usize {
        let sections = self.root().map_or(&[][..], Node::entries).iter();
        let mut nested = sections.filter(|section| section.value.mapping().is_some_and(|mapping| !mapping.flow));
        let width = |section: &syntax::Entry| {
            self.column(section.value.span.start).checked_sub(self.column(section.key.span.start))
        };
        nested.next().and_then(width).filter(|&width| width > 0).unwrap_or(2)
    }

    pub fn steps_to(&self, span: Span) -> Vec<Step<'_>> {
        self.root().map(|root| root.steps_to(span)).unwrap_or_default()
    }

    /// The first thing that keeps a file of data from being used, with its line.
    pub fn first_error(&self) -> Option<String> {
        let at = |offset: u32, words: &dyn std::fmt::Display| format!("line {}: {words}", self.position(offset).line);
        match &self.trouble {
            Some(Trouble::Unreadable(cause)) => Some(format!("cannot be read: {cause}")),
            Some(Trouble::NotText(offset)) => Some(at(*offset as u32, &"this is not UTF-8 text")),
            None => {
                let syntax = self.document.errors.first().map(|error| at(error.span.start, &error.cause));
                syntax.or_else(|| {
                    self.document.duplicates.first().map(|(key, _)| at(key.start, &"this key is written twice"))
                })
            }
        }
    }
}

/// The text of a file that is not YAML, in any encoding that [`Source`] reads.
pub fn decode_text(bytes: &[u8]) -> String {
    decode(bytes).0
}

fn decode(bytes: &[u8]) -> (String, Encoding, Option<Trouble>) {
    let (encoding, bytes) = match bytes {
        [0xef, 0xbb, 0xbf, rest @ ..] => (Encoding::Utf8WithMark, rest),
        [0xff, 0xfe, rest @ ..] => (Encoding::Utf16 { big_endian: false }, rest),
        [0xfe, 0xff, rest @ ..] => (Encoding::Utf16 { big_endian: true }, rest),
        _ => (Encoding::Utf8, bytes),
    };
    if let Encoding::Utf16 { big_endian } = encoding {
        let (pairs, odd) = bytes.as_chunks();
        let unit = if big_endian { u16::from_be_bytes } else { u16::from_le_bytes };
        let units: Vec<u16> = pairs.iter().copied().map(unit).collect();
        let text = String::from_utf16_lossy(&units);
        let is_whole = odd.is_empty() && text.encode_utf16().eq(units);
        let trouble = (!is_whole).then(|| Trouble::NotText(text.find('\u{fffd}').unwrap_or(text.len())));
        return (text, encoding, trouble);
    }
    let invalid = std::str::from_utf8(bytes).err().map(|error| error.valid_up_to());
    // UTF-16 without its mark passes for UTF-8, but for the zeros.
    let trouble = invalid.or_else(|| bytes.iter().take(2).position(|&byte| byte == 0)).map(Trouble::NotText);
    (String::from_utf8_lossy(bytes).into_owned(), encoding, trouble)
}

impl Encoding {
    pub fn encode(self, text: &str) -> Vec<u8> {
        match self {
            Self::Utf8 => text.into(),
            Self::Utf8WithMark => format!("\u{feff}{text}").into(),
            Self::Utf16 { big_endian } => {
                let unit = if big_endian { u16::to_be_bytes } else { u16::to_le_bytes };
                std::iter::once(0xfeff).chain(text.encode_utf16()).flat_map(unit).collect()
            }
        }
    }
}

/// The files of one project; a [`FileId`] is a place in it.
#[derive(Clone, Default)]
pub struct Sources(Vec<Arc<Source>>);

impl Sources {
    pub fn add(
        &mut self,
        path: &Path,
        read: io::Result<Arc<[u8]>>,
        cache: Option<&ChunkCache>,
    ) -> (FileId, Arc<Source>) {
        let file = FileId(self.0.len() as u32);
        let source = Arc::new(Source::new(path, read, file, cache));
        self.0.push(source.clone());
        (file, source)
    }

    /// Adds a file that is not to be judged as YAML.
    pub fn add_unparsed(&mut self, path: &Path, text: String) {
        let (document, lines) = Default::default();
        self.0.push(Arc::new(Source {
            path: path.to_owned(),
            text,
            encoding: Encoding::Utf8,
            document,
            trouble: None,
            lines,
        }));
    }

    pub fn get(&self, file: FileId) -> &Arc<Source> {
        &self.0[file.0 as usize]
    }

    pub fn find(&self, path: &Path) -> Option<FileId> {
        self.iter().find(|(_, source)| source.path == path).map(|(file, _)| file)
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Arc<Source>)> {
        (0..).map(FileId).zip(&self.0)
    }

    pub fn text(&self, span: Span) -> &str {
        self.get(span.file).text.get(span.range()).unwrap_or_default()
    }
}

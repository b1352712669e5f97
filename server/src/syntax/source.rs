//! Files as text and as trees.

use std::io;
use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::{Arc, OnceLock};

use foldhash::HashMap;

use super::encoding::{self, DecodedText};
pub use super::encoding::{Encoding, decode_text};
use super::{Cause, ChunkCache, Document, LineIndex, Node, Position, Step};
use crate::base::{FileId, Span};

const DEFAULT_INDENT_WIDTH: usize = 2;

pub struct Source {
    pub path: PathBuf,
    /// Without a byte order mark.
    pub text: String,
    pub encoding: Encoding,
    pub document: Document,
    pub trouble: Option<Trouble>,
    lines: OnceLock<LineIndex>,
}

/// Why a file's text is missing or incomplete.
pub enum Trouble {
    Unreadable(String),
    /// The offset of the first byte that is not text.
    NotText(usize),
}

/// What keeps a file of data from being used. The caller names the file.
#[derive(Debug, thiserror::Error)]
pub enum SourceError {
    #[error("cannot be read: {0}")]
    Unreadable(String),
    #[error("line {line}: this is not UTF-8 text")]
    NotText { line: usize },
    #[error("line {line}: {cause}")]
    Syntax { line: usize, cause: Cause },
    #[error("line {line}: this key is written twice")]
    DuplicateKey { line: usize },
}

impl Source {
    pub fn new(path: &Path, read: io::Result<Arc<[u8]>>, file: FileId, cache: Option<&ChunkCache>) -> Self {
        let bytes = match read {
            Ok(bytes) => bytes,
            Err(error) => {
                let trouble = Some(Trouble::Unreadable(error.to_string()));
                return Self { trouble, ..Self::unparsed(path, String::new()) };
            }
        };

        let DecodedText { text, encoding, first_invalid } = encoding::decode(&bytes);
        let is_binary = first_invalid.is_some() && text.contains('\0');
        // The runtime reads even `Main.json` with its YAML parser.
        let is_json = has_json_extension(path) && !path.ends_with("Main.json");
        let document = if is_binary {
            Document::default()
        } else if is_json {
            super::parse_json(&text, file)
        } else {
            super::parse(&text, file, cache)
        };

        let trouble = first_invalid.map(Trouble::NotText);
        Self { path: path.to_owned(), text, encoding, document, trouble, lines: OnceLock::new() }
    }

    /// The same file with another text.
    pub fn with_text(&self, text: &str, file: FileId) -> Self {
        Self::new(&self.path, Ok(self.encoding.encode(text).into()), file, None)
    }

    fn unparsed(path: &Path, text: String) -> Self {
        Self {
            path: path.to_owned(),
            text,
            encoding: Encoding::Utf8,
            document: Document::default(),
            trouble: None,
            lines: OnceLock::new(),
        }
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
    pub fn line_at(&self, offset: u32) -> Range<usize> {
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

    /// The ending of the first line.
    pub fn newline(&self) -> &'static str {
        let Some(at) = self.text.find(['\n', '\r']) else { return "\n" };
        match self.text.as_bytes()[at..] {
            [b'\r', b'\n', ..] => "\r\n",
            [b'\r', ..] => "\r",
            _ => "\n",
        }
    }

    /// How far this file indents a nested mapping.
    pub fn indent_width(&self) -> usize {
        let sections = self.root().map_or(&[][..], Node::entries);
        let Some(section) = sections.iter().find(|section| section.value.is_block_mapping()) else {
            return DEFAULT_INDENT_WIDTH;
        };

        let outer = self.column(section.key.span.start);
        let inner = self.column(section.value.span.start);
        if inner > outer { inner - outer } else { DEFAULT_INDENT_WIDTH }
    }

    pub fn steps_to(&self, span: Span) -> Vec<Step<'_>> {
        self.root().map(|root| root.steps_to(span)).unwrap_or_default()
    }

    /// The key or scalar that holds `span`.
    pub fn scalar_at(&self, span: Span) -> Option<&Node> {
        let node = match *self.steps_to(span).last()? {
            Step::Entry(_, entry) if entry.key.span.contains(span) => &entry.key,
            step => step.node(),
        };
        if node.scalar().is_some() && node.span.contains(span) { Some(node) } else { None }
    }

    /// The first thing that keeps a file of data from being used.
    pub fn first_error(&self) -> Option<SourceError> {
        let line = |offset: u32| self.position(offset).line;
        match &self.trouble {
            Some(Trouble::Unreadable(cause)) => return Some(SourceError::Unreadable(cause.clone())),
            Some(Trouble::NotText(offset)) => return Some(SourceError::NotText { line: line(*offset as u32) }),
            None => {}
        }

        if let Some(error) = self.document.errors.first() {
            return Some(SourceError::Syntax { line: line(error.span.start), cause: error.cause.clone() });
        }
        let (later_key, _) = self.document.duplicates.first()?;
        Some(SourceError::DuplicateKey { line: line(later_key.start) })
    }
}

pub(super) fn has_json_extension(path: &Path) -> bool {
    path.extension().is_some_and(|extension| extension == "json")
}

/// The files of one project; a [`FileId`] is a place in it.
#[derive(Clone, Default)]
pub struct Sources {
    all: Vec<Arc<Source>>,
    by_path: HashMap<Arc<Path>, FileId>,
}

impl Sources {
    pub fn add(
        &mut self,
        path: &Path,
        read: io::Result<Arc<[u8]>>,
        cache: Option<&ChunkCache>,
    ) -> (FileId, Arc<Source>) {
        let source = Arc::new(Source::new(path, read, self.next_file(), cache));
        (self.push(source.clone()), source)
    }

    /// Adds a file that is not to be judged as YAML.
    pub fn add_unparsed(&mut self, path: &Path, text: String) -> FileId {
        self.push(Arc::new(Source::unparsed(path, text)))
    }

    fn push(&mut self, source: Arc<Source>) -> FileId {
        let file = self.next_file();
        self.by_path.entry(source.path.as_path().into()).or_insert(file);
        self.all.push(source);
        file
    }

    fn next_file(&self) -> FileId {
        FileId(self.all.len() as u32)
    }

    pub fn get(&self, file: FileId) -> &Arc<Source> {
        &self.all[file.0 as usize]
    }

    pub fn find(&self, path: &Path) -> Option<FileId> {
        self.by_path.get(path).copied()
    }

    pub fn iter(&self) -> impl Iterator<Item = (FileId, &Arc<Source>)> {
        (0..).map(FileId).zip(&self.all)
    }

    /// How much text they hold.
    pub fn bytes(&self) -> usize {
        self.all.iter().map(|source| source.text.len()).sum()
    }

    pub fn text(&self, span: Span) -> &str {
        self.get(span.file).text.get(span.range()).unwrap_or_default()
    }
}

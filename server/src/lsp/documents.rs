//! The text of the files that are open.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use ropey::Rope;
use tower_lsp::lsp_types::{Position, TextDocumentContentChangeEvent, Url};

use crate::files;
use crate::syntax::LineIndex;

#[derive(Clone)]
pub struct OpenDocument {
    /// As the client spelt it.
    pub uri: Url,
    pub version: i32,
    rope: Rope,
    pub bytes: Arc<[u8]>,
    /// The projects that it belongs to; none for a file that is not Pulumi's.
    pub manifests: Vec<PathBuf>,
    /// Why the text may not be the editor's. That lasts until the editor sends all of it.
    pub out_of_step: Option<String>,
}

pub enum Documents {
    All,
    These(BTreeMap<PathBuf, Url>),
}

impl OpenDocument {
    pub fn new(uri: Url, version: i32, text: &str) -> Self {
        Self {
            uri,
            version,
            rope: Rope::from_str(text),
            bytes: text.as_bytes().into(),
            manifests: Vec::new(),
            out_of_step: None,
        }
    }

    pub fn edit(&mut self, version: i32, changes: Vec<TextDocumentContentChangeEvent>) {
        for change in changes {
            let Some(range) = change.range else {
                self.rope = Rope::from_str(&change.text);
                self.out_of_step = None;
                continue;
            };
            let (Some(start), Some(end)) = (self.index(range.start), self.index(range.end)) else {
                self.out_of_step = Some("an edit cut a character in two".into());
                continue;
            };

            self.rope.remove(start..end.max(start));
            self.rope.insert(start, &change.text);
        }

        self.version = version;
        self.bytes = String::from(&self.rope).as_bytes().into();
    }

    /// U+FFFD may stand for half of a surrogate pair, whose other half came in another edit.
    pub fn is_in_doubt(&self) -> bool {
        self.out_of_step.is_some() || self.rope.chunks().any(|chunk| chunk.contains(char::REPLACEMENT_CHARACTER))
    }

    /// A column past the end of its line means the end, and so does a line past the last.
    /// `None` between the halves of a surrogate pair.
    fn index(&self, position: Position) -> Option<usize> {
        let Some(line) = self.rope.get_line(position.line as usize) else { return Some(self.rope.len_chars()) };

        let from_end = line.chars_at(line.len_chars()).reversed();
        let line_break = from_end.take_while(|character| matches!(character, '\n' | '\r')).count();
        let width = line.len_utf16_cu() - line_break;

        let units = width.min(position.character as usize);
        let column = line.utf16_cu_to_char(units);
        if line.char_to_utf16_cu(column) != units {
            return None;
        }
        Some(self.rope.line_to_char(position.line as usize) + column)
    }
}

/// The lines of a document's bytes, as LSP counts them and without their endings.
pub fn lines(bytes: &[u8]) -> Vec<&str> {
    let text = str::from_utf8(bytes).unwrap_or_default();
    let index = LineIndex::new(text);
    (0..=index.line_of(text.len())).map(|line| &text[index.line(text, line)]).collect()
}

/// Only `file:` counts: a diff view's `git:` copy must not pass for the real file.
pub fn path_of(uri: &Url) -> Option<PathBuf> {
    if uri.scheme() != "file" {
        return None;
    }

    let path = files::normalize(&uri.to_file_path().ok()?);
    Some(with_capital_drive(&path).unwrap_or(path))
}

/// Clients differ on the case of a Windows drive letter.
fn with_capital_drive(path: &Path) -> Option<PathBuf> {
    if !cfg!(windows) {
        return None;
    }

    let (drive, rest) = path.to_str()?.split_once(':')?;
    Some(format!("{}:{rest}", drive.to_ascii_uppercase()).into())
}

#[cfg(test)]
mod tests {
    use tower_lsp::lsp_types::Range;

    use super::*;

    /// Any dependency that turned on ropey's `unicode_lines` would break this.
    #[test]
    fn lines_end_only_where_lsp_says_and_columns_count_utf16() {
        let mut document = OpenDocument::new("file:///a".parse().unwrap(), 1, "a\u{c}\u{2028}b\r\n😀c\rd");
        let insert = |line, character, text: &str| {
            let at = Position { line, character };
            TextDocumentContentChangeEvent { range: Some(Range::new(at, at)), range_length: None, text: text.into() }
        };
        document.edit(2, vec![insert(0, 99, "1"), insert(1, 2, "2"), insert(2, 0, "3"), insert(9, 0, "4")]);
        assert_eq!(&*document.bytes, "a\u{c}\u{2028}b1\r\n😀2c\r3d4".as_bytes());
    }
}

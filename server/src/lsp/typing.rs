//! Where the user is writing.

use std::ops::{Range, RangeInclusive};
use std::path::{Path, PathBuf};
use std::time::{Duration, Instant};

use tower_lsp::lsp_types::TextDocumentContentChangeEvent as Change;

use super::documents::lines;
use crate::diagnostics::Waits;

/// After this long with no edit, the work has paused.
pub const PAUSE: Duration = Duration::from_millis(1500);

/// In bytes. An accepted completion may bring a whole scaffold.
const LONGEST_INSERTION: usize = 1000;

#[derive(Clone)]
pub struct Typing {
    pub path: PathBuf,
    /// The document's version after the latest keystroke.
    pub version: i32,
    /// The line of that keystroke, and those below it that a completion has brought to be filled in.
    lines: RangeInclusive<usize>,
    /// The pause counts from when the keystroke's findings are out, however long they took.
    pub pauses_at: Option<Instant>,
}

/// The lines on which findings wait.
pub struct Area {
    lines: RangeInclusive<usize>,
    /// The keys that those lines stand under, from the innermost, with their indentation.
    headings: Vec<(usize, usize)>,
    declaration: Range<usize>,
}

impl Typing {
    /// `None` if the changes do not look like typing: a whole text, a large paste, or edits in several places.
    pub fn after(earlier: Option<Self>, path: &Path, version: i32, changes: &[Change]) -> Option<Self> {
        let mut lines = earlier.filter(|earlier| earlier.path == path).map(|earlier| earlier.lines);
        for (index, change) in changes.iter().enumerate() {
            let range = change.range?;
            let start = range.start.line as usize;
            let removed = (range.end.line as usize).saturating_sub(start);
            let is_idle = change.text.is_empty() && range.start == range.end;
            if is_idle || removed > 1 || change.text.len() > LONGEST_INSERTION {
                return None;
            }

            let near = lines.filter(|lines| *lines.start() <= start + 1 && start <= lines.end() + 1);
            if index > 0 && near.is_none() {
                return None;
            }
            let lines_below = near.map_or(0, |lines| lines.end().saturating_sub(start + removed));
            lines = Some(start..=start + change.text.matches('\n').count() + lines_below);
        }

        let lines = lines.filter(|_| !changes.is_empty())?;
        Some(Self { path: path.to_owned(), version, lines, pauses_at: None })
    }

    /// Goes by indentation, since the text may not parse.
    pub fn area(&self, text: &[u8]) -> Area {
        let indents: Vec<_> = lines(text).into_iter().map(indentation).collect();
        let written = indents.iter().enumerate().filter_map(|(line, indent)| Some((line, (*indent)?)));

        // On a line that is still blank, the work on the line above goes on.
        let mut above = written.clone().rev().skip_while(|(line, _)| line > self.lines.start());
        let mut headings = Vec::from_iter(above.next());
        for (line, indent) in above {
            if headings.last().is_some_and(|&(_, inner)| indent < inner) {
                headings.push((line, indent));
            }
        }

        // Declarations stand one level below their section. A syntax error may show only on the line after one.
        let (start, depth) = headings.iter().rev().take(2).next_back().copied().unwrap_or_default();
        let next = written.skip_while(|(line, _)| line <= self.lines.end()).find(|&(_, indent)| indent <= depth);
        let end = next.map_or(indents.len(), |(line, _)| line + 1);
        Area { lines: self.lines.clone(), headings, declaration: start..end }
    }
}

impl Area {
    /// Whether a finding that starts on `line` may only say that the writing is unfinished.
    pub fn excuses(&self, waits: Waits, line: usize) -> bool {
        let is_on_line = self.lines.contains(&line) || self.headings.iter().any(|&(heading, _)| heading == line);
        match waits {
            Waits::Never => false,
            Waits::ForLine => is_on_line,
            Waits::ForDeclaration => is_on_line || self.declaration.contains(&line),
        }
    }
}

/// `None` for a line that is blank, or a comment. An item counts as deeper than a key in its dash's column.
fn indentation(line: &str) -> Option<usize> {
    let content = line.trim_ascii_start();
    let width = line.len() - content.len();
    match content.bytes().next()? {
        b'#' => None,
        b'-' => Some(width + 1),
        _ => Some(width),
    }
}

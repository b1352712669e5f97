//! Scans the document line by line: markers, directives, items and keys.

use super::{LineKind, LogicalLine, Scanned, Scanner};
use crate::base::limits::{FILE_PARTS, NESTING};
use crate::syntax::{Cause, Layout, SyntaxError};

/// What has been seen before the document's content.
#[derive(Default)]
struct Prologue {
    has_start_marker: bool,
    /// What to report if no `---` follows a directive.
    pending_directive: Option<SyntaxError>,
}

impl Scanner<'_> {
    pub(super) fn document(&mut self) {
        let mut prologue = Prologue::default();
        let mut start = 0;
        // Past the limit the text is refused, so the rest need not be scanned.
        while start < self.input.len() && self.scan.lines.len() + self.scan.comments.len() <= FILE_PARTS {
            let indented = self.input.skip_spaces(start);
            let content = self.input.skip_spaces_and_tabs(indented);
            let has_begun = prologue.has_start_marker || !self.scan.lines.is_empty();

            let end = if self.input.ends_line(content) {
                self.empty_line(start, content)
            } else if self.input.is_marker(start) {
                if has_begun || self.input.byte(start) == b'.' {
                    self.scan.end = start;
                    return;
                }
                prologue = Prologue { has_start_marker: true, pending_directive: None };
                self.start_marker(start)
            } else if self.input.byte(start) == b'%' && !has_begun {
                self.directive(start, &mut prologue)
            } else {
                if let Some(error) = prologue.pending_directive.take() {
                    self.scan.errors.push(error);
                }
                self.line(start, indented)
            };
            start = self.input.next_line(end);
        }
    }

    /// A line with at most a comment, which is at `content`.
    fn empty_line(&mut self, start: usize, content: usize) -> usize {
        // yaml.v3 lets tabs indent a comment that goes on from another.
        if self.input.byte(content) == b'#' && self.follows_comment(start) {
            self.fill(start..content, b' ');
        }
        self.finish_line(content)
    }

    fn follows_comment(&self, start: usize) -> bool {
        let Some(comment) = self.scan.comments.last() else { return false };
        self.input.slice(comment.end as usize..start).iter().all(u8::is_ascii_whitespace)
    }

    /// `---`, and what follows on its line.
    fn start_marker(&mut self, start: usize) -> usize {
        self.fill(start..start + 3, b' ');

        let content = self.input.skip_spaces_and_tabs(start + 3);
        if self.input.ends_line(content) { self.finish_line(content) } else { self.line(start, content) }
    }

    fn directive(&mut self, start: usize, prologue: &mut Prologue) -> usize {
        let end = self.input.line_end(start);
        let words = self.input.slice(start..end);
        let error = self.error(start..end, Cause::Directive);

        if words.starts_with(b"%YAML 1.1") || words.starts_with(b"%TAG ") {
            prologue.pending_directive = Some(error);
        } else {
            self.scan.errors.push(error);
        }
        end
    }

    /// Scans from `at`, the first token of the line at `start`. Returns the end of the last line that it took.
    fn line(&mut self, start: usize, mut at: usize) -> usize {
        let still_open = self.indents.partition_point(|&column| column <= at - start);
        self.indents.truncate(still_open);

        loop {
            let indent = at - start;
            if self.indents.len() >= NESTING && self.indents.last() != Some(&indent) {
                return self.too_deep(at, indent);
            }
            let Some(kind) = self.indicator(at) else { return self.entry_line(at, indent) };

            self.open_collection(indent);
            self.scan.lines.push(LogicalLine { at, indent, kind, error: None });

            at = self.input.skip_spaces_and_tabs(at + 1);
            if self.input.ends_line(at) {
                return self.finish_line(at);
            }
        }
    }

    /// The kind of line that a sign at `at` starts.
    fn indicator(&self, at: usize) -> Option<LineKind> {
        if !self.input.is_blank(at + 1) {
            return None;
        }
        match self.input.byte(at) {
            b'-' => Some(LineKind::Item),
            b'?' => Some(LineKind::ExplicitKey),
            b':' => Some(LineKind::ExplicitValue),
            _ => None,
        }
    }

    /// Skips a line that is nested too deep. A run of them is one error.
    fn too_deep(&mut self, at: usize, indent: usize) -> usize {
        let last_error = self.scan.lines.last().and_then(|line| line.error.as_ref());
        if last_error.is_none_or(|error| error.cause != Cause::TooDeep) {
            let error = Some(self.error_at(at, Cause::TooDeep));
            self.scan.lines.push(LogicalLine { at, indent, kind: LineKind::Value, error });
        }
        self.input.line_end(at)
    }

    /// Adds the logical line of the entry at `at`, with its error if it has one.
    fn entry_line(&mut self, at: usize, indent: usize) -> usize {
        let mut line = LogicalLine { at, indent, kind: LineKind::Value, error: None };
        let comments_before = self.scan.comments.len();

        let end = match self.entry(&mut line) {
            Ok(end) => end,
            Err(error) => {
                // Scanning goes on after the faulty line, so what was read past it must be as it was.
                let end = self.input.line_end(error.span.start as usize);
                self.unfill_from(end);
                self.scan.comments.truncate(comments_before);
                self.line_error = Some(error);
                end
            }
        };

        line.error = self.line_error.take();
        self.scan.lines.push(line);
        end
    }

    /// Scans `key: value` or a lone value. What is malformed past that stays in the skeleton for libyaml to word.
    fn entry(&mut self, line: &mut LogicalLine) -> Scanned {
        let mut at = line.at;
        loop {
            let start = self.anchors_and_tags(at);
            if self.input.ends_line(start) {
                if let LineKind::Key { opens, .. } = &mut line.kind {
                    *opens = true;
                }
                return Ok(self.finish_line(start));
            }

            let end = match self.input.byte(start) {
                b'|' | b'>' => return self.block_scalar(start),
                b'"' | b'\'' => self.quoted(start, Layout::Block)?,
                b'[' | b'{' => self.flow_collection(start)?,
                b'*' => self.alias(start),
                _ if self.input.can_start_plain(start) => self.plain_in_block(start),
                _ => return Ok(self.malformed(start)),
            };

            let next = self.input.skip_spaces_and_tabs(end);
            if self.input.ends_line(next) {
                return Ok(self.finish_line(next));
            }
            let has_key = line.kind != LineKind::Value;
            if has_key || !self.input.is_key_colon(next) {
                return Ok(self.malformed(next));
            }
            // A key lies on one line.
            if self.input.line_end(start) < end {
                return Err(self.error_at(start, Cause::ExpectedKey));
            }

            line.kind = LineKind::Key { colon: next, opens: false };
            self.open_collection(line.indent);
            at = self.input.skip_spaces_and_tabs(next + 1);
        }
    }

    /// Keeps the offending character and blanks the rest of its line.
    fn malformed(&mut self, at: usize) -> usize {
        let offender = self.input.byte(at);
        if !offender.is_ascii_graphic() && offender != b'\t' {
            self.fill(at..at + 1, b'x');
        }

        let end = self.input.line_end(at);
        self.fill(at + 1..end, b' ');
        end
    }

    fn open_collection(&mut self, indent: usize) {
        if self.indents.last().is_none_or(|&last| last < indent) {
            self.indents.push(indent);
        }
    }
}

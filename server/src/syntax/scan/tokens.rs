//! Scans scalars, anchors, tags, aliases and comments, and masks their text in the skeleton.

use super::{BlockScalar, Scanned, Scanner};
use crate::base::Span;
use crate::syntax::{Cause, Layout, SyntaxError};

/// The `|` or `>` of a block scalar, with its flags.
struct BlockHeader {
    end: usize,
    /// The content's indentation, counted from the parent's.
    stated_indent: Option<usize>,
}

/// The lines of a block scalar.
struct BlockContent {
    indent: usize,
    /// The end of the last line that is not blank.
    end: Option<usize>,
}

impl Scanner<'_> {
    pub(super) fn plain_in_block(&mut self, at: usize) -> usize {
        let mut end = self.input.plain_end(at, Layout::Block);
        while let Some(later_end) = self.plain_continuation(end) {
            end = later_end;
        }
        self.fill(at..end, b'x');
        end
    }

    /// The end of the next line of a plain scalar that has been read up to `end`, if it has one.
    fn plain_continuation(&self, end: usize) -> Option<usize> {
        let input = self.input;
        if !input.is_break(input.skip_spaces_and_tabs(end)) {
            return None;
        }

        let start = input.next_filled_line(end);
        let indented = input.skip_spaces(start);
        let content = input.skip_spaces_and_tabs(indented);
        let is_deeper = self.indents.last().is_none_or(|&parent| indented - start > parent);
        if !is_deeper || input.ends_line(content) || input.is_marker(start) {
            return None;
        }

        // A line with a key is an error; left as a line of its own, it is the one that gets the blame.
        let later_end = input.plain_end(content, Layout::Block);
        if !input.ends_line(input.skip_spaces_and_tabs(later_end)) {
            return None;
        }
        Some(later_end)
    }

    pub(super) fn quoted(&mut self, opener: usize, layout: Layout) -> Scanned {
        let input = self.input;
        let quote = input.byte(opener);
        let limit = self.search_limit(opener);
        let mut at = opener + 1;
        let mut is_multiline = false;

        while at < limit {
            match input.byte(at) {
                b'\\' if quote == b'"' && !input.is_break(at + 1) => at += 1,
                b'\'' if quote == b'\'' && input.byte(at + 1) == b'\'' => at += 1,
                b'\n' | b'\r' if input.is_marker(at + 1) => break,
                b'\n' | b'\r' => is_multiline = true,
                byte if byte == quote => {
                    // Text after it shows that this quote opens a later string, and ours was left open.
                    if is_multiline && !self.value_can_end_at(at + 1, layout) {
                        break;
                    }
                    self.fill(opener + 1..at, b'x');
                    return Ok(at + 1);
                }
                _ => {}
            }
            at += 1;
        }

        if at >= input.len() {
            self.long_searches += 1;
        }
        Err(self.error_at(opener, Cause::Unclosed(quote as char)))
    }

    fn value_can_end_at(&self, end: usize, layout: Layout) -> bool {
        let next = self.input.skip_spaces_and_tabs(end);
        self.input.ends_line(next) || (layout == Layout::Flow && b",]}:".contains(&self.input.byte(next)))
    }

    /// Returns the end of the scalar's last line.
    pub(super) fn block_scalar(&mut self, at: usize) -> Scanned {
        let header = self.block_header(at)?;
        let header_line_end = self.finish_line(self.input.skip_spaces_and_tabs(header.end));
        let content = self.block_content(self.input.next_line(header_line_end), &header)?;
        self.scan.block_scalars.push(BlockScalar { at, indent: content.indent });

        // In quotes, it cannot run on into the next line as a plain scalar would.
        let end = content.end.unwrap_or(header.end);
        self.fill(at..end, b'x');
        if end - at >= 2 {
            self.scan.skeleton[at] = b'"';
            self.scan.skeleton[end - 1] = b'"';
        }
        Ok(content.end.unwrap_or(header_line_end))
    }

    fn block_header(&self, at: usize) -> Result<BlockHeader, SyntaxError> {
        let end = self.input.skip_while(at + 1, |byte| matches!(byte, b'+' | b'-' | b'1'..=b'9'));
        let flags = self.input.slice(at + 1..end);
        let digits = flags.iter().filter(|flag| flag.is_ascii_digit()).count();
        let signs = flags.len() - digits;
        if digits > 1 || signs > 1 || !self.input.ends_line(self.input.skip_spaces_and_tabs(end)) {
            return Err(self.error(at..self.input.line_end(at), Cause::BlockScalarHeader));
        }

        let digit = flags.iter().find(|flag| flag.is_ascii_digit());
        Ok(BlockHeader { end, stated_indent: digit.map(|digit| usize::from(digit - b'0')) })
    }

    fn block_content(&self, mut start: usize, header: &BlockHeader) -> Result<BlockContent, SyntaxError> {
        let parent = self.indents.last().copied().unwrap_or(0);
        // Unless it is stated, the first line of text sets it.
        let mut indent = header.stated_indent.map(|stated| parent + stated);
        let mut least_indent = parent + 1;
        let mut end = None;

        while start < self.input.len() {
            let content = self.input.skip_spaces(start);
            if indent.is_none() && self.input.byte(content) == b'\t' {
                return Err(self.error_at(content, Cause::TabInBlockScalar));
            }

            let spaces = content - start;
            let line_end = self.input.line_end(content);
            least_indent = least_indent.max(spaces);
            if content < line_end {
                if spaces < *indent.get_or_insert(least_indent) {
                    break;
                }
                end = Some(line_end);
            }
            start = self.input.next_line(line_end);
        }
        Ok(BlockContent { indent: indent.unwrap_or(least_indent), end })
    }

    /// Takes any that are at `at`, and the blanks after them.
    pub(super) fn anchors_and_tags(&mut self, mut at: usize) -> usize {
        loop {
            let end = match self.input.byte(at) {
                b'&' => self.anchor(at),
                b'!' => self.tag(at),
                _ => return at,
            };
            at = self.input.skip_spaces_and_tabs(end);
        }
    }

    fn anchor(&mut self, at: usize) -> usize {
        let input = self.input;
        let end = input.anchor_name_end(at + 1);
        if input.is_blank(end) || b",]}".contains(&input.byte(end)) || input.is_key_colon(end) {
            self.fill(at + 1..end, b'x');
            return end;
        }

        // Text that touches the name would join it in the skeleton, so it becomes what libyaml refuses.
        let end = input.character_end(end);
        self.fill(at + 1..end, b'.');
        end
    }

    fn tag(&mut self, at: usize) -> usize {
        let end = self.input.word_end(at);
        self.fill(at + 1..end, b'x');
        end
    }

    pub(super) fn alias(&mut self, at: usize) -> usize {
        let end = self.input.anchor_name_end(at + 1);
        // A lone `*` stays, for libyaml to refuse.
        if end > at + 1 {
            self.fill(at..end, b'x');
        }
        end
    }

    /// Takes the comment at `at`, if there is one, and returns the end of the line.
    pub(super) fn finish_line(&mut self, at: usize) -> usize {
        let end = self.input.line_end(at);
        if self.input.byte(at) == b'#' {
            self.scan.comments.push(Span::new(self.file, at..end));
            self.fill(at + 1..end, b' ');
        }
        end
    }
}

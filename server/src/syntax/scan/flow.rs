//! Scans `[...]` and `{...}`, which become one line in the skeleton.

use super::{Scanned, Scanner};
use crate::base::limits::NESTING;
use crate::syntax::{Cause, Layout};

impl Scanner<'_> {
    pub(super) fn flow_collection(&mut self, opener: usize) -> Scanned {
        let limit = self.search_limit(opener);
        let mut at = opener;
        let mut depth = 0;
        // Where the last token ended, if it was a plain scalar. One may go on over several lines.
        let mut plain_end = None;

        while at < limit {
            if self.input.is_break(at) && self.input.is_marker(at + 1) {
                break;
            }
            if self.input.is_blank(at) {
                self.fill(at..at + 1, b' ');
                at += 1;
                continue;
            }
            if let Some(end) = self.plain_in_flow(at, plain_end) {
                plain_end = Some(end);
                at = end;
                continue;
            }

            match self.input.byte(at) {
                b'[' | b'{' if self.indents.len() + depth >= NESTING => return Err(self.error_at(at, Cause::TooDeep)),
                b'[' | b'{' => depth += 1,
                b']' | b'}' if depth == 1 => return Ok(at + 1),
                b']' | b'}' => depth -= 1,
                b'?' if plain_end.is_some() && self.line_error.is_none() => {
                    self.line_error = Some(self.error_at(at, Cause::QuestionMarkInFlow));
                }
                _ => {}
            }
            plain_end = None;
            at = self.flow_token(at)?;
        }

        self.long_searches += 1;
        Err(self.error_at(opener, Cause::Unclosed(self.input.byte(opener) as char)))
    }

    /// Takes one line of a plain scalar, if one starts at `at` or goes on there from `previous_end`.
    fn plain_in_flow(&mut self, at: usize, previous_end: Option<usize>) -> Option<usize> {
        let is_plain = match self.input.byte(at) {
            b'#' | b'[' | b']' | b'{' | b'}' | b',' | b'?' => false,
            _ if previous_end.is_some() => !self.input.is_key_colon(at),
            b':' | b'"' | b'\'' | b'&' | b'!' | b'*' => false,
            _ => self.input.can_start_plain(at),
        };
        if !is_plain {
            return None;
        }

        let end = self.input.plain_end(at, Layout::Flow).max(at + 1);
        self.fill(previous_end.unwrap_or(at)..end, b'x');
        Some(end)
    }

    /// Takes anything but a plain scalar.
    fn flow_token(&mut self, at: usize) -> Scanned {
        match self.input.byte(at) {
            b'#' => {
                let end = self.finish_line(at);
                self.fill(at..end, b' ');
                Ok(end)
            }
            b'"' | b'\'' => self.quoted(at, Layout::Flow),
            b'&' | b'!' => Ok(self.anchors_and_tags(at)),
            b'*' => Ok(self.alias(at)),
            _ => Ok(at + 1),
        }
    }
}

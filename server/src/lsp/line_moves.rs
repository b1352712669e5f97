//! Where the lines of one text of a file stand in a later one.

use std::time::{Duration, Instant};

use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};
use tower_lsp::lsp_types::Range;

use super::documents::lines;

/// After this long, what is left of two texts' difference is taken as one change.
const LONGEST_DIFF: Duration = Duration::from_millis(50);

/// By default, nothing has moved.
#[derive(Default)]
pub struct LineMoves {
    by_old_line: Vec<(u32, Fate)>,
}

/// What has become of a line.
#[derive(Clone, Copy, PartialEq)]
pub enum Fate {
    Untouched,
    Changed,
    Removed,
}

impl LineMoves {
    pub fn between(then: &[u8], now: &[u8]) -> Self {
        let deadline = Some(Instant::now() + LONGEST_DIFF);
        let mut by_old_line = Vec::new();
        for operation in capture_diff_slices_deadline(Algorithm::Myers, &lines(then), &lines(now), deadline) {
            let (tag, old, new) = operation.as_tag_tuple();
            let fate = if tag == DiffTag::Equal { Fate::Untouched } else { Fate::Changed };
            by_old_line.extend(new.clone().take(old.len()).map(|line| (line as u32, fate)));

            // Lines that have no counterpart may have been joined to the last that has.
            let last = new.start + new.len().saturating_sub(1);
            by_old_line.resize(old.end.max(by_old_line.len()), (last as u32, Fate::Removed));
        }
        Self { by_old_line }
    }

    /// Moves a range of the old text to the new one, and says what has become of its first line.
    pub fn follow(&self, range: &mut Range) -> Fate {
        let of_line = |line: u32| self.by_old_line.get(line as usize).copied().unwrap_or((line, Fate::Untouched));
        let (start, fate) = of_line(range.start.line);
        range.start.line = start;
        range.end.line = of_line(range.end.line).0;
        range.end = range.end.max(range.start);
        fate
    }
}

//! What a file shows while a line is being written: nothing that only says "unfinished" comes, and nothing flickers.

use foldhash::HashSet;
use tower_lsp::lsp_types::{Diagnostic, NumberOrString};

/// What the client shows for a file, on the lines of its text as it is now.
pub struct Shown {
    /// Those whose lines have not changed.
    untouched: Vec<Diagnostic>,
    on_changed_lines: Vec<Diagnostic>,
}

impl Shown {
    /// `diagnostics` were sent for the text `then`.
    pub fn new(diagnostics: &[Diagnostic], then: &[u8], now: &[u8]) -> Self {
        let (then, now) = (lines(then), lines(now));
        let same_above = then.iter().zip(&now).take_while(|(old, new)| old == new).count();
        let from_below = then[same_above..].iter().rev().zip(now[same_above..].iter().rev());
        let same_below = from_below.take_while(|(old, new)| old == new).count();

        let changed = same_above..then.len() - same_below;
        let follow = |line: &mut u32| {
            if *line as usize >= changed.end {
                *line = (*line as usize + now.len() - then.len()) as u32;
            }
        };

        let mut shown = Self { untouched: Vec::new(), on_changed_lines: Vec::new() };
        for mut diagnostic in diagnostics.iter().cloned() {
            let is_touched = changed.contains(&(diagnostic.range.start.line as usize));
            follow(&mut diagnostic.range.start.line);
            follow(&mut diagnostic.range.end.line);
            diagnostic.range.end = diagnostic.range.end.max(diagnostic.range.start);
            if is_touched { &mut shown.on_changed_lines } else { &mut shown.untouched }.push(diagnostic);
        }
        shown
    }

    /// Parts findings into those that are shown already, perhaps in other words, and those that are new.
    pub fn partition(&self, found: Vec<Diagnostic>) -> (Vec<Diagnostic>, Vec<Diagnostic>) {
        let shown: HashSet<_> = self.untouched.iter().chain(&self.on_changed_lines).map(identity).collect();
        found.into_iter().partition(|each| shown.contains(&identity(each)))
    }

    /// Adds to `found` what it lacks of the untouched findings, since an unfinished line may only be hiding them.
    pub fn keep_in(self, found: &mut Vec<Diagnostic>) {
        let present: HashSet<_> = found.iter().map(identity).collect();
        found.extend(self.untouched.into_iter().filter(|each| !present.contains(&identity(each))));
        found.sort_by_key(|each| each.range.start);
    }
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split(|&byte| byte == b'\n').collect()
}

fn identity(diagnostic: &Diagnostic) -> (u32, Option<NumberOrString>) {
    (diagnostic.range.start.line, diagnostic.code.clone())
}

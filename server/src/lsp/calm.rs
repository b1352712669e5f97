//! What a file shows while it is being written: nothing that only says "unfinished" comes, and nothing flickers.

use std::ops::Range;
use std::sync::Arc;
use std::time::{Duration, Instant};

use foldhash::HashSet;
use similar::{Algorithm, DiffTag, capture_diff_slices_deadline};
use tower_lsp::lsp_types::{Diagnostic, NumberOrString};

use crate::rules;

/// After this long, what is left of two texts' difference is taken as one change.
const LONGEST_DIFF: Duration = Duration::from_millis(50);

/// What the client was last sent for a file.
#[derive(Default)]
pub struct Publication {
    /// `None` for a file that is not open.
    pub version: Option<i32>,
    /// That version's.
    pub text: Option<Arc<[u8]>>,
    pub diagnostics: Vec<Diagnostic>,
}

/// What the client shows for a file, on the lines of its text as it is now.
#[derive(Default)]
pub struct Shown {
    findings: Vec<(Diagnostic, Fate)>,
}

/// What has become of a line.
#[derive(Clone, Copy, PartialEq)]
enum Fate {
    Untouched,
    Changed,
    Removed,
}

/// A finding's line and rule, by which it is known in other words.
pub type Identity = (u32, Option<NumberOrString>);

impl Shown {
    pub fn new(published: &Publication, now: Option<&[u8]>) -> Self {
        if published.diagnostics.is_empty() {
            return Self::default();
        }
        let lines = published.text.as_deref().zip(now).map(|(then, now)| follow_lines(then, now)).unwrap_or_default();
        let follow = |line: u32| lines.get(line as usize).copied().unwrap_or((line, Fate::Untouched));

        let mut findings = Vec::new();
        for mut diagnostic in published.diagnostics.iter().cloned() {
            let (start, fate) = follow(diagnostic.range.start.line);
            diagnostic.range.start.line = start;
            diagnostic.range.end.line = follow(diagnostic.range.end.line).0;
            diagnostic.range.end = diagnostic.range.end.max(diagnostic.range.start);
            findings.push((diagnostic, fate));
        }
        Self { findings }
    }

    pub fn identities(&self) -> HashSet<Identity> {
        self.findings.iter().map(|(each, _)| identity(each)).collect()
    }

    /// Adds to `found` what it lacks of the untouched findings, since an unfinished line may only be hiding them.
    pub fn keep_in(&self, found: &mut Vec<Diagnostic>) {
        let present: HashSet<_> = found.iter().map(identity).collect();
        let lacking =
            self.findings.iter().filter(|(each, fate)| *fate == Fate::Untouched && !present.contains(&identity(each)));
        found.extend(lacking.map(|(each, _)| each.clone()));
    }

    /// The findings of which a draft of these lines says nothing.
    pub fn beyond_draft(&self, lines: &Range<usize>) -> impl Iterator<Item = Diagnostic> {
        let is_judged =
            |each: &Diagnostic| lines.contains(&(each.range.start.line as usize)) && !needs_whole_program(each);
        let kept = self.findings.iter().filter(move |(each, fate)| *fate != Fate::Removed && !is_judged(each));
        kept.map(|(each, _)| each.clone())
    }
}

fn needs_whole_program(diagnostic: &Diagnostic) -> bool {
    let Some(NumberOrString::String(name)) = &diagnostic.code else { return false };
    rules::find(name).is_some_and(|rule| rule.needs_whole_program)
}

/// For each line of `then`, where it is `now`.
fn follow_lines(then: &[u8], now: &[u8]) -> Vec<(u32, Fate)> {
    let deadline = Some(Instant::now() + LONGEST_DIFF);
    let mut followed = Vec::new();
    for operation in capture_diff_slices_deadline(Algorithm::Myers, &lines(then), &lines(now), deadline) {
        let (tag, old, new) = operation.as_tag_tuple();
        let fate = match tag {
            DiffTag::Equal => Fate::Untouched,
            DiffTag::Delete => Fate::Removed,
            DiffTag::Insert | DiffTag::Replace => Fate::Changed,
        };
        let last = new.len().saturating_sub(1);
        followed.extend((0..old.len()).map(|nth| ((new.start + nth.min(last)) as u32, fate)));
    }
    followed
}

fn lines(text: &[u8]) -> Vec<&[u8]> {
    text.split(|&byte| byte == b'\n').collect()
}

pub fn identity(diagnostic: &Diagnostic) -> Identity {
    (diagnostic.range.start.line, diagnostic.code.clone())
}

//! What a file shows while it is being written: nothing that only says "unfinished" comes, and nothing flickers.

use std::ops::Range;
use std::sync::Arc;

use foldhash::HashSet;
use tower_lsp::lsp_types::{Diagnostic, NumberOrString};

use super::documents::OpenDocument;
use super::line_moves::{Fate, LineMoves};
use crate::rules;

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

/// A finding's line and rule, by which it is known in other words.
pub type Identity = (u32, Option<NumberOrString>);

impl Publication {
    /// Whether it was made for this very text. A version does not tell, since it may start anew with each opening.
    pub fn is_for(&self, text: Option<&Arc<[u8]>>) -> bool {
        self.text.as_ref().map(Arc::as_ptr) == text.map(Arc::as_ptr)
    }
}

impl Shown {
    pub fn new(published: &Publication, document: Option<&OpenDocument>) -> Self {
        if published.diagnostics.is_empty() {
            return Self::default();
        }
        let moves = match (&published.text, document) {
            (Some(then), Some(document)) => LineMoves::between(then, &document.bytes),
            _ => LineMoves::default(),
        };

        let mut findings = Vec::new();
        for mut diagnostic in published.diagnostics.iter().cloned() {
            let fate = moves.follow(&mut diagnostic.range);
            for related in diagnostic.related_information.iter_mut().flatten() {
                if document.is_some_and(|document| document.uri == related.location.uri) {
                    moves.follow(&mut related.location.range);
                }
            }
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

pub fn identity(diagnostic: &Diagnostic) -> Identity {
    (diagnostic.range.start.line, diagnostic.code.clone())
}

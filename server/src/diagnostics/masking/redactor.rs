//! Keeps the values at secret places out of everything that is printed.

use std::borrow::Cow;

use foldhash::HashSet;

use crate::base::{FileId, Span};
use crate::syntax::source::Sources;

/// A shorter value is hidden only where it is written: as text it would match by chance.
const SHORTEST_SOUGHT: usize = 6;
const MASK: &str = "********";

#[derive(Clone, Default)]
pub struct Redactor {
    /// Sorted.
    spans: Vec<Span>,
    /// The values, and their lines, by their first bytes.
    texts: foldhash::HashMap<[u8; SHORTEST_SOUGHT], HashSet<String>>,
}

impl Redactor {
    pub fn new(mut spans: Vec<Span>, sources: &Sources) -> Self {
        spans.sort_unstable();
        spans.dedup();
        let mut redactor = Self::default();
        for &span in &spans {
            let node = sources.get(span.file).steps_to(span).last().map(|step| step.node());
            let scalar = node.filter(|node| node.span == span).and_then(|node| node.scalar());
            let text = scalar.map_or(sources.text(span), |scalar| &scalar.text);
            for line in text.lines().map(str::trim).filter(|line| !line.contains("${")) {
                if let Some(start) = line.as_bytes().first_chunk() {
                    redactor.texts.entry(*start).or_default().insert(line.to_owned());
                }
            }
        }
        Self { spans, ..redactor }
    }

    /// For another text than the one that the values were flagged in.
    pub fn without_places(&self) -> Self {
        Self { spans: Vec::new(), texts: self.texts.clone() }
    }

    pub fn spans(&self) -> &[Span] {
        &self.spans
    }

    pub fn covers(&self, span: Span) -> bool {
        self.within(span).next().is_some()
    }

    fn within(&self, range: Span) -> impl Iterator<Item = &Span> {
        let first = self.spans.partition_point(|span| (span.file, span.end) <= (range.file, range.start));
        self.spans[first..].iter().take_while(move |span| span.overlaps(range))
    }

    /// The places in `text` where a flagged value stands as a word of its own.
    fn occurrences(&self, text: &str) -> Vec<std::ops::Range<usize>> {
        if self.texts.is_empty() {
            return Vec::new();
        }
        let bytes = text.as_bytes();
        let is_inside_word = |at: usize| {
            at > 0 && bytes[at - 1].is_ascii_alphanumeric() && bytes.get(at).is_some_and(u8::is_ascii_alphanumeric)
        };

        let mut found = Vec::new();
        for start in (0..bytes.len()).filter(|&start| !is_inside_word(start)) {
            let Some(candidates) = bytes[start..].first_chunk().and_then(|head| self.texts.get(head)) else { continue };
            let here = candidates.iter().filter(|value| bytes[start..].starts_with(value.as_bytes()));
            if let Some(end) = here.map(|value| start + value.len()).filter(|&end| !is_inside_word(end)).max() {
                found.push(start..end);
            }
        }
        found
    }

    pub fn finds_in(&self, text: &str) -> bool {
        !self.occurrences(text).is_empty()
    }

    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let (mut clean, mut at) = (String::new(), 0);
        for found in self.occurrences(text) {
            if found.start >= at {
                clean.extend([&text[at..found.start], MASK]);
            }
            at = at.max(found.end);
        }
        if at == 0 { text.into() } else { (clean + &text[at..]).into() }
    }

    /// A part of a file, with `*` for each byte that is hidden, so that offsets hold.
    pub fn excerpt(&self, file: FileId, text: &str, range: std::ops::Range<usize>) -> String {
        let mut bytes = text[range.clone()].as_bytes().to_vec();
        let inside = |span: &Span| {
            (span.start as usize).saturating_sub(range.start)..(span.end as usize).min(range.end) - range.start
        };
        for hidden in
            self.within(Span::new(file, range.clone())).map(inside).chain(self.occurrences(&text[range.clone()]))
        {
            bytes[hidden].iter_mut().filter(|byte| !byte.is_ascii_whitespace()).for_each(|byte| *byte = b'*');
        }
        String::from_utf8_lossy(&bytes).into_owned()
    }
}

//! Keeps what stands at secret places out of everything that is printed.

use std::borrow::Cow;
use std::collections::BTreeSet;
use std::ops::Range;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::{KnownSecrets, Places, SHORTEST_SOUGHT, scalar_at};
use crate::base::{FileId, Span, Text};
use crate::syntax::Node;

const MASK: &str = "********";

#[derive(Clone, Default)]
pub struct Redactor {
    /// Sorted, and apart from each other.
    hidden: Vec<Span>,
    /// The spans of the values that evaluation withholds. Sorted.
    withheld: Vec<Span>,
    /// The secrets that are also hidden where a copy of them stands.
    copies: Words,
    /// Secrets that messages would take for names.
    names: Words,
    known: KnownSecrets,
    paths: Vec<PathBuf>,
}

impl Redactor {
    pub(super) fn new(places: Places, withheld: Vec<Span>) -> Self {
        let Places { project, mut known, hidden, names, .. } = places;
        let hidden = merged(hidden);
        for &span in &hidden {
            let whole = scalar_at(project, span).filter(|node| node.span == span).and_then(Node::scalar);
            let text = whole.map_or(project.sources.text(span).trim_matches(['"', '\'', '\\']), |scalar| &scalar.text);
            known.texts.extend(text.lines().map(str::trim).filter(|line| !line.is_empty()).map(Text::from));
        }

        let mut copies: HashSet<&Text> = known.texts.iter().filter(|text| is_unmistakable(text)).collect();
        if !copies.is_empty() {
            for root in project.sources.iter().filter_map(|(_, source)| source.root()) {
                remove_keys(root, &mut copies);
            }
        }

        let copies = Words::new(copies.into_iter().cloned());
        let paths = project.sources.iter().map(|(_, source)| source.path.clone()).collect();
        Self { hidden, withheld, copies, names: Words::new(names), known, paths }
    }

    pub fn withheld(&self) -> &[Span] {
        &self.withheld
    }

    pub fn known(&self) -> &KnownSecrets {
        &self.known
    }

    pub fn covers(&self, span: Span) -> bool {
        self.within(span).next().is_some()
    }

    fn within(&self, range: Span) -> impl Iterator<Item = &Span> {
        let first = self.hidden.partition_point(|span| (span.file, span.end) <= (range.file, range.start));
        self.hidden[first..].iter().take_while(move |span| span.overlaps(range))
    }

    /// Whether a copy of a secret stands in `text`.
    pub fn finds_in(&self, text: &str) -> bool {
        !self.copies.find(text).is_empty()
    }

    /// A message with no secret in it.
    pub fn text<'a>(&self, text: &'a str) -> Cow<'a, str> {
        let mut found = self.copies.find(text);
        found.extend(self.names.find(text));
        if found.is_empty() {
            return text.into();
        }
        found.sort_by_key(|range| range.start);

        let mut clean = String::new();
        let mut at = 0;
        for range in found {
            if range.start >= at {
                clean.extend([&text[at..range.start], MASK]);
            }
            at = at.max(range.end);
        }
        (clean + &text[at..]).into()
    }

    /// A part of a file, with `*` for each byte that is hidden, so that offsets hold.
    pub fn excerpt(&self, file: FileId, text: &str, range: Range<usize>) -> String {
        let part = &text[range.clone()];
        let inside = |span: &Span| {
            (span.start as usize).saturating_sub(range.start)..(span.end as usize).min(range.end) - range.start
        };
        starred(part, self.within(Span::new(file, range.clone())).map(inside).chain(self.copies.find(part)))
    }

    /// A whole file that is shown beside another version of it, without what is secret in either.
    pub fn file_beside(&self, path: &Path, text: &str, other: &Self) -> String {
        let own = match self.paths.iter().position(|own| own == path) {
            Some(file) => self.excerpt(FileId(file as u32), text, 0..text.len()),
            None => text.to_owned(),
        };
        let only_theirs = Words::new(other.known.texts.difference(&self.known.texts).cloned());
        starred(&own, only_theirs.find(text))
    }
}

fn merged(mut spans: Vec<Span>) -> Vec<Span> {
    spans.sort_unstable();
    spans.dedup_by(|later, kept| {
        let overlaps = later.overlaps(*kept);
        if overlaps {
            kept.end = kept.end.max(later.end);
        }
        overlaps
    });
    spans
}

/// Whether a text that equals this secret must be a copy of it. To hide every `postgres` because that is also some
/// password would only give the password away.
pub(super) fn is_unmistakable(secret: &str) -> bool {
    const LONG: usize = 16;
    const LONG_IN_MIXED_CASE: usize = 10;

    let has = |text: &str, class: fn(&u8) -> bool| text.as_bytes().iter().any(class);
    let mixes_in_digits = |word: &str| has(word, u8::is_ascii_alphabetic) && has(word, u8::is_ascii_digit);
    let has_symbol = secret.contains(|found: char| "!#$%^&*+=?@~".contains(found));
    let is_cryptic =
        secret.split(['-', '.', '/', ' ']).any(mixes_in_digits) || (has_symbol && has(secret, u8::is_ascii_alphabetic));
    let mixes_case = has(secret, u8::is_ascii_lowercase) && secret.chars().skip(1).any(char::is_uppercase);

    let shortest = match (is_cryptic, mixes_case) {
        (true, _) => SHORTEST_SOUGHT,
        (false, true) => LONG_IN_MIXED_CASE,
        (false, false) => LONG,
    };
    secret.len() >= shortest
}

/// A key is no secret, even if a secret repeats it.
fn remove_keys(node: &Node, secrets: &mut HashSet<&Text>) {
    for entry in node.entries() {
        if let Some(key) = entry.key.string() {
            secrets.remove(key);
        }
        remove_keys(&entry.value, secrets);
    }
    for item in node.items() {
        remove_keys(item, secrets);
    }
}

fn starred(text: &str, hidden: impl IntoIterator<Item = Range<usize>>) -> String {
    let mut bytes = text.as_bytes().to_vec();
    for range in hidden {
        let whole_characters = text.floor_char_boundary(range.start)..text.ceil_char_boundary(range.end);
        for byte in bytes[whole_characters].iter_mut().filter(|byte| !byte.is_ascii_whitespace()) {
            *byte = b'*';
        }
    }
    String::from_utf8_lossy(&bytes).into_owned()
}

/// Texts that are sought as whole words.
#[derive(Clone, Default)]
struct Words {
    all: HashSet<Text>,
    /// Their lengths, by their first bytes.
    lengths: HashMap<Vec<u8>, BTreeSet<usize>>,
}

impl Words {
    fn new(words: impl IntoIterator<Item = Text>) -> Self {
        let all: HashSet<Text> = words.into_iter().filter(|word| !word.is_empty()).collect();
        let mut lengths = HashMap::<_, BTreeSet<_>>::default();
        for word in &all {
            lengths.entry(word.as_bytes()[..word.len().min(SHORTEST_SOUGHT)].to_vec()).or_default().insert(word.len());
        }
        Self { all, lengths }
    }

    fn find(&self, text: &str) -> Vec<Range<usize>> {
        if self.all.is_empty() {
            return Vec::new();
        }
        let bytes = text.as_bytes();
        let is_inside_word = |at: usize| {
            at > 0 && bytes[at - 1].is_ascii_alphanumeric() && bytes.get(at).is_some_and(u8::is_ascii_alphanumeric)
        };
        let is_sought = |range: &Range<usize>| {
            text.get(range.clone()).is_some_and(|word| !is_inside_word(range.end) && self.all.contains(word))
        };

        let mut found = Vec::new();
        for start in (0..bytes.len()).filter(|&start| !is_inside_word(start)) {
            let heads = (1..=SHORTEST_SOUGHT).filter_map(|length| bytes.get(start..start + length));
            let lengths = heads.filter_map(|head| self.lengths.get(head)).flatten();
            found.extend(lengths.map(|length| start..start + length).rfind(is_sought));
        }
        found
    }
}

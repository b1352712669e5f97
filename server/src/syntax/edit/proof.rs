//! The proof that edits change a file's tree and comments only as they say.

use std::collections::BTreeSet;
use std::mem::discriminant;

use foldhash::{HashMap, HashSet};
use serde_json::Value as Json;

use super::{Edit, apply};
use crate::base::Span;
use crate::syntax::source::Source;
use crate::syntax::{Entry, Node, NodeKind, Scalar};

/// The text after the edits, if they fit, add no syntax error, and do nothing but what they claim.
pub fn apply_proven(source: &Source, claims: &[Claim]) -> Option<String> {
    let text = apply(&source.text, claims.iter().flat_map(|claim| claim.edits))?;
    let file = claims.first()?.edits.first()?.span.file;
    let edited = source.with_text(&text, file);

    let is_proven = edited.trouble.is_none()
        && adds_no_fault(source, &edited)
        && comments(source) == comments(&edited)
        && quotes_hold(source, &edited, claims)
        && Expected::new(source, claims).matches(source.root()?, edited.root()?);
    if is_proven { Some(text) } else { None }
}

/// Edits, and what they are meant to do.
pub struct Claim<'a> {
    pub edits: &'a [Edit],
    pub effect: &'a Effect,
}

/// What edits do to the tree.
#[derive(Clone, Debug, PartialEq)]
pub enum Effect {
    /// Each edit lies in a key or scalar, which stays one.
    Reword,
    /// The text that each edit replaces becomes a string. It may be text that did not parse.
    Quote,
    /// The scalar that holds this place becomes a mapping.
    Expand { place: Span, fields: Json },
    /// The mapping at this place gets more fields, at its end.
    Add { mapping: Span, fields: Json },
    /// The entries with these keys go to the end of the mapping under their sibling `section`.
    Move { keys: Vec<Span>, section: String },
    /// The entry with this key goes.
    Remove { key: Span },
}

fn adds_no_fault(before: &Source, after: &Source) -> bool {
    let before = &before.document;
    let after = &after.document;
    // Text that did not parse may have hidden a duplicate.
    let adds_duplicate = before.errors.is_empty() && after.duplicates.len() != before.duplicates.len();
    after.errors.len() <= before.errors.len() && !adds_duplicate
}

/// Sorted, since a comment moves with its entry.
fn comments(source: &Source) -> Vec<&str> {
    let mut texts: Vec<&str> = source.document.comments.iter().map(|span| &source.text[span.range()]).collect();
    texts.sort_unstable();
    texts
}

/// Whether each quoted text is now a whole string, unless another syntax error still hides it.
fn quotes_hold(before: &Source, after: &Source, claims: &[Claim]) -> bool {
    let mut edits = Vec::new();
    for claim in claims {
        edits.extend(claim.edits.iter().map(|edit| (edit, claim.effect)));
    }
    edits.sort_by_key(|(edit, _)| edit.span);

    let mut added = 0;
    let mut removed = 0;
    for (edit, effect) in edits {
        let start = edit.span.start as usize + added - removed;
        let place = edit.span.at(start..start + edit.text.len());
        if *effect == Effect::Quote && !is_string_or_lost(after, place, &before.text[edit.span.range()]) {
            return false;
        }
        added += edit.text.len();
        removed += edit.span.range().len();
    }
    true
}

fn is_string_or_lost(source: &Source, place: Span, text: &str) -> bool {
    match source.scalar_at(place) {
        Some(node) => node.span == place && node.string().is_some_and(|string| **string == *text),
        None => source.document.lost.iter().any(|lost| lost.contains(place)),
    }
}

/// How the new tree may differ from the old. The spans are those of the old.
#[derive(Default)]
struct Expected<'a> {
    reworded: HashSet<Span>,
    expanded: HashMap<Span, &'a Json>,
    added: HashMap<Span, &'a Json>,
    removed: HashSet<Span>,
    /// The section that each key moves to.
    moved: HashMap<Span, &'a str>,
    /// Whether syntax errors cost the old tree some entries, which the new one may have.
    is_partial: bool,
}

impl<'a> Expected<'a> {
    fn new(source: &Source, claims: &[Claim<'a>]) -> Self {
        let mut expected = Self { is_partial: !source.document.errors.is_empty(), ..Self::default() };
        for claim in claims {
            match claim.effect {
                Effect::Reword | Effect::Quote => {
                    let scalars = claim.edits.iter().filter_map(|edit| source.scalar_at(edit.span));
                    expected.reworded.extend(scalars.map(|scalar| scalar.span));
                }
                Effect::Expand { place, fields } => {
                    if let Some(scalar) = source.scalar_at(*place) {
                        expected.expanded.insert(scalar.span, fields);
                    }
                }
                Effect::Add { mapping, fields } => {
                    expected.added.insert(*mapping, fields);
                }
                Effect::Remove { key } => {
                    expected.removed.insert(*key);
                }
                Effect::Move { keys, section } => expected.moved.extend(keys.iter().map(|&key| (key, &**section))),
            }
        }
        expected
    }

    fn matches(&self, old: &Node, new: &Node) -> bool {
        match (&old.kind, &new.kind) {
            (NodeKind::Broken, _) => true,
            _ if old.anchor != new.anchor => false,
            (NodeKind::Scalar(_), _) if self.expanded.contains_key(&old.span) => {
                new.to_json() == *self.expanded[&old.span]
            }
            (NodeKind::Scalar(before), NodeKind::Scalar(after)) => {
                self.reworded.contains(&old.span) || is_same_scalar(before, after)
            }
            (NodeKind::Alias(before), NodeKind::Alias(after)) => before == after,
            (NodeKind::List { .. }, NodeKind::List { .. }) => self.items_match(old.items(), new.items()),
            (NodeKind::Map(_), NodeKind::Map(_)) if self.is_partial => self.entries_remain(old, new),
            (NodeKind::Map(_), NodeKind::Map(_)) => self.mappings_match(old, new),
            _ => false,
        }
    }

    fn items_match(&self, old: &[Node], new: &[Node]) -> bool {
        if self.is_partial {
            let mut rest = new.iter();
            return old.iter().all(|old| rest.any(|new| self.matches(old, new)));
        }
        old.len() == new.len() && old.iter().zip(new).all(|(old, new)| self.matches(old, new))
    }

    fn entries_remain(&self, old: &Node, new: &Node) -> bool {
        let mut rest = new.entries().iter();
        old.entries().iter().all(|old| rest.any(|new| self.entry_matches(old, new)))
    }

    fn mappings_match(&self, old: &Node, new: &Node) -> bool {
        let destination = |entry: &Entry| self.moved.get(&entry.key.span).copied();
        let sections: BTreeSet<&str> = old.entries().iter().filter_map(destination).collect();

        for &section in &sections {
            let arrivals = old.entries().iter().filter(|entry| destination(entry) == Some(section));
            let expected = entries_under(old, section).iter().chain(arrivals);
            if !self.entries_match(expected.collect(), entries_under(new, section).iter().collect()) {
                return false;
            }
        }

        let is_no_section = |entry: &&Entry| !sections.contains(entry.name());
        let staying = old.entries().iter().filter(is_no_section).filter(|entry| destination(entry).is_none());
        let staying = staying.filter(|entry| !self.removed.contains(&entry.key.span));
        let Some(kept) = self.without_added(old, new) else { return false };
        self.entries_match(staying.collect(), kept.iter().filter(is_no_section).collect())
    }

    /// The entries of `new` before those that were to be added to `old`, if it ends in just those.
    fn without_added<'n>(&self, old: &Node, new: &'n Node) -> Option<&'n [Entry]> {
        let Some(&fields) = self.added.get(&old.span) else { return Some(new.entries()) };
        let (kept, added) = new.entries().split_at(new.entries().len().checked_sub(fields.as_object()?.len())?);
        let added: Json = added.iter().map(|entry| (entry.name(), entry.value.to_json())).collect();
        if added == *fields { Some(kept) } else { None }
    }

    fn entries_match(&self, old: Vec<&Entry>, new: Vec<&Entry>) -> bool {
        old.len() == new.len() && old.iter().zip(new).all(|(old, new)| self.entry_matches(old, new))
    }

    fn entry_matches(&self, old: &Entry, new: &Entry) -> bool {
        self.matches(&old.key, &new.key) && self.matches(&old.value, &new.value)
    }
}

fn entries_under<'a>(mapping: &'a Node, key: &str) -> &'a [Entry] {
    mapping.get(key).map_or(&[], Node::entries)
}

fn is_same_scalar(old: &Scalar, new: &Scalar) -> bool {
    old.text == new.text && discriminant(&old.value) == discriminant(&new.value)
}

#[cfg(test)]
mod tests {
    use std::path::Path;

    use super::*;
    use crate::base::FileId;

    /// Replaces the first `old` in `text`.
    fn proven(text: &str, old: &str, new: &str, effect: Effect) -> Option<String> {
        let source = Source::new(Path::new("a.yaml"), Ok(text.as_bytes().into()), FileId(0), None);
        let start = text.find(old).unwrap();
        let edit = Edit::new(Span::new(FileId(0), start..start + old.len()), new);
        apply_proven(&source, &[Claim { edits: &[edit], effect: &effect }])
    }

    #[test]
    fn a_rewording_stays_inside_its_scalar() {
        let text = "a: one # note\nb: [two, three]\n";
        assert_eq!(proven(text, "two", "2", Effect::Reword).unwrap(), "a: one # note\nb: [2, three]\n");

        for (old, new) in [("two", "t, wo"), ("one", "o #ne"), (" # note", ""), ("b", "a"), ("o, t", "x, x")] {
            assert_eq!(proven(text, old, new, Effect::Reword), None, "{old} to {new}");
        }
    }

    #[test]
    fn quotes_make_a_whole_string() {
        assert_eq!(proven("a: [${b}]", "${b}", "\"${b}\"", Effect::Quote).unwrap(), "a: [\"${b}\"]");
        assert_eq!(proven("a: !!int 3", "3", "\"3\"", Effect::Quote), None);
        assert_eq!(proven("a: x 3", "3", "\"3\"", Effect::Quote), None);
    }

    #[test]
    fn added_fields_are_just_those_that_are_claimed() {
        let effect = || Effect::Add { mapping: Span::new(FileId(0), 0..6), fields: serde_json::json!({"b": ["x"]}) };
        assert_eq!(proven("{a: 1}", "}", ", b: [x]}", effect()).unwrap(), "{a: 1, b: [x]}");

        for new in ["}", ", b: x}", "0, b: [x]}", ", c: 2, b: [x]}"] {
            assert_eq!(proven("{a: 1}", "}", new, effect()), None, "{new}");
        }
    }

    #[test]
    fn a_move_loses_nothing() {
        let text = "a: bots\nb: x\n";
        let effect = || Effect::Move { keys: vec![Span::new(FileId(0), 8..9)], section: "c".into() };
        assert_eq!(proven(text, "\nb: x", "\nc:\n  b: x", effect()).unwrap(), "a: bots\nc:\n  b: x\n");

        for (old, new) in [("s\nb: x", "\nc:\n  b: x"), ("\nb: x", "\nc:\n  b: y"), ("\nb: x", "\nd:\n  b: x")] {
            assert_eq!(proven(text, old, new, effect()), None, "{old} to {new}");
        }
    }

    #[test]
    fn an_edit_that_does_not_fit_is_not_applied() {
        let edit = |range| Edit::new(Span::new(FileId(0), range), "");
        for edits in [vec![edit(1..2)], vec![edit(0..9)], vec![edit(3..4)], vec![edit(0..4), edit(2..5)]] {
            assert_eq!(apply("é\r\nb", &edits), None, "{edits:?}");
        }
    }
}

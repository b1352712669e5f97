//! The fixes that can be applied to one file together.

use std::collections::BTreeMap;

use foldhash::{HashMap, HashSet};

use crate::base::{FileId, Span};
use crate::diagnostics::Fix;
use crate::syntax::Step;
use crate::syntax::edit::{self, Edit, Effect};
use crate::syntax::source::Source;

/// The search for fixes that fail their proof parses about this much text. The rest wait for the next pass.
const SEARCHED_BYTES: usize = 8 << 20;
const LEAST_PROOFS: usize = 16;

/// Applies those of `fixes` that are in this file, and do just what they say. `None` if nothing changes.
pub fn apply<'a>(source: &Source, file: FileId, fixes: &[&'a Fix]) -> Option<Applied<'a>> {
    // Text that could not be decoded would not survive being written back.
    if source.trouble.is_some() {
        return None;
    }

    // Only quotes can mend the syntax, and the other fixes wait until they have.
    let is_due = |fix: &Fix| source.is_sound() || fix.effect == Effect::Quote;
    let is_here = |fix: &Fix| fix.edits.iter().all(|edit| edit.span.file == file);
    let mut candidates = compatible(fixes.iter().copied().filter(|fix| is_here(fix) && is_due(fix)));
    let mut keys = TakenKeys::default();
    candidates.retain(|fix| keys.admit(source, fix));

    let mut applied = Applied { text: String::new(), fixes: Vec::new() };
    let mut proofs_left = LEAST_PROOFS.max(SEARCHED_BYTES / source.text.len().max(1));
    applied.add_proven(source, &candidates, &mut proofs_left);
    if applied.fixes.is_empty() || applied.text == source.text { None } else { Some(applied) }
}

pub struct Applied<'a> {
    pub text: String,
    pub fixes: Vec<&'a Fix>,
}

impl<'a> Applied<'a> {
    /// Halving finds the few fixes that fail.
    fn add_proven(&mut self, source: &Source, fixes: &[&'a Fix], proofs_left: &mut usize) {
        if fixes.is_empty() || *proofs_left == 0 {
            return;
        }
        *proofs_left -= 1;

        let claims: Vec<_> = self.fixes.iter().chain(fixes).map(|fix| fix.claim()).collect();
        if let Some(text) = edit::apply_proven(source, &claims) {
            self.text = text;
            self.fixes.extend(fixes);
        } else if fixes.len() > 1 {
            let (first, second) = fixes.split_at(fixes.len() / 2);
            self.add_proven(source, first, proofs_left);
            self.add_proven(source, second, proofs_left);
        }
    }
}

/// The fixes that touch nothing which an earlier one touches.
fn compatible<'a>(fixes: impl Iterator<Item = &'a Fix>) -> Vec<&'a Fix> {
    let mut kept = Vec::new();
    // The end of each kept edit, by its start.
    let mut taken = BTreeMap::<u32, u32>::new();
    for fix in fixes {
        let is_free = |edit: &Edit| {
            let nearest = taken.range(..=edit.span.end).next_back();
            nearest.is_none_or(|(_, &end)| end < edit.span.start)
        };
        if fix.edits.iter().all(is_free) {
            taken.extend(fix.edits.iter().map(|edit| (edit.span.start, edit.span.end)));
            kept.push(fix);
        }
    }
    kept
}

/// The keys of each mapping in which a fix renames one, by the place of its first key.
///
/// The proof refuses a key that is written twice too, but takes a parse of the file for each.
#[derive(Default)]
struct TakenKeys(HashMap<Span, HashSet<String>>);

impl TakenKeys {
    /// Takes the key that `fix` writes, if any. `false` if it was taken already.
    fn admit(&mut self, source: &Source, fix: &Fix) -> bool {
        let ([edit], Effect::Reword) = (&fix.edits[..], &fix.effect) else { return true };
        let Some(&Step::Entry(mapping, entry)) = source.steps_to(edit.span).last() else { return true };
        if !entry.key.span.contains(edit.span) || source.text.get(edit.span.range()) != Some(entry.name()) {
            return true;
        }

        let written = || mapping.entries.iter().map(|each| each.name().to_owned()).collect();
        self.0.entry(mapping.entries[0].key.span).or_insert_with(written).insert(edit.text.clone())
    }
}

//! Fixes applied again and again, until none is left.

use std::collections::BTreeMap;
use std::path::PathBuf;

use foldhash::HashSet;
use tracing::debug;

use super::harm::{Identity, Place};
use super::{Change, Fixer, pass};
use crate::diagnostics::{Diagnostic, Fix};
use crate::driver::check::Checked;
use crate::files::{Files, Overlay};

/// One fix can uncover another, a level deeper each time.
const PASSES: usize = 24;

#[derive(Default)]
pub struct Attempt {
    /// The project with the changes. `None` if there are none.
    pub checked: Option<Checked>,
    pub changes: BTreeMap<PathBuf, Change>,
    /// Where the fixes were applied.
    pub corrected: HashSet<Place>,
    /// The files that are left alone, since they are not text, or would not parse even when fixed.
    pub unfixable: HashSet<PathBuf>,
}

impl Attempt {
    /// Applies all but the `barred` fixes.
    pub fn run(fixer: &Fixer, original: &Checked, barred: &HashSet<Identity>) -> Self {
        let mut unfixable = HashSet::default();
        loop {
            let mut attempt = Self { unfixable, ..Self::default() };
            for _ in 0..PASSES {
                if !attempt.advance(fixer, original, barred) {
                    break;
                }
            }

            let sources = &attempt.checked.as_ref().unwrap_or(original).project.sources;
            let unsound = sources.iter().filter(|(_, source)| !source.is_sound());
            attempt.unfixable.extend(unsound.map(|(_, source)| source.path.clone()));
            if attempt.changes.keys().all(|path| !attempt.unfixable.contains(path)) {
                return attempt;
            }
            unfixable = attempt.unfixable;
        }
    }

    /// `base` with the changes.
    pub fn overlay<'a>(&self, base: &'a dyn Files) -> Overlay<'a> {
        let texts = self.changes.iter().map(|(path, change)| (path.clone(), change.bytes().into()));
        Overlay { base, texts: texts.collect() }
    }

    /// Makes one pass, and says whether it changed anything.
    fn advance(&mut self, fixer: &Fixer, original: &Checked, barred: &HashSet<Identity>) -> bool {
        let checked = self.checked.as_ref().unwrap_or(original);
        let is_wanted = |each: &&Diagnostic| fixer.may_apply(each) && !barred.contains(&Identity::of(each));
        let wanted = checked.verdict.diagnostics.iter().filter(is_wanted);
        let fixes: Vec<&Fix> = wanted.filter_map(|each| each.finding.fix.as_ref()).collect();

        let mut changes = Vec::new();
        let mut corrected = Vec::new();
        for (file, source) in checked.project.sources.iter() {
            if self.unfixable.contains(&source.path) {
                continue;
            }
            let Some(applied) = pass::apply(source, file, &fixes) else { continue };

            let edits = applied.fixes.iter().flat_map(|fix| &fix.edits);
            corrected.extend(edits.map(|edit| Place::of(source, edit.span)));
            changes.push(Change { before: source.clone(), text: applied.text, count: applied.fixes.len() });
        }
        if changes.is_empty() {
            return false;
        }
        debug!(manifest = ?checked.project.manifest, files = changes.len(), "applied fixes in memory");

        let mut overlay = self.overlay(fixer.files);
        overlay.texts.extend(changes.iter().map(|change| (change.before.path.clone(), change.bytes().into())));
        let Some(next) = (fixer.recheck)(&overlay) else { return false };

        self.checked = Some(next);
        self.corrected.extend(corrected);
        for change in changes {
            self.record(change);
        }
        true
    }

    fn record(&mut self, change: Change) {
        if let Some(earlier) = self.changes.get_mut(&change.before.path) {
            earlier.text = change.text;
            earlier.count += change.count;
        } else {
            self.changes.insert(change.before.path.clone(), change);
        }
    }
}

//! Looks for the fixes that are to blame for harm.

use foldhash::HashSet;
use tracing::debug;

use super::Fixer;
use super::attempt::Attempt;
use super::harm::{Harm, Identity, Snapshot};
use crate::driver::check::Checked;

/// The search checks about this much text in all. What it has not cleared by then is withdrawn.
const SEARCHED_BYTES: usize = 4 << 20;
const MOST_TRIALS: usize = 200;

pub struct Search<'a> {
    fixer: &'a Fixer<'a>,
    original: &'a Checked,
    before: Snapshot,
    whole_before: Option<Snapshot>,
    /// The fixes that are left out: those found harmful, and those not yet tried.
    barred: HashSet<Identity>,
    best: Attempt,
    trials_left: usize,
}

impl<'a> Search<'a> {
    pub fn new(fixer: &'a Fixer<'a>, original: &'a Checked) -> Self {
        let whole = fixer.check_whole.and_then(|check| check(fixer.files));
        Self {
            fixer,
            original,
            before: Snapshot::of(original),
            whole_before: whole.as_ref().map(Snapshot::of),
            barred: HashSet::default(),
            best: Attempt::default(),
            trials_left: (SEARCHED_BYTES / original.project.sources.bytes().max(1)).clamp(1, MOST_TRIALS),
        }
    }

    /// `all` if it does no harm, else an attempt with fewer fixes.
    pub fn harmless(mut self, all: Attempt) -> Attempt {
        let harm = self.harm(&all);
        if harm.is_none() {
            return all;
        }
        self.best.unfixable = all.unfixable;
        drop(all.checked);

        let fixable = self.original.verdict.diagnostics.iter().filter(|each| self.fixer.may_apply(each));
        let mut fixes: Vec<Identity> = fixable.map(Identity::of).collect();
        fixes.retain(|fix| self.barred.insert(fix.clone()));
        debug!(manifest = ?self.original.project.manifest, fixes = fixes.len(), "looking for harmful fixes");

        // The other fixes are tried first, so that what harm is left is the suspects' own.
        let (suspects, others) = harm.sort_out(&fixes);
        self.admit(&others);
        self.admit(&suspects);
        self.best
    }

    /// Lets in those of `fixes` that do no harm. The places of the harm, or else halving, find those that do.
    fn admit(&mut self, fixes: &[Identity]) {
        if fixes.is_empty() || self.trials_left == 0 {
            return;
        }
        self.trials_left -= 1;

        for fix in fixes {
            self.barred.remove(fix);
        }
        let mut attempt = Attempt::run(self.fixer, self.original, &self.barred);
        let harm = self.harm(&attempt);
        if harm.is_none() {
            attempt.unfixable = std::mem::take(&mut self.best.unfixable);
            self.best = attempt;
            return;
        }
        drop(attempt);

        self.barred.extend(fixes.iter().cloned());
        let (suspects, others) = harm.sort_out(fixes);
        if fixes.len() == 1 || others.is_empty() {
            // Each is to blame. Two that do harm only together, as on a key and its value, are both left out.
            return;
        }
        if suspects.is_empty() {
            let (first, second) = fixes.split_at(fixes.len() / 2);
            self.admit(first);
            self.admit(second);
        } else {
            self.admit(&others);
            self.admit(&suspects);
        }
    }

    fn harm(&self, attempt: &Attempt) -> Harm {
        let mut harm = Harm::default();
        let Some(checked) = &attempt.checked else { return harm };
        harm.add(&self.before, &Snapshot::of(checked), &attempt.corrected);

        if let Some(before) = &self.whole_before
            && let Some(whole) = self.fixer.check_whole.and_then(|check| check(&attempt.overlay(self.fixer.files)))
        {
            harm.add(before, &Snapshot::of(&whole), &attempt.corrected);
        }
        harm
    }
}

//! Applies fixes in memory, and withdraws those that break a promise.
//!
//! Every fixed file parses, and differs only as its fixes say. Safe fixes also bring no new error, and change no value
//! but those that they correct.

mod attempt;
mod change;
mod harm;
mod pass;

use std::path::PathBuf;

use foldhash::HashSet;
use tracing::debug;

use self::attempt::Attempt;
pub use self::change::Change;
use self::harm::{Harm, Identity, Snapshot};
use crate::diagnostics::{Diagnostic, Safety};
use crate::driver::check::Checked;
use crate::files::Files;

/// The search for harmful fixes checks about this much text in all. What it has not cleared by then is withdrawn.
const SEARCHED_BYTES: usize = 4 << 20;
const MOST_TRIALS: usize = 200;

/// Loads and checks the project from the files that it is given.
pub type Recheck<'a> = &'a dyn Fn(&dyn Files) -> Option<Checked>;

pub fn fix(checked: Checked, allowed: Safety, files: &dyn Files, recheck: Recheck) -> Fixed {
    Fixer { allowed, files, recheck, check_whole: None }.fix(checked)
}

pub struct Fixer<'a> {
    pub allowed: Safety,
    pub files: &'a dyn Files,
    pub recheck: Recheck<'a>,
    /// Checks every rule and stack, if `recheck` leaves some out. A fix must not harm those either.
    pub check_whole: Option<Recheck<'a>>,
}

pub struct Fixed {
    /// The project with its fixes.
    pub checked: Checked,
    pub changes: Vec<Change>,
    pub withdrawn: Withdrawn,
}

impl Fixer<'_> {
    pub fn fix(&self, original: Checked) -> Fixed {
        let mut attempt = Attempt::run(self, &original, &HashSet::default());
        if self.allowed == Safety::Safe && attempt.checked.is_some() {
            attempt = Search::new(self, &original).harmless(attempt);
        }

        let checked = attempt.checked.unwrap_or(original);
        let left = checked.verdict.diagnostics.iter().filter(|each| self.may_apply(each));
        let withdrawn =
            Withdrawn { fixes: left.map(Identity::of).collect(), allowed: self.allowed, unfixable: attempt.unfixable };
        Fixed { checked, changes: attempt.changes.into_values().collect(), withdrawn }
    }

    fn may_apply(&self, diagnostic: &Diagnostic) -> bool {
        diagnostic.finding.fix.as_ref().is_some_and(|fix| fix.safety <= self.allowed)
    }
}

/// The fixes that were allowed, but not applied.
pub struct Withdrawn {
    fixes: HashSet<Identity>,
    allowed: Safety,
    unfixable: HashSet<PathBuf>,
}

impl Withdrawn {
    /// Makes a finding promise no more than fixing would do.
    pub fn mark(&self, diagnostic: &mut Diagnostic) {
        if !self.contains(diagnostic) {
            return;
        }
        if self.allowed == Safety::Unsafe || self.unfixable.contains(&diagnostic.source().path) {
            diagnostic.finding.fix = None;
        } else if let Some(fix) = &mut diagnostic.finding.fix {
            fix.safety = Safety::Unsafe;
        }
    }

    pub fn contains(&self, diagnostic: &Diagnostic) -> bool {
        diagnostic.finding.fix.is_some() && self.fixes.contains(&Identity::of(diagnostic))
    }
}

/// Looks for the fixes that are to blame for harm.
struct Search<'a> {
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
    fn new(fixer: &'a Fixer<'a>, original: &'a Checked) -> Self {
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
    fn harmless(mut self, all: Attempt) -> Attempt {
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
            return;
        }
        let halves = fixes.split_at(fixes.len() / 2);
        let (first, second) = if suspects.is_empty() { halves } else { (&others[..], &suspects[..]) };
        self.admit(first);
        self.admit(second);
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

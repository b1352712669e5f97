//! Applies fixes in memory, and withdraws those that break a promise.
//!
//! Every fixed file parses, and differs only as its fixes say. Safe fixes also bring no new error, and change no value
//! but those that they correct.

mod attempt;
mod change;
mod harm;
mod pass;
mod search;

use std::path::PathBuf;

use foldhash::HashSet;

use self::attempt::Attempt;
pub use self::change::Change;
use self::harm::Identity;
use self::search::Search;
use crate::diagnostics::{Diagnostic, Safety};
use crate::driver::check::Checked;
use crate::files::Files;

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

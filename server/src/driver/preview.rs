//! A fixed file as it may be shown.

use crate::diagnostics::masking::Redactor;
use crate::driver::check::Checked;
use crate::driver::fix::Change;

/// A file's text before and after its fixes. A secret that is flagged in either is masked in both.
pub struct Preview {
    pub before: String,
    pub after: String,
}

impl Preview {
    /// `earlier` is the redactor of the project before its fixes.
    pub fn new(change: &Change, earlier: &Redactor, fixed: &Checked) -> Self {
        let path = &change.before.path;
        let later = &fixed.verdict.redactor;
        Self {
            before: earlier.file_beside(path, &change.before.text, later),
            after: later.file_beside(path, &change.text, earlier),
        }
    }
}

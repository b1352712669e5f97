//! A fixed file as it may be shown.

use crate::base::FileId;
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
        let file = fixed.project.sources.find(&change.before.path).unwrap_or_default();
        let later = &fixed.verdict.redactor;
        Self {
            before: masked(&change.before.text, file, earlier, later),
            after: masked(&change.text, file, later, earlier),
        }
    }
}

/// The other version's places do not hold in this text, so its secrets are only searched for.
fn masked(text: &str, file: FileId, own: &Redactor, other: &Redactor) -> String {
    let text = own.excerpt(file, text, 0..text.len());
    other.without_places().excerpt(file, &text, 0..text.len())
}

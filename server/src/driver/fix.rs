//! Applies fixes in memory, again and again, until none is left.

use std::collections::BTreeMap;
use std::path::PathBuf;
use std::sync::Arc;

use crate::base::FileId;
use crate::diagnostics::{Diagnostic, Fix, Safety};
use crate::driver::check::Checked;
use crate::files::{Files, Overlay};
use crate::syntax;
use crate::syntax::edit::{self, Edit};
use crate::syntax::source::Source;

/// One fix can uncover another, a level deeper each time.
const PASSES: usize = 24;

pub struct Fixed {
    /// The project with its fixes.
    pub checked: Checked,
    pub changes: Vec<Change>,
    pub count: usize,
}

pub struct Change {
    pub before: Arc<Source>,
    pub text: String,
}

/// `recheck` loads and checks the project from the files that it is given.
pub fn fix(
    mut checked: Checked,
    allowed: Safety,
    files: &dyn Files,
    recheck: &dyn Fn(&dyn Files) -> Option<Checked>,
) -> Fixed {
    let mut overlay = Overlay { base: files, texts: Default::default() };
    let (mut changes, mut count) = (BTreeMap::<PathBuf, Change>::new(), 0);
    for _ in 0..PASSES {
        let mut pass = Vec::new();
        // Text that could not be decoded would not survive being written back.
        for (file, source) in checked.project.sources.iter().filter(|(_, source)| source.trouble.is_none()) {
            let wanted = checked.verdict.diagnostics.iter().filter_map(|each: &Diagnostic| each.finding.fix.as_ref());
            let fixes = compatible(
                wanted.filter(|fix| fix.safety <= allowed && fix.edits.iter().all(|edit| edit.span.file == file)),
            );
            let kept = parsable(source, &fixes, &[]);
            let text = edit::apply(&source.text, kept.iter().flat_map(|fix| &fix.edits));
            if text != source.text {
                overlay.texts.insert(source.path.clone(), source.encoding.encode(&text).into());
                pass.push((source.clone(), text, kept.len()));
            }
        }
        let Some(next) = (!pass.is_empty()).then(|| recheck(&overlay)).flatten() else { break };
        for (source, text, fixes) in pass {
            changes.entry(source.path.clone()).or_insert_with(|| Change { before: source, text: String::new() }).text =
                text;
            count += fixes;
        }
        checked = next;
    }
    Fixed { checked, changes: changes.into_values().collect(), count }
}

/// The fixes that touch nothing which an earlier one touches.
fn compatible<'a>(fixes: impl Iterator<Item = &'a Fix>) -> Vec<&'a Fix> {
    let mut taken = BTreeMap::<u32, u32>::new();
    let is_free = |taken: &BTreeMap<u32, u32>, edit: &Edit| {
        taken.range(..=edit.span.end).next_back().is_none_or(|(_, &end)| end < edit.span.start)
    };
    let take = |fix: &&Fix| {
        let is_taken = fix.edits.iter().all(|edit| is_free(&taken, edit));
        taken.extend(fix.edits.iter().filter(|_| is_taken).map(|edit| (edit.span.start, edit.span.end)));
        is_taken
    };
    fixes.filter(take).collect()
}

/// `kept`, and those of `fixes` that leave the file no harder to parse. Halving finds the few that do not.
fn parsable<'a>(source: &Source, fixes: &[&'a Fix], kept: &[&'a Fix]) -> Vec<&'a Fix> {
    let all = [kept, fixes].concat();
    let faults = |document: &syntax::Document| document.errors.len() + document.duplicates.len();
    let text = || edit::apply(&source.text, all.iter().flat_map(|fix| &fix.edits));
    if fixes.is_empty() || faults(&syntax::parse(&text(), FileId::default(), None)) <= faults(&source.document) {
        return all;
    }
    match fixes.split_at(fixes.len() / 2) {
        ([], _) => kept.to_vec(),
        (first, second) => parsable(source, second, &parsable(source, first, kept)),
    }
}

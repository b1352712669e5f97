//! Applies fixes in memory, again and again, until none is left.

use std::collections::BTreeMap;
use std::io;
use std::path::PathBuf;
use std::sync::Arc;

use tracing::{debug, info};

use crate::base::FileId;
use crate::diagnostics::{Fix, Safety};
use crate::driver::check::Checked;
use crate::files::{self, Disk, Files, Overlay};
use crate::syntax::edit::{self, Edit};
use crate::syntax::source::Source;
use crate::syntax::{self, Document};

/// One fix can uncover another, a level deeper each time.
const PASSES: usize = 24;

/// `recheck` loads and checks the project from the files that it is given.
pub fn fix(
    mut checked: Checked,
    allowed: Safety,
    files: &dyn Files,
    recheck: &dyn Fn(&dyn Files) -> Option<Checked>,
) -> Fixed {
    let mut overlay = Overlay { base: files, texts: Default::default() };
    let mut changes = BTreeMap::<PathBuf, Change>::new();
    let mut count = 0;

    for _ in 0..PASSES {
        let pass = fix_once(&checked, allowed);
        if pass.changes.is_empty() {
            break;
        }
        debug!(manifest = ?checked.project.manifest, fixes = pass.count, "applied fixes in memory");

        for change in &pass.changes {
            overlay.texts.insert(change.before.path.clone(), change.before.encoding.encode(&change.text).into());
        }
        let Some(next) = recheck(&overlay) else { break };

        checked = next;
        count += pass.count;
        for change in pass.changes {
            if let Some(earlier) = changes.get_mut(&change.before.path) {
                earlier.text = change.text;
            } else {
                changes.insert(change.before.path.clone(), change);
            }
        }
    }
    Fixed { checked, changes: changes.into_values().collect(), count }
}

pub struct Fixed {
    /// The project with its fixes.
    pub checked: Checked,
    pub changes: Vec<Change>,
    pub count: usize,
}

/// A file as it was read, and its new text.
pub struct Change {
    pub before: Arc<Source>,
    pub text: String,
}

#[derive(Debug, thiserror::Error)]
pub enum WriteFixError {
    #[error("it changed while it was being checked")]
    ChangedMeanwhile,
    #[error(transparent)]
    Io(#[from] io::Error),
}

impl Change {
    /// Replaces the file on disk, if it is still as it was read.
    pub fn write(&self) -> Result<(), WriteFixError> {
        let source = &self.before;
        let is_unchanged = Disk.read(&source.path).is_ok_and(|now| *now == *source.encoding.encode(&source.text));
        if !is_unchanged {
            return Err(WriteFixError::ChangedMeanwhile);
        }

        files::write_atomically(&source.path, &source.encoding.encode(&self.text))?;
        info!(path = ?source.path, "wrote fixes");
        Ok(())
    }
}

/// The fixes that can be applied together.
#[derive(Default)]
struct FixPass {
    changes: Vec<Change>,
    count: usize,
}

fn fix_once(checked: &Checked, allowed: Safety) -> FixPass {
    let mut pass = FixPass::default();
    for (file, source) in checked.project.sources.iter() {
        // Text that could not be decoded would not survive being written back.
        if source.trouble.is_some() {
            continue;
        }

        let offered = checked.verdict.diagnostics.iter().filter_map(|each| each.finding.fix.as_ref());
        let wanted = offered.filter(|fix| fix.safety <= allowed && fix.edits.iter().all(|edit| edit.span.file == file));
        let fixes = parsable(source, &compatible(wanted), &[]);

        let text = apply(source, &fixes);
        if text != source.text {
            pass.changes.push(Change { before: source.clone(), text });
            pass.count += fixes.len();
        }
    }
    pass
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

/// `kept`, and those of `fixes` that leave the file no harder to parse. Halving finds the few that do not.
fn parsable<'a>(source: &Source, fixes: &[&'a Fix], kept: &[&'a Fix]) -> Vec<&'a Fix> {
    if fixes.is_empty() {
        return kept.to_vec();
    }

    let all = [kept, fixes].concat();
    let fixed = syntax::parse(&apply(source, &all), FileId::default(), None);
    if syntax_faults(&fixed) <= syntax_faults(&source.document) {
        return all;
    }
    if fixes.len() == 1 {
        return kept.to_vec();
    }

    let (first, second) = fixes.split_at(fixes.len() / 2);
    let kept = parsable(source, first, kept);
    parsable(source, second, &kept)
}

fn apply(source: &Source, fixes: &[&Fix]) -> String {
    edit::apply(&source.text, fixes.iter().flat_map(|fix| &fix.edits))
}

fn syntax_faults(document: &Document) -> usize {
    document.errors.len() + document.duplicates.len()
}

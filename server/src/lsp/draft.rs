//! What a keystroke in a large project brings at once: the findings of the declarations that it touched, in every stack.

use std::ops::Range;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::findings::Findings;
use super::job::Job;
use crate::analysis::{Focus, Reach};
use crate::base::Span;
use crate::diagnostics::Policy;
use crate::driver::sift::check_and_sift;
use crate::{files, program};

/// What has changed since the client was last sent findings.
pub struct Edit {
    path: PathBuf,
    /// In the new text.
    bytes: Range<usize>,
}

impl Edit {
    pub fn between(path: &Path, then: &[u8], now: &[u8]) -> Self {
        let is_same = |(old, new): &(&u8, &u8)| old == new;
        let start = then.iter().zip(now).take_while(is_same).count();
        let end = now.len() - then[start..].iter().rev().zip(now[start..].iter().rev()).take_while(is_same).count();
        Self { path: path.to_owned(), bytes: start..end }
    }
}

/// `None` if the edit is in the project, but not among the program's declarations.
pub fn make(job: &Job, edit: &Edit, earlier: &Findings) -> Option<Findings> {
    if !earlier.by_file.contains_key(&edit.path) {
        return Some(earlier.carried_over());
    }

    let world = &job.world;
    let files = world.files();
    let surroundings = world.workspace.surroundings(files::parent(&job.manifest), &files).ok()?;
    let project = program::load(&job.manifest, &files, Some(&world.chunks))?;

    let file = project.sources.find(&edit.path)?;
    let source = project.sources.get(file);
    // A byte order mark is no part of a source's text.
    let skipped = world.documents.get(&edit.path)?.bytes.len().checked_sub(source.text.len())?;
    let bytes = edit.bytes.start.checked_sub(skipped)?..edit.bytes.end - skipped;
    let focus = Arc::new(Focus::around(Span::new(file, bytes), &project)?);

    let policy =
        Policy { reach: Reach::Only(focus.clone()), secrets: earlier.secrets.clone(), ..job.policy(&surroundings) };
    let checked =
        check_and_sift(project, &surroundings, surroundings.usable_baseline(), &world.neighbours(&files), &policy)
            .checked;
    tracing::debug!(manifest = %job.manifest.display(), "checked the declarations that were edited");
    let findings = earlier.followed_by_draft(&checked, focus.place, world);
    // The findings need not wait while it is freed.
    tokio::task::spawn_blocking(move || drop(checked));
    Some(findings)
}

//! `.gitignore` files, read through [`Files`].

use std::path::Path;
use std::sync::Arc;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};
use tracing::warn;

use super::{Files, file_name};
use crate::base::limits;

/// Whether a search passes over something. `patterns` are those that apply in its folder, the weakest first.
pub(super) fn hides(patterns: &[Arc<Gitignore>], path: &Path, is_folder: bool) -> bool {
    if matches!(file_name(path), ".git" | "node_modules") {
        return true;
    }
    let mut verdicts = patterns.iter().rev().map(|patterns| patterns.matched(path, is_folder));
    verdicts.find(|verdict| !verdict.is_none()).is_some_and(|verdict| verdict.is_ignore())
}

/// The nearest file that names `path` decides.
pub(super) fn is_ignored(files: &(impl Files + ?Sized), root: &Path, path: &Path) -> bool {
    for folder in path.ancestors().skip(1).take_while(|folder| folder.starts_with(root)) {
        let Some(patterns) = patterns_in(files, folder) else { continue };

        // The path may not exist, so patterns for folders count too.
        let is_folder = true;
        match patterns.matched_path_or_any_parents(path, is_folder) {
            Match::Ignore(_) => return true,
            Match::Whitelist(_) => return false,
            Match::None => {}
        }
    }
    false
}

/// The patterns of the `.gitignore` in `folder`.
pub(super) fn patterns_in(files: &(impl Files + ?Sized), folder: &Path) -> Option<Gitignore> {
    let path = folder.join(".gitignore");
    // Git does not follow one that is a link.
    if files.real_path(&path)? != files.real_path(folder)?.join(".gitignore") {
        return None;
    }
    read_patterns(files, &path, folder)
}

/// The patterns in the file at `path`, which start from `folder`. One that cannot be used hides nothing.
pub(super) fn read_patterns(files: &(impl Files + ?Sized), path: &Path, folder: &Path) -> Option<Gitignore> {
    let bytes = files.read(path).ok()?;
    if bytes.len() > limits::IGNORE_FILE_BYTES {
        warn!(?path, "skipped an ignore file that is past the limit");
        return None;
    }

    let mut builder = GitignoreBuilder::new(folder);
    for line in String::from_utf8_lossy(&bytes).trim_start_matches('\u{feff}').lines() {
        // Git skips a bad pattern too.
        let _ = builder.add_line(None, line);
    }
    builder.build().ok()
}

//! `.gitignore` files, read through [`Files`].

use std::path::Path;

use ignore::Match;
use ignore::gitignore::{Gitignore, GitignoreBuilder};

use super::Files;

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

fn patterns_in(files: &(impl Files + ?Sized), folder: &Path) -> Option<Gitignore> {
    let bytes = files.read(&folder.join(".gitignore")).ok()?;

    let mut builder = GitignoreBuilder::new(folder);
    for line in String::from_utf8_lossy(&bytes).lines() {
        // Git skips a bad pattern too.
        let _ = builder.add_line(None, line);
    }
    builder.build().ok()
}

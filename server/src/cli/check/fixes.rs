//! `--fix` and `--diff`.

use std::path::Path;
use std::time::Duration;

use anyhow::{Result, anyhow};
use similar::TextDiff;

use crate::base::wording::printable;
use crate::cli::{output, terminal};
use crate::diagnostics::Severity;
use crate::driver::batch::{Batch, PlannedChange};
use crate::driver::fix::Change;
use crate::driver::preview::Preview;
use crate::files;

/// After this long a diff is still right, but no longer the shortest.
const DIFF_TIMEOUT: Duration = Duration::from_secs(5);

/// Writes every fixed file that it can.
pub fn write(batch: &Batch, cwd: &Path) -> Written {
    let mut written = Written::default();
    for PlannedChange { change, root } in batch.changes.values() {
        match change.write(root) {
            Ok(()) => written.fixes += change.count,
            Err(cause) => {
                written.troubles.push(anyhow!("{} was not fixed: {cause}", files::relative(&change.before.path, cwd)));
            }
        }
    }
    written
}

#[derive(Default)]
pub struct Written {
    pub fixes: usize,
    /// What kept the other files from being written.
    pub troubles: Vec<anyhow::Error>,
}

/// Prints the fixes as a unified diff, with a note for each file whose part is not its true text.
pub fn print_diff(batch: &Batch, cwd: &Path) -> Result<()> {
    let mut changes: Vec<&Change> = batch.changes.values().map(|planned| &planned.change).collect();
    changes.sort_by_key(|change| &change.before.path);

    for change in changes {
        let Some(preview) = batch.previews.get(&change.before.path) else { continue };
        let path = files::relative(&change.before.path, cwd);
        let patch = unified_diff(&path, &preview.before, &preview.after);
        terminal::print(&painted(&patch))?;

        if let Some(masked) = masked_in(&patch, &path, preview, change) {
            let note = format!("the diff of {path} masks {masked}, so it is no patch to apply; use `--fix`");
            terminal::complain(Severity::Note, note);
        }
    }
    Ok(())
}

/// What the printed `patch` hides. A secret that is far from every fix is not in it.
fn masked_in(patch: &str, path: &str, preview: &Preview, change: &Change) -> Option<&'static str> {
    let has_secret = preview.before != change.before.text || preview.after != change.text;
    if has_secret && patch != unified_diff(path, &change.before.text, &change.text) {
        return Some("a secret");
    }
    if patch != output::without_escapes(patch) {
        return Some("an unprintable character");
    }
    None
}

fn unified_diff(path: &str, before: &str, after: &str) -> String {
    let path = printable(path);
    let lines = TextDiff::configure().timeout(DIFF_TIMEOUT).diff_lines(before, after);
    lines.unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string()
}

fn painted(patch: &str) -> String {
    let mut painted = String::new();
    for line in patch.split_inclusive('\n') {
        let sign = line.chars().next().unwrap_or(' ');
        painted += &terminal::paint(sign, &output::without_escapes(line));
    }
    painted
}

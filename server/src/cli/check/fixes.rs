//! `--fix` and `--diff`.

use std::path::Path;
use std::time::Duration;

use anyhow::anyhow;
use similar::TextDiff;

use crate::base::wording::printable;
use crate::cli::{output, terminal};
use crate::driver::batch::{Batch, PlannedChange};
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

/// The fixes as a unified diff.
pub fn diff(batch: &Batch, cwd: &Path) -> String {
    batch.previews.iter().map(|(path, preview)| file_diff(&files::relative(path, cwd), preview)).collect()
}

fn file_diff(path: &str, preview: &Preview) -> String {
    let path = printable(path);
    let lines = TextDiff::configure().timeout(DIFF_TIMEOUT).diff_lines(&preview.before, &preview.after);
    let plain = lines.unified_diff().header(&format!("a/{path}"), &format!("b/{path}")).to_string();

    let mut painted = String::new();
    for line in plain.split_inclusive('\n') {
        let sign = line.chars().next().unwrap_or(' ');
        painted += &terminal::paint(sign, &output::without_escapes(line));
    }
    painted
}

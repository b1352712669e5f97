//! `--fix` and `--diff`.

use std::path::Path;
use std::time::Duration;

use anyhow::anyhow;
use similar::TextDiff;

use crate::base::wording::printable;
use crate::cli::{output, terminal};
use crate::driver::batch::Batch;
use crate::driver::preview::Preview;
use crate::files;

/// After this long a diff is still right, but no longer the shortest.
const DIFF_TIMEOUT: Duration = Duration::from_secs(5);

/// Writes every fixed file that it can, and says what kept it from the others.
pub fn write(batch: &Batch, cwd: &Path) -> Vec<anyhow::Error> {
    let mut troubles = Vec::new();
    for (path, change) in &batch.changes {
        if let Err(cause) = change.write() {
            troubles.push(anyhow!("{} was not fixed: {cause}", files::relative(path, cwd)));
        }
    }
    troubles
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

//! The projects that a search misses, since it follows no link to a folder.

use std::collections::{BTreeSet, VecDeque};
use std::path::{Path, PathBuf};

use super::Workspace;
use crate::files::{self, Confined, FileKind, Files};
use crate::program::{self, locate};

/// How many folders are listed behind one link, which may lead to the whole disk.
const MOST_FOLDERS: usize = 1000;

/// Whether `link` leads to a project that should be checked, and whose real folder is not among those `met`.
pub fn hides_project(link: &Path, met: &BTreeSet<PathBuf>, files: &dyn Files, workspace: &Workspace) -> bool {
    let holder = files::parent(link);
    let confined = Confined::around(holder, files);

    for manifest in manifests_behind(link, files) {
        if files.real_path(files::parent(&manifest)).is_some_and(|folder| met.contains(&folder)) {
            continue;
        }
        if workspace.surroundings(holder, files).is_ok_and(|around| around.settings.excludes(&manifest)) {
            continue;
        }
        // One outside the repository is not read, and so may be YAML.
        if program::load(&manifest, &confined, None).is_some() {
            return true;
        }
    }
    false
}

/// The nearest first. It goes by names alone, and opens no file.
fn manifests_behind(link: &Path, files: &dyn Files) -> Vec<PathBuf> {
    let mut manifests = Vec::new();
    let mut pending = VecDeque::from([link.to_owned()]);
    for _ in 0..MOST_FOLDERS {
        let Some(folder) = pending.pop_front() else { break };
        for (name, kind) in files.list(&folder).iter() {
            match kind {
                FileKind::Folder if !matches!(name.as_str(), ".git" | "node_modules") => {
                    pending.push_back(folder.join(name));
                }
                FileKind::File if locate::is_manifest(name) => {
                    manifests.push(folder.join(name));
                }
                _ => {}
            }
        }
    }
    manifests
}

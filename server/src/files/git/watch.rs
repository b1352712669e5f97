//! Whether a revision and the working tree differ: in what some work reads, or in a whole folder.

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Revision, checkout};
use crate::files::{Disk, FileKind, Files, Listing, gitignore};

/// A revision that holds each of its answers against today's. Work that saw no difference would go the same there.
pub struct Watched<'a> {
    revision: &'a Revision,
    today: &'a dyn Files,
    differs: AtomicBool,
}

impl<'a> Watched<'a> {
    pub fn new(revision: &'a Revision, today: &'a dyn Files) -> Self {
        Self { revision, today, differs: AtomicBool::new(false) }
    }

    pub fn saw_difference(&self) -> bool {
        self.differs.load(Ordering::Relaxed)
    }

    fn expect(&self, is_same: bool) {
        self.differs.fetch_or(!is_same, Ordering::Relaxed);
    }
}

impl Files for Watched<'_> {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        let then = self.revision.read(path);
        self.expect(match (&then, self.today.read(path)) {
            (Ok(then), Ok(now)) => *then == now,
            (Err(_), Err(_)) => self.revision.is_unchanged(path, &|_| false),
            _ => false,
        });
        then
    }

    fn list(&self, folder: &Path) -> Listing {
        self.try_list(folder).unwrap_or_default()
    }

    fn try_list(&self, folder: &Path) -> io::Result<Listing> {
        let then = self.revision.try_list(folder);
        self.expect(then.as_ref().is_ok_and(|then| *then == self.today.list(folder)));
        then
    }

    fn is_present(&self, path: &Path) -> bool {
        let then = self.revision.is_present(path);
        self.expect(then == self.today.is_present(path));
        then
    }

    /// The ignore files are read through it, so that a change of them is seen.
    fn is_git_ignored(&self, root: &Path, path: &Path) -> bool {
        gitignore::is_ignored(self, root, path) || self.revision.is_taken_from_today(path)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        let then = self.revision.kind(path);
        self.expect(then == self.today.kind(path));
        then
    }

    /// Where a link leads shows in what is read through it.
    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.revision.real_path(path)
    }
}

impl Revision {
    /// Whether the files at or below `path` are as they were. The folders below it that are `apart` do not count.
    pub fn is_unchanged(&self, path: &Path, apart: &dyn Fn(&Path) -> bool) -> bool {
        let mut seen = BTreeSet::new();
        let mut pending = vec![path.to_owned()];
        while let Some(path) = pending.pop() {
            let Some(then) = self.real_path(&path) else { continue };
            if self.untracked(&then).is_some() && then == self.place_of(&path) {
                continue;
            }

            if self.is_file(&then) || Disk.is_file(&path) {
                let entry = self.entries.get(&then);
                if !entry.is_some_and(|entry| checkout::is_unchanged(self.repository_of(&then), &entry.object, &path)) {
                    return false;
                }
            } else if seen.insert((then, self.place_of(&path))) {
                let listings = [self.list(&path), Disk.list(&path)];
                let names: BTreeSet<&String> = listings.iter().flat_map(|it| it.iter()).map(|(name, _)| name).collect();
                pending.extend(names.into_iter().map(|name| path.join(name)).filter(|child| !apart(child)));
            }
        }
        true
    }
}

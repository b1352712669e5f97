//! Keeps reading inside a repository and its superprojects. A link may lead to any file of whoever checks it.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::submodule::superprojects;
use super::{FileKind, Files, Listing, parent};

/// Files of which only those that belong with one project can be read. Any name can still be looked up.
pub struct Confined<'a> {
    base: &'a dyn Files,
    /// Real paths. What lies below one of them can be read.
    tops: Vec<PathBuf>,
    has_repository: bool,
}

/// Why a file is not read.
#[derive(Clone, Copy, Debug, thiserror::Error)]
pub enum Outside {
    #[error("it lies outside the repository")]
    Repository,
    #[error("it lies outside the project, which is in no repository")]
    Project,
    #[error("it lies in `.git`")]
    GitFolder,
    #[error("its links cannot be followed to their end")]
    Untraceable,
}

/// Reads a file, unless it is a link that leads out of the repository that holds it.
pub fn read_in_repository(path: &Path, files: &dyn Files) -> io::Result<Arc<[u8]>> {
    let confined = Confined::around(parent(path), files);
    if confined.has_repository { confined.read(path) } else { files.read(path) }
}

impl<'a> Confined<'a> {
    /// For the project in `folder`. The user chose that folder, so it counts wherever its links lead.
    pub fn around(folder: &Path, base: &'a dyn Files) -> Self {
        let real_folder = base.real_path(folder);
        let root = base.repository_root(folder);
        let (as_named, as_linked) = match real_folder.as_deref() {
            // With no link on the way, which is usual, there is nothing more to ask the disk.
            Some(real) if real == folder => (None, root),
            real => (root.and_then(|root| base.real_path(&root)), real.and_then(|real| base.repository_root(real))),
        };

        let has_repository = as_named.is_some() || as_linked.is_some();
        let roots = as_named.iter().chain(&as_linked);
        let outer_roots: Vec<PathBuf> = roots.flat_map(|root| superprojects(root, base)).collect();
        let tops = [as_named, as_linked.or(real_folder)].into_iter().flatten().chain(outer_roots).collect();
        Self { base, tops, has_repository }
    }

    /// With no repository nothing marks a top, so a folder that the project names counts as its own.
    pub fn with_named_folder(mut self, folder: &Path) -> Self {
        if !self.has_repository
            && let Some(real) = self.base.real_path(folder)
        {
            self.tops.push(real);
        }
        self
    }

    /// Reads a path that a program chose, which could be any. [`Files::read`] is for the names that Pulumi looks for.
    pub fn read_below_top(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        self.admit(path, None).map_err(io::Error::other)?;
        self.base.read(path)
    }

    /// `sought_in` is one more folder that may hold the file.
    fn admit(&self, path: &Path, sought_in: Option<&Path>) -> Result<(), Outside> {
        let Some(real) = self.base.real_path(path) else {
            // Reading says what is wrong with a missing file. With no top, nothing here has a real path.
            let is_harmless = self.base.kind(path).is_none() || self.tops.is_empty();
            return if is_harmless { Ok(()) } else { Err(Outside::Untraceable) };
        };

        let mut tops =
            self.tops.iter().cloned().chain(sought_in.iter().filter_map(|folder| self.base.real_path(folder)));
        match tops.find_map(|top| real.strip_prefix(top).ok()) {
            Some(inside) if inside.iter().any(|part| part.eq_ignore_ascii_case(".git")) => Err(Outside::GitFolder),
            Some(_) => Ok(()),
            None if self.has_repository => Err(Outside::Repository),
            None => Err(Outside::Project),
        }
    }
}

impl Files for Confined<'_> {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        let sought_in = if self.has_repository { None } else { Some(parent(path)) };
        self.admit(path, sought_in).map_err(io::Error::other)?;
        self.base.read(path)
    }

    fn list(&self, folder: &Path) -> Listing {
        self.base.list(folder)
    }

    fn try_list(&self, folder: &Path) -> io::Result<Listing> {
        self.base.try_list(folder)
    }

    fn is_present(&self, path: &Path) -> bool {
        self.base.is_present(path)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        self.base.kind(path)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.base.real_path(path)
    }
}

impl Outside {
    pub fn is_cause_of(error: &io::Error) -> bool {
        error.get_ref().is_some_and(|cause| cause.is::<Self>())
    }
}

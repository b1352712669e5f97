//! Loads the packages of a manifest, and notes what could not be read on the way.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::local_package::LocalEntry;
use super::{Loader, OpenFile};
use crate::base::locked;
use crate::files::{self, FileKind, Files, Listing};
use crate::program::packages::{PathBases, declaration_problem};
use crate::program::{Packages, SkipReason};
use crate::syntax::Node;

impl Loader<'_> {
    /// The packages that `settings`, from `manifest`, declare. Those that are written in YAML are loaded too.
    pub(super) fn load_packages(
        &mut self,
        manifest: &OpenFile,
        settings: Option<&Node>,
        program_folder: &Path,
    ) -> Arc<Packages> {
        let files = self.files;
        let bases = PathBases {
            project: files::parent(&self.project.manifest).to_owned(),
            manifest: files::parent(&manifest.source.path).to_owned(),
        };
        let watched = Watched { base: files, failures: Mutex::default() };
        let entries = settings.map(|settings| LocalEntry::by_path(settings, &bases, files)).unwrap_or_default();
        let mut load_local = |path: &Path| self.load_local_package(path, entries.get(path)?, &bases);
        let packages = Packages::read(settings, &bases, program_folder, &watched, &mut load_local);

        for (path, cause) in locked(&watched.failures).drain(..) {
            if !self.has_reported(&path) {
                self.skip(manifest.start(), &path, SkipReason::NotSearched(cause));
            }
        }
        for path in &packages.refused {
            if !self.has_reported(path) {
                let file = self.open(path);
                self.project.problems.extend(file.source.root().and_then(declaration_problem));
            }
        }
        Arc::new(packages)
    }
}

/// Files that remember what could not be read.
struct Watched<'a> {
    base: &'a dyn Files,
    failures: Mutex<Vec<(PathBuf, io::Error)>>,
}

impl Watched<'_> {
    fn watch<T>(&self, path: &Path, result: io::Result<T>) -> io::Result<T> {
        result.map_err(|cause| {
            let kind = cause.kind();
            // What is not there holds nothing.
            if kind != io::ErrorKind::NotFound || self.base.is_present(path) {
                locked(&self.failures).push((path.to_owned(), cause));
            }
            kind.into()
        })
    }
}

impl Files for Watched<'_> {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        self.watch(path, self.base.read(path))
    }

    fn list(&self, folder: &Path) -> Listing {
        self.try_list(folder).unwrap_or_default()
    }

    fn try_list(&self, folder: &Path) -> io::Result<Listing> {
        self.watch(folder, self.base.try_list(folder))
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

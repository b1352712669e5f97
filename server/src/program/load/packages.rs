//! Loads the packages of a manifest, and notes what could not be read on the way.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex};

use super::{Loader, OpenFile};
use crate::base::{Span, locked};
use crate::files::{self, FileKind, Files, Listing};
use crate::program::packages::LoadedPlugin;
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
        let folder = files::parent(&manifest.source.path);
        let watched = Watched { base: self.files, failures: Mutex::default() };
        let mut load_local = |path: &Path| {
            let span = settings.and_then(|settings| place_of(path, settings, folder));
            self.load_local_package(path, span.unwrap_or(manifest.start()))
        };
        let packages = Packages::read(settings, folder, program_folder, &watched, &mut load_local);

        for (path, cause) in locked(&watched.failures).drain(..) {
            if !self.has_reported(&path) {
                self.skip(manifest.start(), &path, SkipReason::NotSearched(cause));
            }
        }
        Arc::new(packages)
    }

    /// `None` unless all of its components are known, since the use of any other would seem a mistake.
    fn load_local_package(&mut self, path: &Path, span: Span) -> Option<LoadedPlugin> {
        match self.files.kind(path) {
            // A binary or a schema.
            Some(FileKind::File) => return None,
            None if self.files.is_broken_link(path) => self.skip(span, path, SkipReason::BrokenLink),
            None if self.files.try_list(path).is_err_and(|cause| cause.kind() == io::ErrorKind::NotFound) => {
                self.skip(span, path, SkipReason::Missing);
            }
            _ => drop(self.list(span, path)),
        }
        self.load_plugin(path).filter(|plugin| !self.project.plugins[plugin.index].is_partial)
    }
}

/// Where a manifest in `folder` names the local package at `path`.
fn place_of(path: &Path, settings: &Node, folder: &Path) -> Option<Span> {
    let packages = settings.get("packages").map(Node::entries).unwrap_or_default();
    let sources = packages.iter().map(|entry| entry.value.get("source").unwrap_or(&entry.value));
    let providers = settings.get("plugins").and_then(|plugins| plugins.get("providers"));
    let paths = providers.map(Node::items).unwrap_or_default().iter().filter_map(|provider| provider.get("path"));

    let names_it = |node: &&Node| node.string().is_some_and(|text| files::normalize(&folder.join(&**text)) == path);
    Some(sources.chain(paths).find(names_it)?.span)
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

//! The projects whose findings depend on another project or on a plugin.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};

use super::names::stacks;
use super::{Neighbours, StackId};
use crate::files;
use crate::program::locate::{MAIN_FILES, PLUGIN_FILE};
use crate::syntax::source::decode_text;
use crate::workspace::in_parallel;

/// A manifest with none of these has no reference, no component and no program elsewhere. In lower case.
const SIGNS_OF_DEPENDENCE: [&str; 4] = ["stackreference", "packages", "plugins", "main"];

impl Neighbours<'_> {
    /// The other manifests that depend on any of these, through components and references, however many lie between.
    pub fn dependents(&self, manifests: &BTreeSet<PathBuf>) -> BTreeSet<PathBuf> {
        let tops: BTreeSet<PathBuf> = manifests.iter().map(|manifest| self.top_of(files::parent(manifest))).collect();
        let mut all = Vec::new();
        for index in tops.iter().map(|top| self.index(top)) {
            all.extend(index.projects.keys().chain(&index.plugins).filter(|each| !manifests.contains(*each)).cloned());
        }

        let mut users: BTreeMap<PathBuf, Vec<PathBuf>> = BTreeMap::new();
        for (used, user) in in_parallel(all, |user| (self.dependencies(&user), user)) {
            for manifest in used {
                users.entry(self.real(&manifest)).or_default().push(user.clone());
            }
        }

        let mut found = BTreeSet::new();
        let mut pending: Vec<PathBuf> = manifests.iter().cloned().collect();
        while let Some(next) = pending.pop() {
            let direct = users.remove(&self.real(&next)).unwrap_or_default();
            pending.extend(direct.into_iter().filter(|user| found.insert(user.clone())));
        }
        found
    }

    /// The manifests of the plugins that a project uses, and of the projects that it refers to or nearly does.
    fn dependencies(&self, manifest: &Path) -> BTreeSet<PathBuf> {
        let Some(project) = self.may_depend(manifest).then(|| self.project(manifest)).flatten() else {
            return BTreeSet::new();
        };

        let mut used: BTreeSet<_> = project.plugins.iter().map(|plugin| plugin.folder.join(PLUGIN_FILE)).collect();
        let mut names: Vec<_> = stacks(&project).cloned().map(Some).collect();
        if names.is_empty() {
            names.push(None);
        }
        for stack in names {
            let links = self.links(&StackId { manifest: manifest.to_owned(), stack });
            used.extend(links.stacks.iter().map(|read| &read.manifest).chain(&links.slips).cloned());
        }
        used
    }

    /// Spares most projects from being parsed.
    fn may_depend(&self, manifest: &Path) -> bool {
        let text = decode_text(&self.files.read(manifest).unwrap_or_default()).to_lowercase();
        SIGNS_OF_DEPENDENCE.iter().any(|sign| text.contains(sign))
            || files::file_name(manifest) == PLUGIN_FILE
            || MAIN_FILES.iter().any(|name| self.files.is_file(&manifest.with_file_name(name)))
    }

    fn real(&self, path: &Path) -> PathBuf {
        self.files.real_path(path).unwrap_or_else(|| path.to_owned())
    }
}

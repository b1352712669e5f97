//! What has been worked out about the projects of one version of the files.

use std::path::PathBuf;
use std::sync::{Arc, Mutex};

use foldhash::HashMap;

use super::StackId;
use super::index::Index;
use super::links::Links;
use crate::analysis::Exports;
use crate::diagnostics::masking::KnownSecrets;
use crate::files::Files;
use crate::program::Project;
use crate::store::OnceMap;

#[derive(Default)]
pub struct Memory {
    /// Where there is no repository, the outermost of these that holds a project stands in for one.
    pub(super) folders: Vec<PathBuf>,
    /// By the top of the repository.
    pub(super) indexes: OnceMap<PathBuf, Arc<Index>>,
    /// By manifest; `None` for one in another language.
    pub(super) projects: OnceMap<PathBuf, Option<Arc<Project>>>,
    pub(super) links: OnceMap<StackId, Arc<Links>>,
    /// A stack is entered together with all that it leads to.
    pub(super) in_cycle: Mutex<HashMap<StackId, bool>>,
    pub(super) exports: OnceMap<StackId, Option<Arc<Exports>>>,
    /// What a version that is shown beside this one treats as secret.
    pub(super) secrets: OnceMap<StackId, KnownSecrets>,
}

impl Memory {
    /// `folders` are those that the user has named or opened.
    pub fn within(folders: Vec<PathBuf>) -> Self {
        Self { folders, ..Self::default() }
    }

    /// What still holds once the text of these files is as in `files`.
    pub fn after_edits(&self, edited: &[PathBuf], files: &dyn Files) -> Self {
        let mut kept = Self::within(self.folders.clone());
        let indexes = self.indexes.entries();
        if !indexes.iter().all(|(_, index)| edited.iter().all(|path| index.outlasts(path, files))) {
            return kept;
        }
        kept.indexes = indexes.into_iter().collect();

        let is_edited = |(manifest, project): &(PathBuf, Option<Arc<Project>>)| {
            let is_read = |path: &PathBuf| project.as_ref().is_some_and(|project| project.sources.find(path).is_some());
            edited.contains(manifest) || edited.iter().any(is_read)
        };
        let (stale, fresh): (Vec<_>, Vec<_>) = self.projects.entries().into_iter().partition(is_edited);
        kept.projects = fresh.into_iter().collect();

        // A stack with references may take its values from an edited one.
        let holds = |id: &StackId| {
            let project = kept.projects.get(&id.manifest).flatten();
            project.is_some_and(|project| stale.is_empty() || !project.has_stack_reference())
        };
        let links = self.links.entries().into_iter().filter(|(id, _)| holds(id)).collect();
        let exports = self.exports.entries().into_iter().filter(|(id, _)| holds(id)).collect();
        Self { links, exports, ..kept }
    }
}

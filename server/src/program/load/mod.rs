//! Reads the files of a project.

mod plugin;
mod project;

use std::path::Path;
use std::sync::Arc;

use super::locate::PLUGIN_FILE;
use super::{Area, LoadProblem, Packages, Project};
use crate::base::{FileId, Span};
use crate::files::{self, Files};
use crate::syntax::source::Source;
use crate::syntax::{ChunkCache, Node};

/// The project with this manifest; `None` if it is written in another language.
pub fn load(manifest: &Path, files: &dyn Files, cache: Option<&ChunkCache>) -> Option<Project> {
    let folder = files::parent(manifest);
    let root = files.repository_root(folder).unwrap_or_else(|| folder.to_owned());
    let project = Project { manifest: manifest.to_owned(), root, ..Project::default() };
    let mut loader = Loader { files, cache, project };

    if files::file_name(manifest) == PLUGIN_FILE {
        loader.project.name = loader.load_plugin(folder)?.name;
    } else {
        let layout = loader.yaml_layout(manifest)?;
        loader.load_project(&layout);
    }

    let project = loader.project;
    tracing::debug!(
        manifest = %manifest.display(),
        declarations = project.templates().map(|template| template.declarations.len()).sum::<usize>(),
        stacks = project.stacks.len(),
        plugins = project.plugins.len(),
        problems = project.problems.len(),
        "loaded a project"
    );
    Some(project)
}

struct Loader<'a> {
    files: &'a dyn Files,
    cache: Option<&'a ChunkCache>,
    project: Project,
}

/// A file among the project's sources.
#[derive(Clone)]
struct OpenFile {
    id: FileId,
    source: Arc<Source>,
}

impl OpenFile {
    /// Where to report what the file as a whole lacks.
    fn start(&self) -> Span {
        Span::new(self.id, 0..0)
    }
}

impl Loader<'_> {
    fn open(&mut self, path: &Path) -> OpenFile {
        let sources = &mut self.project.sources;
        if let Some(id) = sources.find(path) {
            return OpenFile { id, source: sources.get(id).clone() };
        }

        let (id, source) = sources.add(path, self.files.read(path), self.cache);
        OpenFile { id, source }
    }

    /// The packages of the manifest in `folder`. Those that are written in YAML are loaded too.
    fn load_packages(&mut self, manifest: Option<&Node>, folder: &Path, program_folder: &Path) -> Arc<Packages> {
        let files = self.files;
        Arc::new(Packages::read(manifest, folder, program_folder, files, &mut |plugin| self.load_plugin(plugin)))
    }

    fn refuse(&mut self, span: Span, subject: &str, expected: &'static str) {
        self.project.problems.push(LoadProblem::shape(span, Area::Project, subject, expected));
    }
}

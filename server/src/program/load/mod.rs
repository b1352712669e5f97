//! Reads the files of a project.

mod bystander;
mod local_package;
mod open;
mod packages;
mod plugin;
mod plugin_folder;
mod project;
mod stacks;

use std::io;
use std::path::{Path, PathBuf};

use foldhash::{HashMap, HashSet};

use super::locate::PLUGIN_FILE;
use super::{Area, LoadProblem, Project, SkipReason};
use crate::base::{FileId, Span};
use crate::files::{self, Confined, Files, Listing};
use crate::syntax::ChunkCache;
use local_package::Obstacle;
use open::{OpenFile, Volume};

/// The project with this manifest; `None` if it is written in another language.
pub fn load(manifest: &Path, files: &dyn Files, cache: Option<&ChunkCache>) -> Option<Project> {
    let folder = files::parent(manifest);
    let root = files.repository_root(folder).unwrap_or_else(|| folder.to_owned());
    let project = Project { manifest: manifest.to_owned(), root, ..Project::default() };
    let mut loader = Loader {
        files: &Confined::around(folder, files),
        cache,
        project,
        volume: Volume::default(),
        skipped: HashSet::default(),
        obstacles: Vec::new(),
        plugin_places: HashMap::default(),
    };

    if files::file_name(manifest) == PLUGIN_FILE {
        loader.project.name = loader.load_plugin(folder)?.name;
    } else {
        let layout = loader.yaml_layout(manifest)?;
        loader.load_project(&layout);
    }
    loader.report_obstacles();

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
    volume: Volume,
    /// The sources that have no text, since they were not read.
    skipped: HashSet<FileId>,
    obstacles: Vec<Obstacle>,
    /// The place of each of the project's plugins, by its real folder.
    plugin_places: HashMap<PathBuf, usize>,
}

impl Loader<'_> {
    fn refuse(&mut self, span: Span, subject: &str, expected: &'static str) {
        self.project.problems.push(LoadProblem::shape(span, Area::Project, subject, expected));
    }

    fn skip(&mut self, span: Span, path: &Path, reason: SkipReason) {
        self.project.problems.push(LoadProblem::Skipped { span, path: path.to_owned(), reason });
    }

    /// Notes that a path could not be read.
    fn skip_unreadable(&mut self, span: Span, path: &Path, cause: io::Error) {
        let is_broken_link = cause.kind() == io::ErrorKind::NotFound && self.files.is_broken_link(path);
        self.skip(span, path, if is_broken_link { SkipReason::BrokenLink } else { SkipReason::Unreadable(cause) });
    }

    fn has_reported(&self, path: &Path) -> bool {
        let is_about_it =
            |problem: &LoadProblem| matches!(problem, LoadProblem::Skipped { path: other, .. } if other == path);
        self.project.sources.find(path).is_some() || self.project.problems.iter().any(is_about_it)
    }

    /// The names in a folder. `None`, with a note, if something is there that cannot be listed.
    fn list(&mut self, span: Span, folder: &Path) -> Option<Listing> {
        match self.files.try_list(folder) {
            Ok(listing) => Some(listing),
            Err(cause) if cause.kind() == io::ErrorKind::NotFound && !self.files.is_present(folder) => {
                Some(Listing::default())
            }
            Err(cause) => {
                self.skip_unreadable(span, folder, cause);
                None
            }
        }
    }
}

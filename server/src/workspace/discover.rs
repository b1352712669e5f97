//! From the paths that a user gives to loaded projects.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::{fs, io};

use tracing::{debug, info};

use super::links::hides_project;
use super::settings::SETTINGS_FILE;
use super::{
    Neighbours, PathError, Surroundings, SurroundingsError, Workspace, absolute, in_parallel, prefetch, requests,
};
use crate::files::{self, Disk, FileKind, Files, SearchError};
use crate::program::locate::{self, Locator};
use crate::program::{self, Project};
use crate::store;
use crate::store::lock::LOCK_FILE;

/// The YAML projects at or below `paths`, with their schemas downloaded.
pub fn projects(paths: &[PathBuf], files: &dyn Files, workspace: &Workspace) -> Discovery {
    let mut discovery = Discovery::default();
    let manifests = discovery.manifests_at_all(paths, files);
    discovery.load_all(&manifests, files, workspace)
}

/// As [`projects`], with those that depend on a file among the paths, through a component or a stack reference.
pub fn projects_and_dependents(paths: &[PathBuf], neighbours: &Neighbours, workspace: &Workspace) -> Discovery {
    let mut discovery = Discovery::default();
    let mut manifests = discovery.manifests_at_all(paths, neighbours.files);
    manifests.extend(neighbours.dependents(&discovery.named_by_file));
    discovery.load_all(&manifests, neighbours.files, workspace)
}

#[derive(Default)]
pub struct Discovery {
    pub projects: Vec<FoundProject>,
    /// The manifests of those that are excluded, or not YAML.
    pub passed_over: Vec<PathBuf>,
    /// The stack files among the paths.
    pub named_stack_files: Vec<PathBuf>,
    /// The links to folders, which are not searched, that lead to a project outside the run.
    pub skipped_links: BTreeSet<PathBuf>,
    /// What went wrong on the way. The rest is still checked.
    pub troubles: Vec<DiscoveryError>,
    /// The manifests that a file among the paths stands for.
    named_by_file: BTreeSet<PathBuf>,
    /// The folders for whose every project such a file stands.
    affected_folders: BTreeSet<PathBuf>,
    locator: Locator,
}

pub struct FoundProject {
    pub project: Project,
    pub surroundings: Arc<Surroundings>,
}

#[derive(Debug, thiserror::Error)]
pub enum DiscoveryError {
    #[error("there is no file or folder {}", .0.display())]
    NoSuchPath(PathBuf),
    #[error("there is no Pulumi project in or below {}", .0.display())]
    NoProject(PathBuf),
    #[error(transparent)]
    Search(SearchError),
    #[error(transparent)]
    Path(#[from] PathError),
    #[error(transparent)]
    Surroundings(#[from] Arc<SurroundingsError>),
}

impl Discovery {
    fn manifests_at_all(&mut self, paths: &[PathBuf], files: &dyn Files) -> BTreeSet<PathBuf> {
        let mut manifests = BTreeSet::new();
        for written in paths {
            match self.manifests_at(written, files) {
                Ok(found) => manifests.extend(found),
                Err(trouble) => self.troubles.push(trouble),
            }
        }
        manifests
    }

    fn load_all(mut self, manifests: &BTreeSet<PathBuf>, files: &dyn Files, workspace: &Workspace) -> Self {
        for (manifest, loaded) in in_parallel(Vec::from_iter(manifests), |each| (each, load(each, files, workspace))) {
            match loaded {
                Ok(Some(project)) => self.projects.push(project),
                Ok(None) => self.passed_over.push(manifest.clone()),
                Err(trouble) => self.troubles.push(trouble),
            }
        }
        self.keep_links_that_hide_projects(manifests, files, workspace);
        info!(projects = self.projects.len(), troubles = self.troubles.len(), "searched for projects");

        if !workspace.store.is_offline() {
            download_schemas(&self.projects);
        }
        self
    }

    fn manifests_at(&mut self, written: &Path, files: &dyn Files) -> Result<Vec<PathBuf>, DiscoveryError> {
        let path = absolute(written)?;
        match files.kind(&path) {
            Some(FileKind::Folder) => {
                let Search { manifests, linked_folders } = search(&path, &mut self.troubles);
                self.skipped_links.extend(linked_folders);
                if manifests.is_empty() {
                    return Err(DiscoveryError::NoProject(written.to_owned()));
                }
                Ok(manifests)
            }
            Some(FileKind::File) => {
                if locate::stack_name(files::file_name(&path)).is_some() {
                    self.named_stack_files.push(path.clone());
                }
                let manifests = self.newly_affected_by(&path, files);
                if manifests.is_empty() {
                    debug!(?path, "a file adds no project");
                }
                self.named_by_file.extend(manifests.iter().cloned());
                Ok(manifests)
            }
            None => match fs::metadata(&path) {
                Err(cause) if cause.kind() != io::ErrorKind::NotFound => {
                    Err(PathError { path: written.to_owned(), cause }.into())
                }
                _ => Err(DiscoveryError::NoSuchPath(written.to_owned())),
            },
        }
    }

    /// A project's own file stands for it; the settings and the lock, for every project below them; and a schema,
    /// which any project may use, for the whole repository.
    fn newly_affected_by(&mut self, file: &Path, files: &dyn Files) -> Vec<PathBuf> {
        let folder = files::parent(file);
        let name = files::file_name(file);
        let top = if matches!(name, SETTINGS_FILE | LOCK_FILE) {
            Some(folder.to_owned())
        } else if is_schema_or_baseline(name) {
            files.repository_root(folder).or_else(|| enclosing_project(folder, files))
        } else {
            return self.locator.manifests_for(file, files);
        };

        match top {
            Some(top) if self.affected_folders.insert(top.clone()) => manifests_below(&top, &mut self.troubles),
            _ => Vec::new(),
        }
    }

    fn keep_links_that_hide_projects(
        &mut self,
        manifests: &BTreeSet<PathBuf>,
        files: &dyn Files,
        workspace: &Workspace,
    ) {
        if self.skipped_links.is_empty() {
            return;
        }

        let mut folders: Vec<&Path> = manifests.iter().map(|manifest| files::parent(manifest)).collect();
        for found in &self.projects {
            folders.extend(found.project.plugins.iter().map(|plugin| plugin.folder.as_path()));
        }
        let met = folders.into_iter().filter_map(|folder| files.real_path(folder)).collect();
        self.skipped_links.retain(|link| hides_project(link, &met, files, workspace));
    }
}

/// The project and plugin files at or below a folder, but for those that git ignores.
pub fn manifests_below(folder: &Path, troubles: &mut Vec<DiscoveryError>) -> Vec<PathBuf> {
    search(folder, troubles).manifests
}

struct Search {
    manifests: Vec<PathBuf>,
    linked_folders: Vec<PathBuf>,
}

fn search(folder: &Path, troubles: &mut Vec<DiscoveryError>) -> Search {
    let mut manifests = Vec::new();
    let mut linked_folders = Vec::new();
    let errors = files::walk(folder, |entry| {
        let path = entry.path.as_path();
        let name = files::file_name(path);
        if name == locate::PLUGIN_FILE {
            manifests.push(path.to_owned());
        } else if locate::is_manifest(name) {
            // Of several project files in a folder, Pulumi reads one.
            manifests.push(locate::project_file_in(files::parent(path), &Disk).unwrap_or_else(|| path.to_owned()));
        } else if entry.is_link && Disk.kind(path) == Some(FileKind::Folder) {
            linked_folders.push(path.to_owned());
        }
    });

    troubles.extend(errors.into_iter().map(DiscoveryError::Search));
    Search { manifests, linked_folders }
}

fn is_schema_or_baseline(name: &str) -> bool {
    matches!(name, "schema.json" | "pulint-baseline.json") || (!name.ends_with(".yaml") && store::is_schema_file(name))
}

fn enclosing_project(folder: &Path, files: &dyn Files) -> Option<PathBuf> {
    folder.ancestors().find(|above| locate::project_file_in(above, files).is_some()).map(Path::to_owned)
}

/// `None` for a project that is excluded or not YAML.
fn load(manifest: &Path, files: &dyn Files, workspace: &Workspace) -> Result<Option<FoundProject>, DiscoveryError> {
    let surroundings = workspace.surroundings(files::parent(manifest), files)?;
    if surroundings.settings.excludes(manifest) {
        debug!(?manifest, "skipped a project that the settings exclude");
        return Ok(None);
    }
    let Some(project) = program::load(manifest, files, None) else {
        debug!(?manifest, "skipped a project of another runtime");
        return Ok(None);
    };

    debug!(?manifest, stacks = project.stacks.len(), "found a project");
    Ok(Some(FoundProject { project, surroundings }))
}

fn download_schemas(projects: &[FoundProject]) {
    let mut wanted = Vec::new();
    for FoundProject { project, surroundings } in projects {
        for request in requests(project) {
            wanted.push((&surroundings.resolver, request));
        }
    }
    prefetch(wanted);
}

//! The schemas that the projects on the command line need.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use anyhow::Result;
use foldhash::HashSet;
use semver::Version;

use crate::cli::working_folder;
use crate::files::{self, Disk, Files};
use crate::schema::{Binding, SchemaSource, Schemas, Unavailable};
use crate::workspace::discover::{self, FoundProject};
use crate::workspace::{self, Surroundings, Workspace};

/// What the projects below `paths` need and can be expected to get, each once.
pub fn below(paths: &[PathBuf], workspace: &Workspace, troubles: &mut Vec<anyhow::Error>) -> Vec<Need> {
    let discovery = discover::projects(paths, &Disk, workspace);
    troubles.extend(discovery.troubles.into_iter().map(Into::into));

    let mut needs = Vec::new();
    let mut seen = HashSet::default();
    for FoundProject { project, surroundings } in &discovery.projects {
        for request in workspace::requests(project) {
            let binding = surroundings.resolver.obtain(&request);
            if !matches!(binding.outcome, Err(Unavailable::NeedsPlugin)) && seen.insert(Arc::as_ptr(&binding)) {
                needs.push(Need { surroundings: surroundings.clone(), binding });
            }
        }
    }
    needs
}

pub struct Need {
    pub surroundings: Arc<Surroundings>,
    pub binding: Arc<Binding>,
}

impl Need {
    /// The version to lock or vendor. A local plugin has none, since it changes with the repository.
    pub fn lasting_version(&self) -> Option<&Version> {
        if self.binding.found_in == Some(SchemaSource::LocalPlugin) {
            return None;
        }
        self.binding.package()?.version.as_ref()
    }
}

/// Where `lock` and `vendor` work.
pub struct SearchArea {
    pub paths: Vec<PathBuf>,
    /// The folder that gets the lock or the vendored schemas, if there are none yet.
    pub top: PathBuf,
}

impl SearchArea {
    /// With no paths, it is the whole repository.
    pub fn new(paths: &[PathBuf]) -> Result<Self> {
        let Some(first) = paths.first() else {
            let top = top_folder(&working_folder()?)?;
            return Ok(Self { paths: vec![top.clone()], top });
        };
        Ok(Self { paths: paths.to_vec(), top: top_folder(&workspace::absolute(first)?)? })
    }

    pub fn contains(&self, file: &Path) -> bool {
        self.paths.iter().any(|path| workspace::absolute(path).is_ok_and(|path| file.starts_with(path)))
    }
}

fn top_folder(start: &Path) -> Result<PathBuf> {
    if let Some(root) = Disk.repository_root(start) {
        return Ok(root);
    }

    let cwd = working_folder()?;
    if start.starts_with(&cwd) {
        return Ok(cwd);
    }
    let folder = if start.is_dir() { start } else { files::parent(start) };
    Ok(folder.to_owned())
}

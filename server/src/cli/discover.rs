//! From the paths on the command line to loaded projects.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use rayon::prelude::*;

use super::absolute;
use crate::base::limits;
use crate::files::{self, FileKind, Files};
use crate::program::{self, Project, locate};
use crate::workspace::{self, Surroundings, Workspace, manifests_below};

pub struct Found {
    pub projects: Vec<(Project, Arc<Surroundings>)>,
    /// What went wrong on the way. The rest is still checked.
    pub troubles: Vec<String>,
}

/// The YAML projects at or below `paths`, with their schemas downloaded.
pub fn projects(paths: &[PathBuf], files: &dyn Files, workspace: &Workspace) -> Found {
    let (mut manifests, mut troubles) = (BTreeSet::new(), Vec::new());
    for written in paths {
        match absolute(written).map(|path| (files.kind(&path), path)) {
            Ok((Some(FileKind::Folder), folder)) => {
                let below = manifests_below(&folder, &mut troubles);
                if below.is_empty() {
                    troubles.push(format!("there is no Pulumi project in or below {}", written.display()));
                }
                manifests.extend(below);
            }
            Ok((Some(FileKind::File), file)) => manifests.extend(affected_by(&file, files, &mut troubles)),
            Ok((None, path)) => {
                let cause = std::fs::metadata(path).err().filter(|error| error.kind() != std::io::ErrorKind::NotFound);
                troubles.push(cause.map_or_else(
                    || format!("there is no file or folder {}", written.display()),
                    |cause| format!("{}: {cause}", written.display()),
                ));
            }
            Err(trouble) => troubles.push(trouble),
        }
    }
    let load = |manifest: PathBuf| {
        let surroundings = workspace.surroundings(files::parent(&manifest), files)?;
        let project =
            (!surroundings.settings.excludes(&manifest)).then(|| program::load(&manifest, files, None)).flatten();
        Ok(project.map(|project| (project, surroundings)))
    };
    let mut projects = Vec::new();
    for loaded in in_parallel(manifests.into_iter().collect(), load) {
        match loaded {
            Ok(project) => projects.extend(project),
            Err(trouble) if !troubles.contains(&trouble) => troubles.push(trouble),
            Err(_) => {}
        }
    }
    if !workspace.store.is_offline() {
        let wanted = projects.iter().flat_map(|(project, surroundings)| {
            workspace::requests(project).into_iter().map(|request| (&surroundings.resolver, request))
        });
        workspace::prefetch(wanted.collect());
    }
    Found { projects, troubles }
}

/// Keeps the order. One item is not worth starting threads for.
pub fn in_parallel<T: Send, R: Send>(items: Vec<T>, work: impl Fn(T) -> R + Sync + Send) -> Vec<R> {
    static POOL: std::sync::LazyLock<Option<rayon::ThreadPool>> =
        std::sync::LazyLock::new(|| rayon::ThreadPoolBuilder::new().stack_size(limits::STACK_BYTES).build().ok());
    match (items.len() > 1).then(|| POOL.as_ref()).flatten() {
        Some(pool) => pool.install(|| items.into_par_iter().with_max_len(1).map(work).collect()),
        None => items.into_iter().map(work).collect(),
    }
}

fn is_schema_or_baseline(name: &str) -> bool {
    matches!(name, "schema.json" | "pulint-baseline.json")
        || (!name.ends_with(".yaml") && crate::store::is_schema_file(name))
}

/// A project's own file stands for it; the settings and the lock, for every project below them; and a schema,
/// which any project may use, for the whole repository.
fn affected_by(file: &Path, files: &dyn Files, troubles: &mut Vec<String>) -> Vec<PathBuf> {
    let folder = files::parent(file);
    match files::file_name(file) {
        crate::workspace::settings::SETTINGS_FILE | crate::store::lock::LOCK_FILE => manifests_below(folder, troubles),
        name if is_schema_or_baseline(name) => {
            let top = files.repository_root(folder).or_else(|| {
                folder.ancestors().find(|above| locate::project_file_in(above, files).is_some()).map(Path::to_owned)
            });
            top.map(|top| manifests_below(&top, troubles)).unwrap_or_default()
        }
        _ => locate::manifests_for(file, files),
    }
}

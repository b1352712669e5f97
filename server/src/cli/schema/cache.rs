//! `pulint schema fetch`, `list` and `clean`: which schemas are at hand.

use std::path::PathBuf;

use anyhow::{Context, Result, anyhow};

use super::{exact, finish, needs, request, split_version};
use crate::cli::args::SchemaSources;
use crate::cli::{Status, working_folder};
use crate::files::Disk;
use crate::schema::request::{PackageRequest, is_package_name};
use crate::schema::{SchemaSource, Schemas};
use crate::store::{Store, StoreOptions};
use crate::workspace;

pub fn fetch(arguments: &[PathBuf], sources: &SchemaSources) -> Result<Status> {
    let workspace = sources.workspace()?;
    if !workspace.store.is_offline() {
        workspace.store.cache.forget_answers();
    }
    let surroundings = workspace.surroundings(&working_folder()?, &Disk)?;
    let resolver = &surroundings.resolver;

    let targets = FetchTargets::parse(arguments)?;
    workspace::prefetch(targets.packages.iter().map(|request| (resolver, request.clone())).collect());

    let mut troubles = Vec::new();
    let needs = needs::below(&targets.paths, &workspace, &mut troubles);
    let needed = needs.into_iter().map(|need| need.binding);
    let named = targets.packages.iter().map(|request| resolver.obtain(request));

    let mut lines = Vec::new();
    for binding in needed.chain(named) {
        match exact(&binding) {
            Ok(package) => {
                lines.push(format!("{} ({})", package.title(), binding.found_in.map_or("", SchemaSource::as_str)))
            }
            Err(trouble) => troubles.push(trouble),
        }
    }
    lines.sort();

    // Fetching is for filling the cache, so here a failure to write it is an error.
    if !workspace.store.troubles().is_empty() {
        troubles.push(anyhow!("not everything was fetched"));
    }
    finish(lines, &workspace.store, &troubles)
}

pub fn list(sources: &SchemaSources) -> Result<Status> {
    let workspace = sources.workspace()?;
    let mut schemas = workspace.surroundings(&working_folder()?, &Disk)?.resolver.everything_at_hand();
    schemas.sort_by(|left, right| (&left.name, &left.version).cmp(&(&right.name, &right.version)));

    let mut lines = Vec::new();
    for schema in &schemas {
        let version = schema.version.to_string();
        lines.push(format!("{:28} {version:14} {:15} {}", schema.name, schema.found_in, schema.path.display()));
    }
    if lines.is_empty() {
        lines.push("No schemas are at hand yet. `pulint check` and `pulint schema fetch` download them.".into());
    }
    finish(lines, &workspace.store, &[])
}

pub fn clean() -> Result<Status> {
    let store = Store::new(StoreOptions::default(), None);
    let folder = store.cache.folder().context("there is no cache folder; set PULINT_CACHE_DIR")?.display();
    store.cache.clean().map_err(|cause| anyhow!("cannot remove {folder}: {cause}"))?;
    finish(vec![format!("Removed {folder}")], &store, &[])
}

#[derive(Default)]
struct FetchTargets {
    paths: Vec<PathBuf>,
    packages: Vec<PackageRequest>,
}

impl FetchTargets {
    /// An argument that could be either is a path if that exists.
    fn parse(arguments: &[PathBuf]) -> Result<Self> {
        let mut targets = Self::default();
        if arguments.is_empty() {
            targets.paths.push(".".into());
        }

        for argument in arguments {
            let text = argument.to_string_lossy();
            let (name, version) = split_version(&text);
            if is_package_name(name) && !argument.exists() {
                targets.packages.push(request(name, version)?);
            } else {
                targets.paths.push(argument.clone());
            }
        }
        Ok(targets)
    }
}

//! `pulint schema lock`.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow};

use super::needs::{self, Need, SearchArea};
use super::{finish, lasting, split_version};
use crate::base::wording::count;
use crate::cli::args::LockArguments;
use crate::cli::{Status, working_folder};
use crate::files;
use crate::schema::request::is_package_name;
use crate::store::lock::{LOCK_FILE, Lock};
use crate::store::{Scope, Wish};
use crate::workspace::Workspace;

pub fn run(arguments: &LockArguments) -> Result<Status> {
    let (paths, wishes) = paths_and_wishes(&arguments.wanted)?;
    let workspace = workspace(arguments, &wishes)?;
    let area = SearchArea::new(&paths)?;

    let mut troubles = Vec::new();
    let mut locks = BTreeMap::<PathBuf, Lock>::new();
    let needs = needs::below(&area.paths, &workspace, &mut troubles);
    for wish in &wishes {
        let heeds_it = |need: &Need| need.binding.request.name == wish.name && need.binding.request.version.is_none();
        if !needs.iter().any(heeds_it) {
            troubles.push(anyhow!("cannot lock {wish}: no project here uses `{}` without pinning it", wish.name));
        }
    }
    for need in needs {
        let path = need.surroundings.places.lock.clone().unwrap_or_else(|| area.top.join(LOCK_FILE));
        if let Err(trouble) = add(&need, locks.entry(path).or_default()) {
            troubles.push(trouble);
        }
    }

    // A lock that lacked a package would let its version drift unseen.
    if !troubles.is_empty() {
        return finish(Vec::new(), &workspace.store, &troubles);
    }

    let mut lines = Vec::new();
    for (path, lock) in locks {
        let total = write(lock, &path, &area)?;
        lines.push(format!("Locked {} in {}", count(total, "schema"), files::relative(&path, &working_folder()?)));
    }
    if lines.is_empty() {
        lines.push("No project needs a schema.".into());
    }
    finish(lines, &workspace.store, &[])
}

/// An argument that could be either is a path if that exists.
fn paths_and_wishes(arguments: &[PathBuf]) -> Result<(Vec<PathBuf>, Vec<Wish>)> {
    let mut paths = Vec::new();
    let mut wishes = Vec::new();
    for argument in arguments {
        let text = argument.to_string_lossy();
        if matches!(split_version(&text), (name, Some(_)) if is_package_name(name)) && !argument.exists() {
            wishes.push(text.parse()?);
        } else {
            paths.push(argument.clone());
        }
    }
    Ok((paths, wishes))
}

fn workspace(arguments: &LockArguments, wishes: &[Wish]) -> Result<Workspace> {
    let store = arguments.sources.store_with(wishes)?;
    let scope = Scope { shuns_pulumi_cache: true, keeps_pins: true, ..Scope::default() };
    let workspace = Workspace::new(store, scope);
    if !arguments.update {
        return Ok(workspace);
    }

    workspace.store.cache.forget_answers();
    Ok(workspace.without_locks())
}

fn add(need: &Need, lock: &mut Lock) -> Result<()> {
    let package = lasting(&need.binding)?;
    let Some(version) = need.lasting_version() else { return Ok(()) };

    let entry = need.surroundings.resolver.lock_entry(&need.binding, package, version);
    lock.packages.push(entry.with_context(|| format!("cannot lock {}", package.title()))?);
    Ok(())
}

/// Says how many schemas the file has.
fn write(mut lock: Lock, path: &Path, area: &SearchArea) -> Result<usize> {
    // A lock above the searched folders also serves projects that were not looked at.
    if !area.contains(path) && path.exists() {
        lock.keep_others(Lock::load(path)?);
    }

    let total = lock.save(path)?;
    tracing::info!(?path, schemas = total, "wrote the lock");
    Ok(total)
}

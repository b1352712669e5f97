//! `pulint schema vendor`.

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result};

use super::needs::{self, Need, SearchArea};
use super::{finish, lasting};
use crate::cli::args::ProjectArguments;
use crate::cli::{Status, working_folder};
use crate::files;
use crate::schema::publisher::{Publisher, Wanted};
use crate::schema::{Package, SchemaSource};
use crate::store::{VENDOR_FOLDER, folder_of, pack_schema};

pub fn run(arguments: &ProjectArguments) -> Result<Status> {
    let cwd = working_folder()?;
    let workspace = arguments.sources.workspace()?;
    let area = SearchArea::new(&arguments.paths)?;

    let mut troubles = Vec::new();
    let mut vendored = BTreeSet::new();
    for need in needs::below(&area.paths, &workspace, &mut troubles) {
        let package = match lasting(&need.binding) {
            Ok(package) => package,
            Err(trouble) => {
                troubles.push(trouble);
                continue;
            }
        };
        let Some(path) = destination(&need, package, &area) else { continue };

        let shown = files::relative(&path, &cwd);
        if need.binding.found_in != Some(SchemaSource::Vendored) && !vendored.contains(&shown) {
            write(package, need.binding.publisher.as_ref(), &path).with_context(|| format!("cannot write {shown}"))?;
            tracing::info!(?path, "vendored a schema");
        }
        vendored.insert(shown);
    }
    finish(Vec::from_iter(vendored), &workspace.store, &troubles)
}

fn destination(need: &Need, package: &Package, area: &SearchArea) -> Option<PathBuf> {
    let version = need.lasting_version()?;
    let name = &need.binding.request.name;
    let mut folder = need.surroundings.places.vendor.clone().unwrap_or_else(|| area.top.join(VENDOR_FOLDER));
    // Only the package that a name alone means goes by that name alone.
    if let Some(publisher) = &need.binding.publisher
        && Wanted::by_name(name).public().as_ref() != Some(publisher)
    {
        folder = folder_of(publisher, &folder);
    }

    let extension = if package.index.header.is_yaml { "yaml" } else { "json" };
    Some(folder.join(format!("{name}-{version}.{extension}.gz")))
}

fn write(package: &Package, publisher: Option<&Publisher>, path: &Path) -> Result<()> {
    let packed = pack_schema(&package.index.source()?, publisher)?;

    fs::create_dir_all(files::parent(path))?;
    Ok(files::write_users_file(path, &packed)?)
}

//! `pulint schema`.

mod cache;
mod lint;
mod lock;
mod needs;
mod show;
mod vendor;

use std::sync::Arc;

use anyhow::{Context, Result, bail};

use super::args::SchemaCommand;
use super::{Status, report_troubles, terminal, working_folder};
use crate::base::wording::printable;
use crate::files::Disk;
use crate::program::locate::{PLUGIN_FILE, PROJECT_FILES};
use crate::program::{self, Project, RequestDefaults};
use crate::schema::request::{PackageRequest, parse_version};
use crate::schema::{Binding, Choice, Package, Unavailable};
use crate::store::Store;
use crate::store::lock::LOCK_FILE;

pub fn run(command: &SchemaCommand) -> Result<Status> {
    match command {
        SchemaCommand::Fetch { wanted, sources } => cache::fetch(wanted, sources),
        SchemaCommand::List { sources } => cache::list(sources),
        SchemaCommand::Show { token, sources } => show::run(token, sources),
        SchemaCommand::Lock(arguments) => lock::run(arguments),
        SchemaCommand::Vendor(arguments) => vendor::run(arguments),
        SchemaCommand::Clean => cache::clean(),
        SchemaCommand::Lint { file, format, sources } => lint::run(file, *format, sources),
    }
}

/// Splits `NAME@VERSION`, whose version may be left out.
fn split_version(argument: &str) -> (&str, Option<&str>) {
    match argument.split_once('@') {
        Some((name, version)) => (name, Some(version)),
        None => (argument, None),
    }
}

/// A package that is named on the command line.
fn request(name: &str, version: Option<&str>) -> Result<PackageRequest> {
    let mut request = PackageRequest { backend: backend_here()?, ..PackageRequest::named(name) };
    if let Some(text) = version {
        request.version = Some(parse_version(text).with_context(|| format!("`{text}` is not a version"))?);
    }
    Ok(request)
}

/// The `backend.url` of the project around the working folder, which Pulumi's own commands would follow.
fn backend_here() -> Result<Option<String>> {
    Ok(nearest_project(&PROJECT_FILES)?.and_then(|project| RequestDefaults::of(&project).backend))
}

/// The project or plugin around the working folder.
fn project_here() -> Result<Option<Project>> {
    nearest_project(&[&PROJECT_FILES[..], &[PLUGIN_FILE]].concat())
}

fn nearest_project(file_names: &[&str]) -> Result<Option<Project>> {
    let here = working_folder()?;
    let mut manifests = here.ancestors().flat_map(|folder| file_names.iter().map(|name| folder.join(name)));
    Ok(manifests.find(|path| path.is_file()).and_then(|path| program::load(&path, &Disk, None)))
}

/// The package, if it is fit to be kept in the repository.
fn lasting(binding: &Binding) -> Result<&Arc<Package>> {
    let package = exact(binding)?;
    if binding.is_provisional {
        let other_way = if package.version.is_some() { "" } else { ", or pin a version" };
        bail!(
            "the schema of {} may not be the right one, so it is not kept; see the warning and try again{other_way}",
            package.title()
        );
    }
    Ok(package)
}

/// The package itself; a stand-in will not do.
fn exact(binding: &Binding) -> Result<&Arc<Package>> {
    let name = &binding.request.name;
    match &binding.outcome {
        Ok(package) => {
            if let Choice::StandIn(version) = &binding.choice {
                bail!("no schema for {name} {version}: it is not at hand, and could not be downloaded");
            }
            Ok(package)
        }
        Err(Unavailable::Failed { cause, advice }) => bail!("no schema for {name}: {cause}; {advice}"),
        Err(Unavailable::LockMismatch { version, source }) => bail!(
            "the schema of {name} {version} ({source}) has another SHA-256 than {LOCK_FILE} gives; \
             if it is the right one, run `pulint schema lock --update`"
        ),
        Err(_) => bail!("no schema for {name}: it is a local or git plugin; `--run-plugins` may get it"),
    }
}

/// Prints a line for each thing done, and then what went wrong.
fn finish(mut lines: Vec<String>, store: &Store, troubles: &[anyhow::Error]) -> Result<Status> {
    lines.dedup();
    let text: String = lines.iter().map(|line| format!("{}\n", printable(line))).collect();
    terminal::print(&text)?;

    report_troubles(store, troubles);
    Ok(if troubles.is_empty() { Status::Clean } else { Status::Trouble })
}

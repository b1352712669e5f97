//! `pulint schema`.

mod show;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::args::{Projects, Schema, SchemaSources};
use super::{Outcome, Status, discover, output, terminal, working_folder};
use crate::base::wording::{count, printable};
use crate::files::{self, Disk, Files};
use crate::schema::request::{PackageRequest, is_package_name, parse_version};
use crate::schema::{Binding, Choice, Index, Package, Schemas, Unavailable, lint};
use crate::store::lock::{LOCK_FILE, Lock, Locked};
use crate::store::{Scope, Store, VENDOR_FOLDER};
use crate::workspace::{self, Surroundings, Workspace};

pub fn run(command: &Schema) -> Outcome {
    match command {
        Schema::Fetch { wanted, sources } => fetch(wanted, sources),
        Schema::List { sources } => list(sources),
        Schema::Show { token, sources } => show::run(token, sources),
        Schema::Lock { update, projects } => lock(projects, *update),
        Schema::Vendor(projects) => vendor(projects),
        Schema::Clean => clean(),
        Schema::Lint { file, format, sources } => lint_file(file, format == "json", sources),
    }
}

/// `NAME` or `NAME@VERSION`.
pub fn request(name: &str, version: Option<&str>) -> Result<PackageRequest, String> {
    let version =
        version.map(|text| parse_version(text).ok_or_else(|| format!("`{text}` is not a version"))).transpose()?;
    Ok(PackageRequest { version, ..PackageRequest::named(name) })
}

/// The package itself; a stand-in will not do.
pub fn exact(binding: &Binding) -> Result<&Arc<Package>, String> {
    let name = &binding.request.name;
    match (&binding.outcome, &binding.choice) {
        (Ok(_), Choice::StandIn(version)) => {
            Err(format!("no schema for {name} {version}: it is not at hand, and could not be downloaded"))
        }
        (Ok(package), _) => Ok(package),
        (Err(Unavailable::Failed { cause, advice }), _) => Err(format!("no schema for {name}: {cause}; {advice}")),
        (Err(Unavailable::LockMismatch { version, source }), _) => Err(format!(
            "the schema of {name} {version} ({source}) has another SHA-256 than {LOCK_FILE} gives; if it is the right one, run `pulint schema lock --update`"
        )),
        (Err(_), _) => Err(format!("no schema for {name}: it is a local or git plugin; `--run-plugins` may get it")),
    }
}

/// What the projects below `paths` need and can be expected to get, each once.
fn needed(
    paths: &[PathBuf],
    workspace: &Workspace,
    troubles: &mut Vec<String>,
) -> Vec<(Arc<Surroundings>, Arc<Binding>)> {
    let found = discover::projects(paths, &Disk, workspace);
    troubles.extend(found.troubles);
    let mut needed: Vec<(Arc<Surroundings>, Arc<Binding>)> = Vec::new();
    for (project, surroundings) in &found.projects {
        for binding in workspace::requests(project).iter().map(|request| surroundings.resolver.obtain(request)) {
            if binding.outcome.as_ref().err() != Some(&Unavailable::NeedsPlugin)
                && !needed.iter().any(|(_, known)| Arc::ptr_eq(known, &binding))
            {
                needed.push((surroundings.clone(), binding));
            }
        }
    }
    needed
}

fn finish(mut lines: Vec<String>, store: &Store, mut troubles: Vec<String>) -> Outcome {
    lines.dedup();
    troubles.dedup();
    terminal::print(&lines.iter().map(|line| format!("{}\n", printable(line))).collect::<String>())?;
    store.troubles().iter().for_each(|trouble| terminal::complain("warning", trouble));
    troubles.iter().for_each(|trouble| terminal::complain("error", trouble));
    Ok(if troubles.is_empty() { Status::Clean } else { Status::Trouble })
}

fn fetch(wanted: &[PathBuf], sources: &SchemaSources) -> Outcome {
    let (workspace, mut troubles) = (sources.workspace()?, Vec::new());
    if !workspace.store.is_offline() {
        workspace.store.cache.forget_answers();
    }
    let surroundings = workspace.surroundings(&working_folder()?, &Disk)?;
    let (mut paths, mut requests) = (Vec::new(), Vec::new());
    for argument in wanted {
        let text = argument.to_string_lossy();
        let (name, version) = text.split_once('@').map_or((&*text, None), |(name, version)| (name, Some(version)));
        if is_package_name(name) && !argument.exists() {
            requests.push(request(name, version)?)
        } else {
            paths.push(argument.clone())
        }
    }
    paths.extend(wanted.is_empty().then(|| ".".into()));
    workspace::prefetch(requests.iter().map(|request| (&surroundings.resolver, request.clone())).collect());
    let named = requests.iter().map(|request| surroundings.resolver.obtain(request));
    let mut lines = Vec::new();
    for binding in needed(&paths, &workspace, &mut troubles).into_iter().map(|(_, binding)| binding).chain(named) {
        match exact(&binding) {
            Ok(package) => lines.push(format!("{} ({})", package.title(), binding.source)),
            Err(trouble) => troubles.push(trouble),
        }
    }
    lines.sort();
    // Fetching is for filling the cache, so here a failure to write it is an error.
    troubles.extend((!workspace.store.troubles().is_empty()).then(|| "not everything was fetched".to_owned()));
    finish(lines, &workspace.store, troubles)
}

fn list(sources: &SchemaSources) -> Outcome {
    let (workspace, cwd) = (sources.workspace()?, working_folder()?);
    let mut all = workspace.surroundings(&cwd, &Disk)?.resolver.everything_at_hand();
    all.sort_by(|left, right| (&left.name, &left.version).cmp(&(&right.name, &right.version)));
    let mut lines: Vec<String> = all
        .iter()
        .map(|each| {
            format!("{:28} {:14} {:15} {}", each.name, each.version.to_string(), each.source, each.path.display())
        })
        .collect();
    lines.extend(
        all.is_empty()
            .then(|| "No schemas are at hand yet. `pulint check` and `pulint schema fetch` download them.".into()),
    );
    finish(lines, &workspace.store, Vec::new())
}

/// The paths to search, and the folder that gets the lock or the vendored schemas if there are none yet.
fn repository(projects: &Projects) -> Result<(Vec<PathBuf>, PathBuf), String> {
    let start = super::absolute(projects.paths.first().map_or(Path::new("."), PathBuf::as_path))?;
    let (root, cwd) = (Disk.repository_root(&start), working_folder()?);
    let top = root.unwrap_or_else(|| {
        if start.starts_with(&cwd) {
            cwd
        } else if start.is_dir() {
            start
        } else {
            files::parent(&start).to_owned()
        }
    });
    Ok((if projects.paths.is_empty() { vec![top.clone()] } else { projects.paths.clone() }, top))
}

fn lock(projects: &Projects, update: bool) -> Outcome {
    let store = projects.sources.store()?;
    let mut workspace =
        Workspace::new(store.clone(), Scope { shuns_pulumi_cache: !store.is_offline(), ..Scope::default() });
    if update {
        store.cache.forget_answers();
        workspace = workspace.without_locks();
    }
    let ((paths, top), mut troubles) = (repository(projects)?, Vec::new());
    let mut locks = std::collections::BTreeMap::<PathBuf, Lock>::new();
    for (surroundings, binding) in needed(&paths, &workspace, &mut troubles) {
        let lock = locks.entry(surroundings.places.lock.clone().unwrap_or_else(|| top.join(LOCK_FILE))).or_default();
        match exact(&binding)
            .map(|package| (package, package.version.clone().filter(|_| binding.source != "local plugin")))
        {
            Ok((package, Some(version))) => {
                let (name, sha256) = (binding.request.name.clone(), package.index.header.sha256.clone());
                lock.packages.push(Locked { name, version, sha256, default: binding.request.version.is_none() });
            }
            Ok((_, None)) => {}
            Err(trouble) => troubles.push(trouble),
        }
    }
    let mut lines = Vec::new();
    // A lock that lacked a package would let its version drift unseen.
    for (path, mut lock) in locks.into_iter().filter(|_| troubles.is_empty()) {
        if !paths.iter().any(|searched| super::absolute(searched).is_ok_and(|searched| path.starts_with(searched)))
            && path.exists()
        {
            lock.keep_others(Lock::read(&path)?);
        }
        let total = lock.write(&path)?;
        lines.push(format!("Locked {} in {}", count(total, "schema"), files::relative(&path, &working_folder()?)));
    }
    lines.extend((lines.is_empty() && troubles.is_empty()).then(|| "No project needs a schema.".into()));
    finish(lines, &store, troubles)
}

fn vendor(projects: &Projects) -> Outcome {
    let (workspace, (paths, top), mut troubles) = (projects.sources.workspace()?, repository(projects)?, Vec::new());
    let mut lines = Vec::new();
    for (surroundings, binding) in needed(&paths, &workspace, &mut troubles) {
        let package = match exact(&binding) {
            Ok(package) => package,
            Err(trouble) => {
                troubles.push(trouble);
                continue;
            }
        };
        let Some(version) = package.version.as_ref().filter(|_| binding.source != "local plugin") else { continue };
        let folder = surroundings.places.vendor.clone().unwrap_or_else(|| top.join(VENDOR_FOLDER));
        let path = folder.join(format!(
            "{}-{version}.{}.gz",
            binding.request.name,
            if package.index.header.is_yaml { "yaml" } else { "json" }
        ));
        let line = files::relative(&path, &working_folder()?);
        if binding.source != "vendored" && !lines.contains(&line) {
            pack(package, &path).map_err(|error| format!("cannot write {line}: {error}"))?;
        }
        lines.push(line);
    }
    lines.sort();
    finish(lines, &workspace.store, troubles)
}

fn pack(package: &Package, path: &Path) -> std::io::Result<()> {
    let mut packer = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::default());
    packer.write_all(package.index.source())?;
    std::fs::create_dir_all(files::parent(path))?;
    files::write_atomically(path, &packer.finish()?)
}

fn clean() -> Outcome {
    let store = Store::new(Default::default(), None);
    let folder = store.cache.folder().ok_or("there is no cache folder; set PULINT_CACHE_DIR")?.display();
    store.cache.clean().map_err(|error| format!("cannot remove {folder}: {error}"))?;
    finish(vec![format!("Removed {folder}")], &store, Vec::new())
}

fn lint_file(file: &Path, as_json: bool, sources: &SchemaSources) -> Outcome {
    let index = Index::from_file(file, None).map_err(|cause| format!("{}: {cause}", file.display()))?;
    let surroundings = sources.workspace()?.surroundings(&working_folder()?, &Disk)?;
    let findings = lint::lint(&Package::new(index, None), &surroundings.resolver);
    let errors = findings.iter().filter(|finding| finding.severity == "error").count();
    let line = |finding: &lint::SchemaFinding| {
        let property = finding.property.as_ref().map(|name| format!(", `{name}`")).unwrap_or_default();
        format!(
            "{}\n",
            printable(&format!(
                "{}[{}] {}{property}: {}",
                finding.severity, finding.rule, finding.token, finding.message
            ))
        )
    };
    terminal::print(&match as_json {
        true => output::json::pretty(&serde_json::json!({"version": 1, "findings": findings})),
        false => format!(
            "{}{}, {}\n",
            findings.iter().map(line).collect::<String>(),
            count(errors, "error"),
            count(findings.len() - errors, "warning")
        ),
    })?;
    Ok(if errors > 0 { Status::Faults } else { Status::Clean })
}

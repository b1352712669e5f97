//! The folders that hold schemas, and how the files in each are named.

use std::path::{Path, PathBuf};

use semver::Version;

use crate::files::{Disk, Files};

/// Where `pulint schema vendor` puts schemas, below the top of the repository.
pub const VENDOR_FOLDER: &str = ".pulint/schemas";

#[derive(Clone)]
pub struct SchemaFile {
    pub name: String,
    pub version: Version,
    pub path: PathBuf,
    pub source: &'static str,
    /// Its name and version may be those of a base plugin, so that only its content tells.
    pub may_be_parameterized: bool,
}

/// Splits `NAME-VERSION`, where both may hold dashes.
pub fn split_stem(stem: &str) -> Option<(&str, Version)> {
    stem.match_indices('-').find_map(|(at, _)| {
        let version = &stem[at + 1..];
        Some((&stem[..at], Version::parse(version.strip_prefix('v').unwrap_or(version)).ok()?))
    })
}

/// The files of `folder` for which `stem` gives a `NAME-VERSION`.
pub fn list(folder: &Path, source: &'static str, stem: impl Fn(&str) -> Option<&str>) -> Vec<SchemaFile> {
    let schema_file = |(file, _): &(String, _)| {
        let (name, version) = split_stem(stem(file)?)?;
        Some(SchemaFile {
            name: name.to_owned(),
            version,
            path: folder.join(file),
            source,
            may_be_parameterized: false,
        })
    };
    Disk.list(folder).iter().filter_map(schema_file).collect()
}

pub fn schema_folder(folder: &Path) -> Vec<SchemaFile> {
    let source = if folder.ends_with(VENDOR_FOLDER) { "vendored" } else { "schema folder" };
    list(folder, source, schema_stem)
}

fn schema_stem(file: &str) -> Option<&str> {
    let file = file.strip_suffix(".gz").unwrap_or(file);
    file.strip_suffix(".json").or(file.strip_suffix(".yaml"))
}

/// Whether a file is named as those in a schema folder are.
pub fn is_schema_file(name: &str) -> bool {
    schema_stem(name).and_then(split_stem).is_some()
}

pub fn installed_plugins(plugins: &Path) -> Vec<SchemaFile> {
    let mut installed = list(plugins, "installed plugin", |file| file.strip_prefix("resource-"));
    installed.retain(|plugin| {
        let mut partial = plugin.path.clone().into_os_string();
        partial.push(".partial");
        plugin.path.is_dir() && !Path::new(&partial).exists()
    });
    installed
}

pub fn pulumi_cache(home: &Path) -> Vec<SchemaFile> {
    const SOURCE: &str = "Pulumi's cache";
    let mut schema_file =
        list(&home.join("schemas"), SOURCE, |file| Some(without_hash(without_hash(file.strip_suffix(".json")?))));
    for each in &mut schema_file {
        each.may_be_parameterized = !crate::files::file_name(&each.path).ends_with(&format!("{}.json", each.version));
    }
    schema_file
        .extend(list(&home.join("plugins"), SOURCE, |file| file.strip_prefix("schema-")?.strip_suffix("-.json")));
    let modified = |path: &Path| path.metadata().and_then(|found| found.modified()).ok();
    // Pulumi itself distrusts a schema that is older than its plugin's installation.
    schema_file.retain(|each| {
        modified(&each.path) >= modified(&home.join(format!("plugins/resource-{}-v{}", each.name, each.version)))
    });
    schema_file
}

fn without_hash(stem: &str) -> &str {
    let is_hash = |(_, last): &(&str, &str)| last.len() == 12 && last.bytes().all(|byte| byte.is_ascii_hexdigit());
    stem.rsplit_once('-').filter(is_hash).map_or(stem, |(rest, _)| rest)
}

/// The order in which Pulumi prefers versions: any stable release beats any prerelease.
pub fn preference(version: &Version) -> (bool, Version) {
    (version.pre.is_empty(), version.clone())
}

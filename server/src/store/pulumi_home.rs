//! What Pulumi keeps in its own folder: installed plugins, and a cache of schemas. pulint only reads it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use semver::Version;

use super::environment::variable;
use super::folders::{self, SchemaFile};
use crate::files::{self, Disk, Files};
use crate::schema::SchemaSource;

const HASH_DIGITS: usize = 12;

#[derive(Debug)]
pub struct PulumiHome(PathBuf);

pub struct InstalledPlugin {
    pub name: String,
    pub version: Version,
}

impl PulumiHome {
    pub fn from_environment() -> Option<Self> {
        match variable("PULUMI_HOME") {
            Some(folder) => Some(Self(folder.into())),
            None => Some(Self(dirs::home_dir()?.join(".pulumi"))),
        }
    }

    pub fn plugins_folder(&self) -> PathBuf {
        self.0.join("plugins")
    }

    pub fn schemas_folder(&self) -> PathBuf {
        self.0.join("schemas")
    }

    pub fn installed_plugins(&self) -> Vec<InstalledPlugin> {
        let folder = self.plugins_folder();
        let mut installed = Vec::new();
        for (entry, _) in Disk.list(&folder).iter() {
            let Some((name, version)) = entry.strip_prefix("resource-").and_then(folders::split_stem) else { continue };
            let is_partial = folder.join(format!("{entry}.partial")).exists();
            if folder.join(entry).is_dir() && !is_partial {
                installed.push(InstalledPlugin { name: name.to_owned(), version });
            }
        }
        installed
    }

    pub fn cached_schemas(&self) -> Vec<SchemaFile> {
        let mut schemas = folders::list(&self.schemas_folder(), SchemaSource::PulumiCache, stem_without_hashes);
        for schema in &mut schemas {
            let has_hash = !files::file_name(&schema.path).ends_with(&format!("{}.json", schema.version));
            schema.may_be_parameterized = has_hash;
        }

        schemas.extend(folders::list(&self.plugins_folder(), SchemaSource::PulumiCache, stem_among_plugins));
        schemas.retain(|schema| !self.is_outdated(schema));
        schemas
    }

    /// Pulumi itself distrusts a schema that is older than its plugin's installation.
    fn is_outdated(&self, schema: &SchemaFile) -> bool {
        let plugin = self.plugins_folder().join(format!("resource-{}-v{}", schema.name, schema.version));
        modified(&schema.path) < modified(&plugin)
    }
}

/// Of `NAME-VERSION.json`, with up to two hashes before the dot.
fn stem_without_hashes(file: &str) -> Option<&str> {
    Some(without_hash(without_hash(file.strip_suffix(".json")?)))
}

/// Of `schema-NAME-VERSION-.json`.
fn stem_among_plugins(file: &str) -> Option<&str> {
    file.strip_prefix("schema-")?.strip_suffix("-.json")
}

fn without_hash(stem: &str) -> &str {
    match stem.rsplit_once('-') {
        Some((rest, last)) if last.len() == HASH_DIGITS && last.bytes().all(|byte| byte.is_ascii_hexdigit()) => rest,
        _ => stem,
    }
}

fn modified(path: &Path) -> Option<SystemTime> {
    path.metadata().ok()?.modified().ok()
}

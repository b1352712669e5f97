//! What Pulumi keeps in its own folder: logins, installed plugins, and a cache of schemas. pulint only reads it.

use std::path::{Path, PathBuf};
use std::time::SystemTime;

use semver::Version;
use sha2::{Digest, Sha256};

use super::environment::variable;
use super::folders::{self, SchemaFile};
use crate::files::{self, Disk, Files};
use crate::schema::publisher::{Publisher, TERRAFORM_PROVIDER, Wanted, is_from_pulumiverse};
use crate::schema::request::{PackageRequest, Parameters};
use crate::schema::{Index, SchemaSource};

const HASH_DIGITS: usize = 12;
const PULUMIVERSE_URL: &str = "github://api.github.com/pulumiverse";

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

    pub fn credentials_file(&self) -> PathBuf {
        variable("PULUMI_CREDENTIALS_PATH").map_or(self.0.clone(), PathBuf::from).join("credentials.json")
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

/// Whether the name of a file in Pulumi's cache allows that it is the requested package.
pub fn may_hold(file: &SchemaFile, request: &PackageRequest) -> bool {
    if let Some(base) = &request.base {
        return file.name == *base && has_hash(file);
    }

    let usual_url = if is_from_pulumiverse(&request.name) { Some(PULUMIVERSE_URL) } else { None };
    let is_from = |url: &str| {
        let hash = hex::encode(&Sha256::digest(url)[..HASH_DIGITS / 2]);
        files::file_name(&file.path).ends_with(&format!("{}-{hash}.json", file.version))
    };
    let has_wanted_url = match request.download_url.as_deref() {
        Some(url) => is_from(url),
        None => Wanted::by(request).is_usual_for(&request.name) && usual_url.is_some_and(is_from),
    };
    file.name == request.name && (has_wanted_url || !has_hash(file))
}

/// Whether a file that [`may_hold`] the requested package does.
pub fn holds(file: &SchemaFile, index: &Index, request: &PackageRequest) -> bool {
    let name = &request.name;
    if index.header.name != *name {
        return false;
    }
    if let Some(base) = &request.base {
        return has_same_parameters(index, base, request);
    }

    let wanted = Wanted::by(request);
    let stated = index.header.download_url.as_deref().map(|url| Publisher::of_address(name, url));
    has_hash(file) || wanted.is_usual_for(name) || stated.is_some_and(|stated| wanted.accepts(&stated))
}

fn has_same_parameters(index: &Index, base: &str, request: &PackageRequest) -> bool {
    let Some(stated) = index.header.parameter.clone() else { return true };
    // Only for this plugin is it known how written parameters are encoded.
    if base != TERRAFORM_PROVIDER && matches!(request.parameters, Parameters::Written(_)) {
        return true;
    }

    let publisher = |parameters| Publisher::of_parameters(&request.name, base, parameters);
    publisher(&Parameters::Encoded(stated)) == publisher(&request.parameters)
}

/// Of a download URL, of parameters, or of both.
fn has_hash(file: &SchemaFile) -> bool {
    let stem = files::file_name(&file.path).trim_end_matches(".json");
    without_hash(stem) != stem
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

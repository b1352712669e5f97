//! The folders that hold schemas, and how the files in them are named.

use std::fs::File;
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use flate2::read::GzDecoder;
use flate2::{Compression, GzBuilder};
use percent_encoding::{AsciiSet, NON_ALPHANUMERIC, percent_decode_str, utf8_percent_encode};
use semver::Version;

use crate::files::{self, Confined, Disk, FileKind, Files, Outside};
use crate::schema::SchemaSource;
use crate::schema::publisher::Publisher;

/// Where `pulint schema vendor` puts schemas, below the top of the repository.
pub const VENDOR_FOLDER: &str = ".pulint/schemas";

const ESCAPED_IN_FOLDERS: &AsciiSet = &NON_ALPHANUMERIC.remove(b'-').remove(b'_');

/// A schema, as far as the name of its file tells.
#[derive(Clone)]
pub struct SchemaFile {
    pub name: String,
    pub version: Version,
    pub path: PathBuf,
    pub found_in: SchemaSource,
    /// Known for a file in a [`folder_of`] its publisher, and for one that [`pack_schema`] made.
    pub publisher: Option<Publisher>,
}

/// The schemas in a folder that the user named, or in the vendor folder.
pub fn schemas_in(folder: &Path) -> Vec<SchemaFile> {
    if !folder.ends_with(VENDOR_FOLDER) {
        return list(folder, SchemaSource::SchemaFolder, schema_stem);
    }

    let mut schemas = list(folder, SchemaSource::Vendored, schema_stem);
    for schema in &mut schemas {
        schema.publisher = packed_publisher(&schema.path);
    }
    schemas.extend(list_by_publisher(folder, SchemaSource::Vendored, schema_stem));
    schemas
}

/// A file to vendor. Its publisher goes into the gzip comment, which changes neither its name nor the schema's hash.
pub fn pack_schema(schema: &[u8], publisher: Option<&Publisher>) -> io::Result<Vec<u8>> {
    let mut builder = GzBuilder::new();
    if let Some(publisher) = publisher {
        builder = builder.comment(serde_json::to_vec(publisher)?);
    }

    let mut packer = builder.write(Vec::new(), Compression::default());
    packer.write_all(schema)?;
    packer.finish()
}

/// What is wrong with a file that cannot be read is told when it is opened as a schema.
fn packed_publisher(path: &Path) -> Option<Publisher> {
    if !path.is_file() {
        return None;
    }
    let unpacker = GzDecoder::new(File::open(path).ok()?);
    serde_json::from_slice(unpacker.header()?.comment()?).ok()
}

/// `SOURCE/PUBLISHER` below `root`.
pub fn folder_of(publisher: &Publisher, root: &Path) -> PathBuf {
    let escape = |text| utf8_percent_encode(text, ESCAPED_IN_FOLDERS).to_string();
    root.join(escape(&publisher.source)).join(escape(&publisher.name))
}

/// As [`list`], for every publisher's folder below `root`.
pub fn list_by_publisher(root: &Path, found_in: SchemaSource, stem_of: fn(&str) -> Option<&str>) -> Vec<SchemaFile> {
    let mut schemas = Vec::new();
    for source in subfolders(root) {
        for name in subfolders(&root.join(&source)) {
            let publisher = Publisher::new(&unescape(&source), &unescape(&name));
            for schema in list(&root.join(&source).join(name), found_in, stem_of) {
                schemas.push(SchemaFile { publisher: Some(publisher.clone()), ..schema });
            }
        }
    }
    schemas
}

pub fn subfolders(folder: &Path) -> Vec<String> {
    Disk.list(folder).iter().filter(|(_, kind)| *kind == FileKind::Folder).map(|(name, _)| name.clone()).collect()
}

fn unescape(name: &str) -> String {
    percent_decode_str(name).decode_utf8_lossy().into_owned()
}

/// Whether a file is named as those in a schema folder are.
pub fn is_schema_file(name: &str) -> bool {
    schema_stem(name).and_then(split_stem).is_some()
}

/// The files of `folder` for which `stem_of` gives a `NAME-VERSION`.
pub fn list(folder: &Path, found_in: SchemaSource, stem_of: impl Fn(&str) -> Option<&str>) -> Vec<SchemaFile> {
    let mut schemas = Vec::new();
    for (file, _) in Disk.list(folder).iter() {
        let Some((name, version)) = stem_of(file).and_then(split_stem) else { continue };
        schemas.push(SchemaFile { name: name.to_owned(), version, path: folder.join(file), found_in, publisher: None });
    }
    schemas
}

/// Splits `NAME-VERSION`, where both may hold dashes.
pub fn split_stem(stem: &str) -> Option<(&str, Version)> {
    for (dash, _) in stem.match_indices('-') {
        let rest = &stem[dash + 1..];
        if let Ok(version) = Version::parse(rest.strip_prefix('v').unwrap_or(rest)) {
            return Some((&stem[..dash], version));
        }
    }
    None
}

/// The file that a local package's entry names, or the schema that such a provider keeps beside its code.
pub fn local_schema(path: &Path, name: &str) -> Option<PathBuf> {
    let extension = path.extension().and_then(|extension| extension.to_str());
    if matches!(extension, Some("json" | "yaml" | "yml")) && path.is_file() {
        return Some(path.to_owned());
    }

    let usual = ["schema.json", "schema.yaml", &format!("provider/cmd/pulumi-resource-{name}/schema.json")];
    usual.iter().map(|file| path.join(file)).find(|path| path.is_file())
}

/// Why the schema of the local package at `package` is not read, if a link takes it out of that package's repository.
pub fn refusal_to_read(schema: &Path, package: &Path) -> Option<io::Error> {
    // The package itself may be a link to another repository.
    let root = Disk.repository_root(files::parent(package)).or_else(|| Disk.repository_root(package))?;
    Confined::around(&root, &Disk).read_below_top(schema).err().filter(Outside::is_cause_of)
}

fn schema_stem(file: &str) -> Option<&str> {
    let file = file.strip_suffix(".gz").unwrap_or(file);
    file.strip_suffix(".json").or(file.strip_suffix(".yaml"))
}

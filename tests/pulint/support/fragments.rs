//! The small schemas, put together from the fragments that each topic keeps in a folder of its own.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use serde_json::Value as Json;

use super::root;

pub fn merged_schemas() -> &'static Path {
    static FOLDER: LazyLock<PathBuf> = LazyLock::new(|| {
        let mut schemas = BTreeMap::new();
        collect(&root().join("tests/schemas"), &mut schemas);

        let folder = Path::new(env!("CARGO_TARGET_TMPDIR")).join("small-schemas");
        _ = fs::remove_dir_all(&folder);
        fs::create_dir_all(&folder).unwrap();
        for (name, schema) in schemas {
            fs::write(folder.join(name + ".json"), schema.to_string()).unwrap();
        }
        folder
    });
    &FOLDER
}

fn collect(folder: &Path, schemas: &mut BTreeMap<String, Json>) {
    let mut paths: Vec<PathBuf> = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path()).collect();
    paths.sort();
    for path in paths {
        if path.is_dir() {
            collect(&path, schemas);
        } else if let Some(name) = path.file_name().unwrap().to_str().unwrap().strip_suffix(".yaml") {
            let fragment = serde_yaml::from_slice(&fs::read(&path).unwrap());
            merge(
                schemas.entry(name.into()).or_default(),
                fragment.unwrap_or_else(|error| panic!("{path:?}: {error}")),
            );
        }
    }
}

/// Where two fragments disagree, the first holds.
fn merge(whole: &mut Json, fragment: Json) {
    match (whole, fragment) {
        (Json::Object(whole), Json::Object(fragment)) => {
            for (key, part) in fragment {
                merge(whole.entry(key).or_insert(Json::Null), part);
            }
        }
        (whole @ Json::Null, fragment) => *whole = fragment,
        _ => {}
    }
}

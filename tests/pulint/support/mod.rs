//! What the tests share: a scratch folder to run pulint in, annotated cases, an editor's client and a registry.

pub mod case;
mod command;
mod fragments;
pub mod lsp;
pub mod registry;
mod sandbox;

use std::fs;
use std::path::{Path, PathBuf};

use proptest::test_runner::{Config, RngSeed};
use serde_json::Value;

#[cfg(target_os = "linux")]
pub use command::after_shell;
pub use command::{PULINT, Ran, isolated, path_with_pulint, run, run_with_input};
pub use sandbox::Sandbox;

/// The lines that every program starts with.
pub const HEAD: &str = "name: demo\nruntime: yaml\n";

/// The top of the repository.
pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries = ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build();
    entries.map(|entry| entry.unwrap().into_path()).filter(|path| path.is_file()).collect()
}

/// The files below one of the repository's folders that end in `.extension`.
pub fn files_of_kind(folder: &str, extension: &str) -> Vec<PathBuf> {
    let mut files = files_below(&root().join(folder));
    files.retain(|file| file.extension().is_some_and(|found| found == extension));
    files
}

#[track_caller]
pub fn read(path: impl AsRef<Path>) -> String {
    let path = path.as_ref();
    fs::read_to_string(path).unwrap_or_else(|error| panic!("{}: {error}", path.display()))
}

#[track_caller]
pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

#[track_caller]
pub fn items(value: &Value) -> &[Value] {
    value.as_array().unwrap_or_else(|| panic!("{value} is not a list"))
}

#[track_caller]
pub fn number(value: &Value) -> usize {
    value.as_u64().unwrap_or_else(|| panic!("{value} is not a whole number")) as usize
}

pub fn utf16(text: &str, bytes_of_unit: fn(u16) -> [u8; 2]) -> Vec<u8> {
    text.encode_utf16().flat_map(bytes_of_unit).collect()
}

/// `schema` is the text of a JSON schema.
#[track_caller]
pub fn assert_valid(schema: &str, instance: &Value) {
    let validator = jsonschema::validator_for(&serde_json::from_str(schema).unwrap()).unwrap();
    let errors: Vec<_> = validator.iter_errors(instance).map(|error| error.to_string()).collect();
    assert_eq!(errors, [""; 0]);
}

/// Tries a property on the same inputs in every run, unless `PROPTEST_RNG_SEED` asks for others.
pub fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(1),
        failure_persistence: None,
        max_shrink_time: 60_000,
        ..Config::default()
    }
}

//! The JSON files that pulint writes for users to keep: the lock and the baseline.

use std::path::Path;

use serde::{Deserialize, Serialize};

use crate::files::{self, Disk, Files};

const VERSION: u64 = 1;

#[derive(Serialize)]
struct Versioned<'a, T> {
    version: u64,
    #[serde(flatten)]
    content: &'a T,
}

#[derive(Deserialize)]
struct Head {
    version: u64,
}

/// The error names the file, and the line where there is one.
pub fn read<T: for<'a> Deserialize<'a>>(path: &Path) -> Result<T, String> {
    let fail = |cause: &dyn std::fmt::Display| format!("{}: {cause}", path.display());
    let text = crate::syntax::source::decode_text(&Disk.read(path).map_err(|error| fail(&error))?);
    match serde_json::from_str::<Head>(&text).map_err(|error| fail(&error))?.version {
        VERSION => serde_json::from_str(&text).map_err(|error| fail(&error)),
        other => Err(fail(&format_args!("its format is version {other}, which this release of pulint does not read"))),
    }
}

pub fn write(path: &Path, content: &impl Serialize) -> Result<(), String> {
    let text =
        serde_json::to_string_pretty(&Versioned { version: VERSION, content }).map_err(|error| error.to_string())?;
    files::write_atomically(path, format!("{text}\n").as_bytes())
        .map_err(|error| format!("cannot write {}: {error}", path.display()))
}

//! The JSON files that pulint writes for users to keep: the lock and the baseline.

use std::io;
use std::path::{Path, PathBuf};

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};

use super::{Disk, read_in_repository, write_users_file};

const VERSION: u64 = 1;

/// Reads a file in UTF-8, or in the encoding that its byte order mark names.
pub fn load<T: DeserializeOwned>(path: &Path) -> Result<T, LoadError> {
    let bytes =
        read_in_repository(path, &Disk).map_err(|cause| LoadError::Unreadable { path: path.to_owned(), cause })?;
    let (text, ..) = encoding_rs::UTF_8.decode(&bytes);
    let malformed = |cause| LoadError::Malformed { path: path.to_owned(), cause };

    // The version comes first, since another version's content need not fit `T`.
    let Head { version } = serde_json::from_str(&text).map_err(malformed)?;
    if version != VERSION {
        return Err(LoadError::UnknownVersion { path: path.to_owned(), version });
    }
    serde_json::from_str(&text).map_err(malformed)
}

pub fn save(path: &Path, content: &impl Serialize) -> Result<(), SaveError> {
    let failed = |cause| SaveError { path: path.to_owned(), cause };
    let versioned = Versioned { version: VERSION, content };

    let mut bytes = serde_json::to_vec_pretty(&versioned).map_err(|error| failed(error.into()))?;
    bytes.push(b'\n');
    write_users_file(path, &bytes).map_err(failed)
}

/// Names the file, and the line where there is one.
#[derive(Debug, thiserror::Error)]
pub enum LoadError {
    #[error("{path}: {cause}")]
    Unreadable { path: PathBuf, cause: io::Error },
    #[error("{path}: {cause}")]
    Malformed { path: PathBuf, cause: serde_json::Error },
    #[error("{path}: its format is version {version}, which this release of pulint does not read")]
    UnknownVersion { path: PathBuf, version: u64 },
}

#[derive(Debug, thiserror::Error)]
#[error("cannot write {path}: {cause}")]
pub struct SaveError {
    path: PathBuf,
    cause: io::Error,
}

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

#[cfg(test)]
mod tests {
    use std::fs;

    use serde_json::{Value, json};

    use super::*;

    #[test]
    fn a_saved_file_loads_even_after_a_shell_turns_it_into_utf16() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept.json");
        let expected = json!({"version": 1, "name": "é"});

        save(&path, &json!({"name": "é"})).unwrap();
        assert_eq!(load::<Value>(&path).unwrap(), expected);

        let text = format!("\u{feff}{}", fs::read_to_string(&path).unwrap());
        fs::write(&path, text.encode_utf16().flat_map(u16::to_le_bytes).collect::<Vec<_>>()).unwrap();
        assert_eq!(load::<Value>(&path).unwrap(), expected);
    }

    #[test]
    fn another_version_is_refused_before_its_content_is_read() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("kept.json");
        fs::write(&path, r#"{"version": 2}"#).unwrap();

        assert!(matches!(load::<Vec<u8>>(&path), Err(LoadError::UnknownVersion { version: 2, .. })));
    }
}

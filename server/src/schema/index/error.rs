//! Why some bytes cannot be used as a schema.

use std::io;

use super::build::YAML_BYTES;
use crate::base::limits::{SCHEMA_BYTES, describe};

/// Each reads as a clause after the name of the file or download.
#[derive(Debug, thiserror::Error)]
pub enum IndexError {
    #[error(transparent)]
    Unreadable(#[from] io::Error),
    #[error("it is not a regular file")]
    NotAFile,
    #[error("it is larger than the limit of {}", describe(SCHEMA_BYTES))]
    FileTooLarge,
    #[error("it is larger than the limit of {} unpacked", describe(SCHEMA_BYTES))]
    UnpackedTooLarge,
    #[error("it is larger than the limit of {} for a schema in YAML", describe(YAML_BYTES))]
    YamlTooLarge,
    #[error("it cannot be unpacked: {0}")]
    BadGzip(io::Error),
    #[error("there is not enough memory to unpack it")]
    OutOfMemory,
    #[error("it is empty")]
    Empty,
    #[error("it is a web page, not a schema")]
    WebPage,
    #[error("it is neither JSON nor YAML: {0}")]
    BadYaml(serde_yaml::Error),
    #[error("it is not a package schema")]
    NotAMapping,
    #[error("it is not a package schema: it declares nothing")]
    NoMembers,
    #[error("it is not a package schema: {0}")]
    NotASchema(serde_json::Error),
    #[error("its copy in pulint's cache is damaged")]
    Damaged,
    #[error("it could not be hashed")]
    NotHashed,
    #[error("it could not be indexed")]
    NotIndexed,
}

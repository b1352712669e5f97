//! The hashes by which a lock knows a schema.

use serde_json::Value;
use sha2::{Digest, Sha256};

use super::{Header, Index, IndexError};

impl Index {
    /// Whether this is the SHA-256 of the source, with whichever line endings git gave it.
    pub fn has_sha256(&self, sha256: &str) -> Result<bool, IndexError> {
        if self.header.sha256 == sha256 {
            return Ok(true);
        }

        let source = self.source()?;
        Ok(hex::encode(Sha256::digest(&source)) == sha256 || sha256_with_line_ending(&source, "\r\n") == sha256)
    }

    /// The SHA-256 of what the members say, which is the same however the schema was serialised. It reads them all.
    pub fn content_sha256(&self) -> Result<String, IndexError> {
        let Header { name, is_bridged, .. } = &self.header;
        let mut hasher = Sha256::new_with_prefix(format!("{name} {is_bridged}"));
        for entry in self.entries_from(0, "") {
            let entry = entry?;
            let mut member: Value =
                serde_json::from_slice(&self.read(&entry.place)?).map_err(IndexError::NotASchema)?;
            member.sort_all_objects();

            let line = serde_json::to_vec(&(entry.section, entry.token, member)).map_err(IndexError::NotASchema)?;
            hasher.update(line);
        }
        Ok(hex::encode(hasher.finalize()))
    }
}

/// The SHA-256 that a text would have if each of its lines ended so.
pub fn sha256_with_line_ending(text: &[u8], ending: &str) -> String {
    if ending == "\n" && memchr::memchr(b'\r', text).is_none() {
        return hex::encode(Sha256::digest(text));
    }

    let mut hasher = Sha256::new();
    let mut start = 0;
    for end in memchr::memchr_iter(b'\n', text) {
        let line = &text[start..end];
        hasher.update(line.strip_suffix(b"\r").unwrap_or(line));
        hasher.update(ending);
        start = end + 1;
    }
    hasher.update(&text[start..]);
    hex::encode(hasher.finalize())
}

//! The bytes of an index. Whatever is read from a file is held against its checksum.

use std::borrow::Cow;
use std::fs::File;
use std::io::{Read, Seek, SeekFrom};
use std::ops::Range;
use std::sync::Mutex;

use super::layout::{Place, checksum};
use crate::base::locked;

/// A file is read and not mapped, since Windows lets no one remove a mapped file.
pub enum Body {
    Memory(Vec<u8>),
    File { file: Mutex<File>, length: usize },
}

impl Body {
    pub fn len(&self) -> usize {
        match self {
            Self::Memory(bytes) => bytes.len(),
            Self::File { length, .. } => *length,
        }
    }

    /// `None` if the bytes there are not those that were written.
    pub fn read(&self, place: &Place) -> Option<Cow<'_, [u8]>> {
        let bytes = self.read_unchecked(place.range.clone())?;
        if matches!(self, Self::File { .. }) && checksum(&bytes) != place.checksum {
            return None;
        }
        Some(bytes)
    }

    pub fn read_unchecked(&self, range: Range<usize>) -> Option<Cow<'_, [u8]>> {
        if range.end > self.len() {
            return None;
        }

        match self {
            Self::Memory(bytes) => bytes.get(range).map(Cow::Borrowed),
            Self::File { file, .. } => {
                let mut bytes = vec![0; range.len()];
                let mut file = locked(file);
                file.seek(SeekFrom::Start(range.start as u64)).ok()?;
                file.read_exact(&mut bytes).ok()?;
                Some(Cow::Owned(bytes))
            }
        }
    }
}

//! Undoes gzip, within the limit on a schema's size.

use std::io::{self, Read};

use flate2::bufread::MultiGzDecoder;

use super::IndexError;
use crate::base::limits::SCHEMA_BYTES;

const STEP_BYTES: usize = 256 * 1024;

/// Bytes that are not packed come back as they are.
pub fn unpack(source: Vec<u8>) -> Result<Vec<u8>, IndexError> {
    if !is_gzip(&source) {
        return if source.len() > SCHEMA_BYTES { Err(IndexError::UnpackedTooLarge) } else { Ok(source) };
    }

    let bytes = gunzip(&source)?;
    // A `.gz` file may be packed once more by the server that sends it.
    if is_gzip(&bytes) && bytes.len() > source.len() {
        return unpack(bytes);
    }
    Ok(bytes)
}

pub fn is_gzip(bytes: &[u8]) -> bool {
    bytes.starts_with(&[0x1f, 0x8b])
}

fn gunzip(packed: &[u8]) -> Result<Vec<u8>, IndexError> {
    let mut decoder = MultiGzDecoder::new(packed).take(SCHEMA_BYTES as u64 + 1);
    // gzip ends with the unpacked size, which is only a hint. A quarter more leaves room for the table.
    let stated = packed.last_chunk().map_or(0, |size| u32::from_le_bytes(*size) as usize);
    let mut bytes = Vec::new();
    let has_room = stated <= SCHEMA_BYTES && bytes.try_reserve_exact(stated + stated / 4).is_ok();

    let length = if has_room {
        read_in_steps(&mut decoder, &mut bytes)
    } else {
        // Counting tells a bomb from a cut file without holding either.
        io::copy(&mut decoder, &mut io::sink()).map(|length| length as usize)
    };
    let length = length.map_err(IndexError::BadGzip)?;

    if length > SCHEMA_BYTES {
        return Err(IndexError::UnpackedTooLarge);
    }
    if length > bytes.len() {
        return Err(IndexError::OutOfMemory);
    }
    Ok(bytes)
}

/// Unlike `read_to_end`, this does not touch the room that is kept for the table.
fn read_in_steps(reader: &mut impl Read, bytes: &mut Vec<u8>) -> io::Result<usize> {
    let mut step = vec![0; STEP_BYTES];
    loop {
        let length = reader.read(&mut step)?;
        if length == 0 {
            return Ok(bytes.len());
        }
        bytes.extend_from_slice(&step[..length]);
    }
}

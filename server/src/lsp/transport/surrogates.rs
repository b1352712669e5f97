//! Half of a surrogate pair, which JSON and an editor's text can hold, but a Rust string cannot.

use std::ops::RangeInclusive;

const HIGH: RangeInclusive<u16> = 0xD800..=0xDBFF;
const LOW: RangeInclusive<u16> = 0xDC00..=0xDFFF;
/// As wide as what it replaces, both in the message and in UTF-16, so the columns of later edits still hold.
const REPLACEMENT: &[u8] = br"\ufffd";
const ESCAPE_BYTES: usize = REPLACEMENT.len();

/// Returns how many there were.
pub fn replace_lone(json: &mut [u8]) -> usize {
    let mut count = 0;
    let mut at = 0;
    while let Some(distance) = json.get(at..).and_then(|rest| memchr::memchr(b'\\', rest)) {
        at += distance;
        if is_escape_in(HIGH, json, at) && is_escape_in(LOW, json, at + ESCAPE_BYTES) {
            at += 2 * ESCAPE_BYTES;
            continue;
        }

        if is_escape_in(HIGH, json, at) || is_escape_in(LOW, json, at) {
            json[at..at + ESCAPE_BYTES].copy_from_slice(REPLACEMENT);
            count += 1;
        }
        // Past the escaped character too, which may be a backslash.
        at += 2;
    }
    count
}

fn is_escape_in(units: RangeInclusive<u16>, json: &[u8], at: usize) -> bool {
    let Some([b'\\', b'u', digits @ ..]) = json.get(at..at + ESCAPE_BYTES) else { return false };
    let mut unit = [0; 2];
    hex::decode_to_slice(digits, &mut unit).is_ok() && units.contains(&u16::from_be_bytes(unit))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn pairs_and_escaped_backslashes_are_left_alone() {
        let mut json = br"\ud83d\uD83D\uDE00\ude00 \\ud83d \u0041 \ud8 \".to_vec();
        assert_eq!(replace_lone(&mut json), 2);
        assert_eq!(json, br"\ufffd\uD83D\uDE00\ufffd \\ud83d \u0041 \ud8 \");
    }
}

//! The promise that no output shows a secret, held against a marker.

/// What `tests/secrets` has at each secret place.
pub const MARKER: &str = "Zq7hunterXK9";

/// Whether the marker stands somewhere, and only as the value of a secret key that starts its line. This is told from
/// the bytes alone, so that it owes nothing to the code under test.
pub fn is_planted(bytes: &[u8]) -> bool {
    let Ok(text) = str::from_utf8(bytes) else { return false };
    let mut places = text.match_indices(MARKER).peekable();
    places.peek().is_some() && places.all(|(at, _)| follows_secret_key(&text[..at]))
}

fn follows_secret_key(before: &str) -> bool {
    let line = before.rsplit(['\n', '\0']).next().unwrap_or_default();
    let line = line.strip_suffix(['"', '\'', '@', '*', '&', '!', '%', '`', '#', '[']).unwrap_or(line);
    let key = line.trim_start_matches([' ', '\t']).trim_start_matches(['-', '#']).trim_start_matches(' ');
    matches!(key, "password: " | "fn::secret: " | "secure: ")
}

#[track_caller]
pub fn assert_not_shown(outputs: &[String]) {
    for output in outputs {
        assert!(!output.contains(MARKER), "a secret is shown in:\n{output}");
    }
}

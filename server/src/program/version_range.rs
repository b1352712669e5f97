//! The ranges in which a project says which versions of the CLI may run it.

/// As it reads after "must be".
pub const VERSION_RANGE: &str = "a range of whole versions, such as `>=3.100.0 <4.0.0` or `3.x`, with no `^` or `~`";

/// Whether the CLI can parse it. The syntax is that of Go's blang/semver, not npm's.
pub fn is_version_range(text: &str) -> bool {
    if text.is_empty() {
        return true;
    }
    let words = words(text);
    let mut alternatives = words.split(|word| word == "||");
    alternatives.all(|bounds| !bounds.is_empty() && bounds.iter().all(|bound| is_bound(bound)))
}

/// An operator is joined to the version after it, and a lone character is passed over.
fn words(text: &str) -> Vec<String> {
    let mut words: Vec<String> = Vec::new();
    for word in text.split(' ') {
        match words.last_mut() {
            Some(last) if last.ends_with(['<', '>', '=']) => last.push_str(word),
            _ => words.push(word.to_owned()),
        }
    }
    words.retain(|word| word.len() > 1);
    words
}

fn is_bound(bound: &str) -> bool {
    let Some(start) = bound.find(|found: char| found.is_ascii_digit()) else { return false };
    let (operator, version) = bound.split_at(start);
    if !matches!(operator, "" | "=" | "==" | "!" | "!=" | "<" | "<=" | ">" | ">=") {
        return false;
    }

    let whole = match version.strip_suffix(".x.x").or(version.strip_suffix(".x")) {
        Some(major) if !major.contains('.') => format!("{major}.0.0"),
        Some(major_and_minor) => format!("{major_and_minor}.0"),
        None => version.to_owned(),
    };
    semver::Version::parse(&whole).is_ok()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_the_clis_syntax_is_a_range() {
        for range in ["", "3.1.0", ">= 3.1.0  < 4.0.0", "<3.4.0 || >3.8.0 !3.9.1", "3.x", ">=3.1.x", ">3.0.0-alpha.1"] {
            assert!(is_version_range(range), "{range}");
        }
        for range in ["3", "*", "^3.0.0", "~3.1.0", ">=3.100", "v3.1.0", ">=3.0.0, <4.0.0", "3.0.0 ||", "latest"] {
            assert!(!is_version_range(range), "{range}");
        }
    }
}

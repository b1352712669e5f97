//! Names, counts and users' text in a sentence.

use std::borrow::Cow;

/// Names in backticks, as in "`a`, `b` and `c`". A long list is cut short.
pub fn list<T: AsRef<str>>(names: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    const SHOWN: usize = 8;
    let mut names: Vec<String> = names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect();
    if names.len() > SHOWN + 1 {
        let more = names.drain(SHOWN..).count();
        names.push(format!("{more} more"));
    }
    match names.split_last() {
        Some((last, rest)) if !rest.is_empty() => format!("{} {conjunction} {last}", rest.join(", ")),
        _ => names.concat(),
    }
}

pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Whether a terminal would obey the character, or reorder the text around it.
pub fn is_unprintable(found: char) -> bool {
    found.is_control() || matches!(found, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Users' text on one line, with an escape for each character that cannot be shown as it is.
pub fn printable(text: &str) -> Cow<'_, str> {
    let shown =
        |found: char| if is_unprintable(found) { found.escape_default().to_string() } else { found.to_string() };
    if text.contains(is_unprintable) { text.chars().map(shown).collect::<String>().into() } else { text.into() }
}

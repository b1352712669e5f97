//! Names, counts and users' text in a sentence.

use std::borrow::Cow;

/// Names in backticks, as in "`a`, `b` and `c`". A long list is cut short.
pub fn list<T: AsRef<str>>(names: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    const SHOWN: usize = 8;

    let mut names: Vec<String> = names.into_iter().map(|name| format!("`{}`", name.as_ref())).collect();
    // "1 more" would be no shorter than the name itself.
    if names.len() > SHOWN + 1 {
        let more = names.len() - SHOWN;
        names.truncate(SHOWN);
        names.push(format!("{more} more"));
    }

    let Some(last) = names.pop() else { return String::new() };
    if names.is_empty() {
        return last;
    }
    format!("{} {conjunction} {last}", names.join(", "))
}

/// As in "1 file" and "2 files".
pub fn count(number: usize, noun: &str) -> String {
    let ending = if number == 1 { "" } else { "s" };
    format!("{number} {noun}{ending}")
}

/// Whether a terminal would obey the character, or reorder the text around it.
pub fn is_unprintable(found: char) -> bool {
    found.is_control() || matches!(found, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Users' text on one line, with an escape for each character that cannot be shown as it is.
pub fn printable(text: &str) -> Cow<'_, str> {
    if !text.contains(is_unprintable) {
        return text.into();
    }

    let mut shown = String::new();
    for found in text.chars() {
        if is_unprintable(found) {
            shown.extend(found.escape_default());
        } else {
            shown.push(found);
        }
    }
    shown.into()
}

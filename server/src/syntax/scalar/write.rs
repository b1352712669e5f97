//! Strings as scalars.

use super::{Layout, ScalarValue, resolve};

/// `text` as a YAML scalar that reads back as the same string, quoted only if it must be.
pub fn write(text: &str, layout: Layout) -> String {
    if needs_quotes(text, layout) { quote(text) } else { text.to_owned() }
}

/// `text` in double quotes, which is both YAML and JSON.
pub fn quote(text: &str) -> String {
    let mut quoted = String::new();
    for found in serde_json::Value::from(text).to_string().chars() {
        // JSON escapes only the first 32 characters.
        if needs_escape(found) {
            quoted.push_str(&format!("\\u{:04x}", u32::from(found)));
        } else {
            quoted.push(found);
        }
    }
    quoted
}

fn needs_quotes(text: &str, layout: Layout) -> bool {
    resolve(text) != ScalarValue::String
        || text.starts_with(|first: char| first.is_whitespace() || "-?:,[]{}#&*!|>'\"%@`".contains(first))
        || text.starts_with("... ")
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
        || text.contains(needs_escape)
        || (layout == Layout::Flow && text.contains([',', '?', '[', ']', '{', '}']))
}

/// Whether yaml.v3 would refuse the character, or take it for a line break or a byte order mark.
fn needs_escape(found: char) -> bool {
    found.is_control() || matches!(found, '\u{2028}' | '\u{2029}' | '\u{feff}' | '\u{fffe}' | '\u{ffff}')
}

//! Strings as scalars.

use super::{Layout, ScalarValue, resolve};

/// `text` as a YAML scalar that reads back as the same string, quoted only if it must be.
pub fn write(text: &str, layout: Layout) -> String {
    if needs_quotes(text, layout) { quote(text) } else { text.to_owned() }
}

/// `text` in double quotes, which is both YAML and JSON.
pub fn quote(text: &str) -> String {
    serde_json::Value::from(text).to_string()
}

fn needs_quotes(text: &str, layout: Layout) -> bool {
    resolve(text) != ScalarValue::String
        || text.starts_with(|first: char| first.is_whitespace() || "-?:,[]{}#&*!|>'\"%@`".contains(first))
        || text.ends_with([' ', ':'])
        || text.contains(": ")
        || text.contains(" #")
        || text.contains(char::is_control)
        || (layout == Layout::Flow && text.contains([',', '?', '[', ']', '{', '}']))
}

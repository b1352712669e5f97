//! The values that a property's description names.

use crate::schema::{Property, docs};

/// What a list of values follows, in lower case.
const INTRODUCTIONS: [&str; 9] = [
    "valid value",
    "possible value",
    "allowed value",
    "available value",
    "supported value",
    "accepted value",
    "one of",
    "can be",
    "must be",
];

pub struct Description(String);

impl Description {
    pub fn of(property: &Property) -> Self {
        Self(docs::replace_language_spans(property.description.as_deref().unwrap_or_default(), provider_spelling))
    }

    /// Whether it has the very value. A plain word counts only in quotes, since prose is full of those.
    pub fn names(&self, value: &str) -> bool {
        let is_plain_word = value.chars().skip(1).all(|found| found.is_lowercase()) || value.parse::<f64>().is_ok();
        self.0.match_indices(value).any(|(start, _)| {
            let before = self.0[..start].chars().next_back();
            let after = self.0[start + value.len()..].chars().next();
            if is_plain_word {
                return before.is_some_and(is_quote) && after.is_some_and(is_quote);
            }
            !before.is_some_and(is_in_word) && !after.is_some_and(is_in_word)
        })
    }

    /// Whether it has the value anywhere, in any case.
    pub fn mentions(&self, value: &str) -> bool {
        let text = self.0.to_ascii_lowercase();
        let value = value.to_ascii_lowercase();
        text.split(|found| !is_in_word(found)).any(|word| word == value) || self.names(&value)
    }

    /// What it puts in quotes after words such as "valid values are". Empty unless that is two or more.
    pub fn listed(&self) -> Vec<&str> {
        // Most descriptions quote too little, and this is the cheapest way to tell.
        if self.0.matches(is_quote).nth(2).is_none() {
            return Vec::new();
        }
        let lower = self.0.to_ascii_lowercase();
        // `contains` is several times as fast as `find`.
        let used = INTRODUCTIONS.iter().filter(|words| lower.contains(*words));
        let Some(start) = used.filter_map(|words| lower.find(words)).min() else { return Vec::new() };

        let pieces: Vec<&str> = self.0[start..].split(is_quote).collect();
        let enclosed = pieces.get(1..pieces.len() - 1).unwrap_or_default().iter().copied();
        let values: Vec<&str> = enclosed.filter(|piece| piece.len() > 1 && piece.chars().all(is_in_word)).collect();
        if values.len() < 2 { Vec::new() } else { values }
    }
}

/// The bridge writes a value such as `no_one` in camelCase, and keeps the true spelling in a `<span>`.
fn provider_spelling(span: &str) -> &str {
    let attribute = span.split_once("hcl=\"").or_else(|| span.split_once("python=\""));
    attribute.and_then(|(_, rest)| rest.split('"').next()).unwrap_or_default()
}

fn is_quote(found: char) -> bool {
    matches!(found, '`' | '"' | '\'')
}

fn is_in_word(found: char) -> bool {
    found.is_alphanumeric() || matches!(found, '_' | '-')
}

#[cfg(test)]
mod tests {
    use super::*;

    fn described(text: &str) -> Description {
        Description::of(&Property { description: Some(text.into()), ..Property::default() })
    }

    #[test]
    fn a_list_has_the_providers_spelling() {
        let text = r#"The `level`. Valid values are <span pulumi-lang-python="`no_one`">`noOne`</span> and `admin`."#;
        assert_eq!(described(text).listed(), ["no_one", "admin"]);
        assert!(!described(text).names("noOne"));
    }

    #[test]
    fn prose_names_no_plain_word() {
        let description = described("Whether it is enabled: `on`, or ALWAYS_ON.");
        assert_eq!(
            ["enabled", "on", "ALWAYS_ON", "ALWAYS"].map(|value| description.names(value)),
            [false, true, true, false]
        );
    }
}

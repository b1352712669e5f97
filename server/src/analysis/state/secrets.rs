//! What in a state must not be shown: what it marks, what is plainly a credential, and every copy of those.

use aho_corasick::AhoCorasick;
use base64::Engine;
use base64::prelude::BASE64_STANDARD;
use foldhash::HashSet;
use serde_json::Value as Json;

use super::{Datum, Record};
use crate::base::Text;
use crate::knowledge::credentials::{SECRET_SECTIONS, find_by_shape, is_password_name};

/// A shorter secret is hidden only where it is a whole value: inside one it would match by chance.
const SHORTEST_SOUGHT: usize = 6;
/// Of a longer one, the start is enough to find it by.
const LONGEST_SOUGHT: usize = 128;

/// Marks all that, and gives the texts of the secrets.
pub(super) fn hide(mut records: Vec<&mut Record>) -> Vec<Text> {
    let mut texts = HashSet::default();
    for record in &mut records {
        for (name, value) in record.inputs.iter_mut().chain(&mut record.outputs) {
            gather(name, value, &mut texts);
        }
        gather("", &mut record.trigger, &mut texts);
    }

    let sought = SecretTexts::new(&texts);
    for record in records {
        let values = record.inputs.iter_mut().chain(&mut record.outputs).map(|(_, value)| value);
        for value in values.chain([&mut record.id, &mut record.trigger]) {
            hide_copies(value, &sought);
        }
    }
    texts.into_iter().collect()
}

/// `name` is the key that owns the value.
fn gather(name: &str, value: &mut Datum, texts: &mut HashSet<Text>) {
    let is_so_named = SECRET_SECTIONS.contains(&name) || (value.as_str().is_some() && is_password_name(name));
    match value {
        Datum::Secret(_) => add_all(value, texts),
        _ if is_so_named => {
            add_all(value, texts);
            value.wrap(Datum::Withheld);
        }
        Datum::Scalar(Json::String(text)) => {
            texts.extend(find_by_shape(text).into_iter().map(|credential| text[credential.range].into()));
            // A document may name a password of its own.
            if let Some(mut document) = document(text) {
                gather("", &mut document, texts);
            }
        }
        Datum::Map(fields) => {
            // A pair such as `{name: DB_PASSWORD, value: ...}` is named by its other half.
            let label = super::datum::field(fields, "name").and_then(Datum::as_str).map(str::to_owned);
            for (key, field) in fields {
                gather(label.as_deref().filter(|_| key == "value").unwrap_or(key), field, texts);
            }
        }
        Datum::Added(inner) => gather(name, inner, texts),
        other => other.children_mut().into_iter().for_each(|child| gather("", child, texts)),
    }
}

fn add_all(secret: &mut Datum, texts: &mut HashSet<Text>) {
    match secret {
        Datum::Scalar(Json::String(text)) => {
            for form in [Some(text.clone()), from_base64(text)].into_iter().flatten() {
                if let Some(mut document) = document(&form) {
                    add_all(&mut document, texts);
                }
                if !form.trim().is_empty() {
                    texts.insert(form.trim().into());
                }
            }
        }
        Datum::Scalar(Json::Number(number)) if number.to_string().len() >= SHORTEST_SOUGHT => {
            texts.insert(number.to_string().into());
        }
        other => other.children_mut().into_iter().for_each(|child| add_all(child, texts)),
    }
}

fn hide_copies(value: &mut Datum, sought: &SecretTexts) {
    let is_copy = match &*value {
        Datum::Secret(_) | Datum::Withheld(_) => return,
        Datum::Scalar(Json::String(text)) => sought.are_in(text),
        Datum::Scalar(Json::Number(number)) => sought.are_in(&number.to_string()),
        Datum::Map(fields) => fields.iter().any(|(key, _)| sought.are_in_key(key)),
        _ => false,
    };
    if is_copy {
        return value.wrap(Datum::Withheld);
    }
    for child in value.children_mut() {
        hide_copies(child, sought);
    }
}

/// Secrets, ready to be sought in many texts.
pub struct SecretTexts {
    whole: HashSet<Text>,
    /// `None` if they are too many to search for. Then every text counts as holding one.
    parts: Option<AhoCorasick>,
}

impl SecretTexts {
    pub fn new<'a>(texts: impl IntoIterator<Item = &'a Text>) -> Self {
        let whole: HashSet<Text> = texts.into_iter().cloned().collect();
        let mut parts = Vec::new();
        for text in whole.iter().filter(|text| text.len() >= SHORTEST_SOUGHT) {
            let start = &text[..text.floor_char_boundary(LONGEST_SOUGHT)];
            let quoted = Json::from(start).to_string();
            parts.extend([start.to_owned(), quoted[1..quoted.len() - 1].to_owned()]);
        }
        parts.dedup();
        Self { whole, parts: AhoCorasick::new(parts).ok() }
    }

    /// In clear, escaped as in JSON, or in Base64.
    pub fn are_in(&self, text: &str) -> bool {
        let holds = |text: &str| self.whole.contains(text.trim()) || self.are_inside(text);
        !self.whole.is_empty() && (holds(text) || from_base64(text).is_some_and(|decoded| holds(&decoded)))
    }

    /// A key that is a plain word is no secret, even if a secret repeats it.
    fn are_in_key(&self, key: &str) -> bool {
        !key.chars().all(char::is_alphabetic) && self.whole.contains(key) && key.len() >= SHORTEST_SOUGHT
    }

    fn are_inside(&self, text: &str) -> bool {
        self.parts.as_ref().is_none_or(|parts| parts.is_match(text))
    }
}

fn from_base64(text: &str) -> Option<String> {
    let decoded = String::from_utf8(BASE64_STANDARD.decode(text).ok()?).ok()?;
    Some(decoded).filter(|decoded| decoded.len() >= SHORTEST_SOUGHT)
}

fn document(text: &str) -> Option<Datum> {
    if !text.trim_start().starts_with(['{', '[']) {
        return None;
    }
    Some(Datum::decode(serde_json::from_str(text).ok()?))
}

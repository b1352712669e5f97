//! Whether partly known values are equal. `None` stands for "it depends on what is not known".

use std::collections::BTreeMap;

use serde_json::Value as Json;

use super::datum::{Content, Datum};

pub fn is_among(datum: &Datum, values: &[Json]) -> Option<bool> {
    let differences = values.iter().map(|value| equals(datum, value).map(|is_equal| !is_equal));
    all(differences).map(|all_differ| !all_differ)
}

fn equals(datum: &Datum, json: &Json) -> Option<bool> {
    match (&datum.content, json) {
        (Content::Unknown, _) => None,
        (Content::Scalar(forms), Json::Number(number)) => {
            Some(forms.iter().any(|form| form.as_f64() == number.as_f64()))
        }
        (Content::Scalar(forms), _) => Some(forms.contains(json)),
        (Content::List(items), Json::Array(wanted)) if items.len() == wanted.len() => {
            all(items.iter().zip(wanted).map(|(item, wanted)| equals(item, wanted)))
        }
        (Content::Object(object), Json::Object(wanted)) => {
            let own = object.fields.iter().map(|(name, field)| match wanted.get(&**name) {
                Some(wanted) => equals(field, wanted),
                None if field.may_be_absent => None,
                None => Some(false),
            });
            let rest = if object.is_open { None } else { Some(wanted.keys().all(|name| object.get(name).is_some())) };
            all(own.chain([rest]))
        }
        _ => Some(false),
    }
}

fn all(outcomes: impl Iterator<Item = Option<bool>>) -> Option<bool> {
    let mut all = Some(true);
    for outcome in outcomes {
        match outcome {
            Some(false) => return outcome,
            Some(true) => {}
            None => all = None,
        }
    }
    all
}

/// A text that equal values share, for one that is known in full.
pub fn canonical(datum: &Datum) -> Option<String> {
    as_json(datum).map(|json| json.to_string())
}

fn as_json(datum: &Datum) -> Option<Json> {
    match &datum.content {
        Content::Scalar(forms) => forms.last().cloned(),
        Content::List(items) => items.iter().map(as_json).collect(),
        Content::Object(object) if !object.is_open => {
            let sorted: BTreeMap<&str, &Datum> = object.fields.iter().map(|(name, field)| (&**name, field)).collect();
            sorted.into_iter().map(|(name, field)| Some((name, as_json(field)?))).collect()
        }
        Content::Object(_) | Content::Unknown => None,
    }
}

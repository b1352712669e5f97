//! The objects that stand in a plan for what is not plain JSON.

use serde_json::{Value as Json, json};

use crate::analysis::Unknown;
use crate::program::language::Builtin;

/// What an `$unknown` marks in place of a secret that is written in clear. Saved plans hold this text.
pub const WITHHELD: &str = "withheld, since it is a secret in clear";

pub const ASSET: &str = "$asset";
pub const ARCHIVE: &str = "$archive";

/// The marker in a value such as `{"$unknown": "site.url"}`, and what it marks.
pub fn marker(value: &Json) -> Option<(&str, &Json)> {
    let (key, content) = value.as_object()?.iter().next()?;
    match key.as_str() {
        "$unknown" | "$secret" | "$resource" | ASSET | ARCHIVE => Some((key, content)),
        _ => None,
    }
}

pub fn secret() -> Json {
    json!({"$secret": true})
}

pub fn withheld() -> Json {
    json!({"$unknown": WITHHELD})
}

pub fn resource(name: &str) -> Json {
    json!({"$resource": name})
}

pub fn unknown(unknown: &Unknown) -> Json {
    match &unknown.pieces {
        Some(pieces) => json!({"$unknown": unknown.awaits.to_string(), "text": pieces.to_string()}),
        None => json!({"$unknown": unknown.awaits.to_string()}),
    }
}

/// The marker of an asset or archive, and the field in it that holds the built-in's argument.
pub fn of_blob(builtin: Builtin) -> (&'static str, &'static str) {
    let field = match builtin {
        Builtin::StringAsset => "text",
        Builtin::RemoteAsset | Builtin::RemoteArchive => "uri",
        Builtin::AssetArchive => "assets",
        _ => "path",
    };
    (if builtin.makes_asset() { ASSET } else { ARCHIVE }, field)
}

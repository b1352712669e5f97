//! A value in a state.

use serde_json::{Map, Value as Json};

/// The key that marks an object as one of the engine's own kinds of value, and its values.
pub(super) const SIGNATURE: &str = "4dabf18193072939515e22adb298388d";
const SECRET: &str = "1b47061264138c4ac30d75fd1eb44270";
const ASSET: &str = "c44067f5952c0a294b673a41bacd8c17";
const ARCHIVE: &str = "0def7320c3a5731c473e5ecbe6d01bc7";
const RESOURCE: &str = "5cf8f73096256a8f31e491e813e4eb8e";
/// What a deployment writes for a value that it never learnt.
const COMPUTED: &str = "04da6b54-80e4-46f7-96ec-b56ff0331ba9";

pub type Fields = Vec<(String, Datum)>;

#[derive(Default)]
pub enum Datum {
    #[default]
    Null,
    Scalar(Json),
    List(Vec<Datum>),
    Map(Fields),
    /// `None` if it is encrypted.
    Secret(Option<Box<Datum>>),
    /// The engine has not marked it, but it is a secret all the same.
    Withheld(Box<Datum>),
    /// An input that the provider has added to the program's.
    Added(Box<Datum>),
    /// By its URN.
    Resource(String),
    Blob {
        is_asset: bool,
        /// `path`, `text`, `uri` or `assets`.
        field: &'static str,
        argument: Box<Datum>,
        hash: Option<String>,
    },
    /// What was not known, or is of a kind that only providers use.
    Opaque,
}

impl Datum {
    pub(super) fn decode(json: Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::String(text) if text == COMPUTED => Self::Opaque,
            Json::Array(items) => Self::List(items.into_iter().map(Self::decode).collect()),
            Json::Object(fields) => match fields.get(SIGNATURE).map(Json::as_str) {
                None => Self::Map(Self::decode_fields(fields)),
                Some(Some(SECRET)) => Self::Secret(secret_content(fields).map(|clear| Box::new(Self::decode(clear)))),
                Some(Some(ASSET)) => blob(true, fields),
                Some(Some(ARCHIVE)) => blob(false, fields),
                Some(Some(RESOURCE)) => {
                    fields.get("urn").and_then(Json::as_str).map_or(Self::Opaque, |urn| Self::Resource(urn.into()))
                }
                Some(_) => Self::Opaque,
            },
            scalar => Self::Scalar(scalar),
        }
    }

    pub(super) fn decode_fields(fields: Map<String, Json>) -> Fields {
        let set = fields.into_iter().filter(|(_, field)| !field.is_null());
        set.map(|(name, field)| (name, Self::decode(field))).collect()
    }

    /// Itself without the marks on it. The result may be a secret.
    pub fn content(&self) -> &Self {
        match self {
            Self::Secret(Some(inner)) | Self::Withheld(inner) | Self::Added(inner) => inner.content(),
            other => other,
        }
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Scalar(scalar) = self { scalar.as_str() } else { None }
    }

    pub(super) fn fields(&self) -> &[(String, Self)] {
        if let Self::Map(fields) = self { fields } else { &[] }
    }

    pub(super) fn children_mut(&mut self) -> Vec<&mut Self> {
        match self {
            Self::List(items) => items.iter_mut().collect(),
            Self::Map(fields) => fields.iter_mut().map(|(_, field)| field).collect(),
            Self::Secret(Some(inner)) | Self::Withheld(inner) | Self::Added(inner) => vec![inner],
            Self::Blob { argument, .. } => vec![argument],
            Self::Null | Self::Scalar(_) | Self::Secret(None) | Self::Resource(_) | Self::Opaque => Vec::new(),
        }
    }

    pub(super) fn wrap(&mut self, mark: fn(Box<Self>) -> Self) {
        *self = mark(Box::new(std::mem::take(self)));
    }
}

pub(super) fn field<'a>(fields: &'a [(String, Datum)], name: &str) -> Option<&'a Datum> {
    fields.iter().find(|(found, _)| found == name).map(|(_, field)| field)
}

/// `--show-secrets` writes it as JSON in a string.
fn secret_content(mut fields: Map<String, Json>) -> Option<Json> {
    match fields.remove("plaintext") {
        Some(Json::String(text)) => Some(serde_json::from_str(&text).unwrap_or(Json::String(text))),
        other => other.or_else(|| fields.remove("value")),
    }
}

/// The engine leaves out a text or a set of assets that is empty.
fn blob(is_asset: bool, mut fields: Map<String, Json>) -> Datum {
    let hash = fields.get("hash").and_then(Json::as_str).map(str::to_owned);
    let mut sources = ["path", "uri", "text", "assets"].into_iter();
    let source = sources.find_map(|name| Some((name, fields.remove(name).filter(|source| source != "")?)));
    let (field, argument) =
        source.unwrap_or_else(|| if is_asset { ("text", "".into()) } else { ("assets", Map::new().into()) });
    Datum::Blob { is_asset, field, argument: Box::new(Datum::decode(argument)), hash }
}

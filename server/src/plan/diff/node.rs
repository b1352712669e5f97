//! A value as a comparison sees it: with what a plan leaves out, such as secrets and how an unknown is computed.

use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

use foldhash::fast::RandomState;
use indexmap::IndexMap;
use serde_json::{Value as Json, json};

use crate::analysis::Read;
use crate::plan::markers;
use crate::syntax::interpolation::Accessor;

/// Only [`Node::shown`] may be printed.
#[derive(Clone, Default)]
pub enum Node {
    /// What is missing counts as null.
    #[default]
    Null,
    Scalar(Json),
    List(Vec<Node>),
    Map(Fields),
    Hidden(Box<Hidden>),
    Unknown(Box<Unknown>),
    Resource {
        key: String,
        name: String,
    },
    Blob(Box<Blob>),
}

/// In the order in which they are written.
pub type Fields = IndexMap<String, Node, RandomState>;

#[derive(Clone)]
pub struct Hidden {
    /// Whether the engine marks it as a secret.
    pub is_encrypted: bool,
    /// `None` if the side does not hold it.
    pub content: Option<Node>,
}

#[derive(Clone)]
pub struct Unknown {
    pub shown: Json,
    /// One gap for a value that is wholly unknown. A saved plan has none.
    pub pieces: Vec<Piece>,
    /// For a string that holds JSON, the tree that it encodes.
    pub document: Option<Node>,
    /// What it comes to, if the outputs that a state records still hold.
    pub recalled: Option<Node>,
}

#[derive(Clone)]
pub enum Piece {
    Text(String),
    Gap(Gap),
}

#[derive(Clone)]
pub struct Gap {
    /// What it waits for, as a plan says it.
    pub label: String,
    /// Of how it is computed, but for which resources it reads.
    pub digest: u64,
    pub reads: Vec<Read>,
    /// Whether it is just what it reads.
    pub is_direct: bool,
    /// How many times what fills it is escaped as a JSON string.
    pub escapes: usize,
}

/// An asset or an archive.
#[derive(Clone)]
pub struct Blob {
    pub marker: String,
    /// `path`, `text`, `uri` or `assets`.
    pub field: String,
    pub argument: Node,
    /// `None` where the argument is all that there is to go by.
    pub contents: Option<Arc<Contents>>,
}

pub enum Contents {
    Hashed {
        /// SHA-256, in hex. For an asset it is that of its bytes, as in the engine.
        digest: String,
        /// For a folder, the digest of each file.
        files: BTreeMap<String, String>,
        /// Whether git ignores it, so that a revision has only today's.
        is_untracked: bool,
    },
    /// Why they cannot be compared.
    Unseen(String),
}

static NULL: Node = Node::Null;
static NO_FIELDS: LazyLock<Fields> = LazyLock::new(Fields::default);

impl Node {
    /// Plain data, in which no key is a marker.
    pub fn of_data(json: &Json) -> Self {
        match json {
            Json::Null => Self::Null,
            Json::Array(items) => Self::List(items.iter().map(Self::of_data).collect()),
            Json::Object(fields) => Self::map(fields.iter().map(|(name, field)| (name, Self::of_data(field)))),
            scalar => Self::Scalar(scalar.clone()),
        }
    }

    pub fn map<Name: ToString>(fields: impl IntoIterator<Item = (Name, Self)>) -> Self {
        Self::Map(fields.into_iter().map(|(name, field)| (name.to_string(), field)).collect())
    }

    pub fn text(text: &str) -> Self {
        Self::Scalar(text.into())
    }

    pub fn hidden(is_encrypted: bool, content: Option<Self>) -> Self {
        Self::Hidden(Box::new(Hidden { is_encrypted, content }))
    }

    /// As a plan holds it.
    pub fn shown(&self) -> Json {
        match self {
            Self::Null => Json::Null,
            Self::Scalar(scalar) => scalar.clone(),
            Self::List(items) => items.iter().map(Self::shown).collect(),
            Self::Map(fields) => fields.iter().map(|(name, field)| (name.as_str(), field.shown())).collect(),
            Self::Hidden(hidden) if hidden.is_encrypted => markers::secret(),
            Self::Hidden(_) => markers::withheld(),
            Self::Unknown(unknown) => unknown.shown.clone(),
            Self::Resource { name, .. } => markers::resource(name),
            Self::Blob(blob) => json!({ &blob.marker: { &blob.field: blob.argument.shown() } }),
        }
    }

    pub fn is_null(&self) -> bool {
        matches!(self, Self::Null)
    }

    /// Whether the engine marks it, or a part of it, as a secret.
    pub fn holds_encrypted(&self) -> bool {
        self.holds(&|part| matches!(part, Self::Hidden(hidden) if hidden.is_encrypted))
    }

    /// Whether it, or a part of it, passes a test.
    pub fn holds(&self, test: &dyn Fn(&Self) -> bool) -> bool {
        let content = if let Self::Hidden(hidden) = self { hidden.content.as_ref() } else { None };
        let mut parts = self.items().iter().chain(self.fields().values()).chain(content);
        test(self) || parts.any(|part| part.holds(test))
    }

    pub fn as_str(&self) -> Option<&str> {
        if let Self::Scalar(scalar) = self { scalar.as_str() } else { None }
    }

    pub fn as_bool(&self) -> Option<bool> {
        if let Self::Scalar(scalar) = self { scalar.as_bool() } else { None }
    }

    /// A string's text, with `${...}` for what is not known of it.
    pub fn sketch(&self) -> Option<&str> {
        if let Self::Unknown(unknown) = self { unknown.shown["text"].as_str() } else { self.as_str() }
    }

    pub fn resource_key(&self) -> Option<&str> {
        if let Self::Resource { key, .. } = self { Some(key) } else { None }
    }

    /// The key of the resource whose `urn` it is.
    pub fn urn_owner(&self) -> Option<&str> {
        let Self::Unknown(unknown) = self else { return None };
        match unknown.gaps().next().filter(|_| unknown.is_whole())?.output()? {
            (resource, [step]) if step.name().is_some_and(|name| &**name == "urn") => Some(resource),
            _ => None,
        }
    }

    pub fn items(&self) -> &[Self] {
        if let Self::List(items) = self { items } else { &[] }
    }

    pub fn fields(&self) -> &Fields {
        if let Self::Map(fields) = self { fields } else { &NO_FIELDS }
    }

    pub fn get(&self, name: &str) -> &Self {
        self.fields().get(name).unwrap_or(&NULL)
    }

    /// A map of its fields whose names are wanted.
    pub fn only(&self, is_wanted: impl Fn(&str) -> bool) -> Self {
        Self::map(self.fields().iter().filter(|(name, _)| is_wanted(name)).map(|(name, field)| (name, field.clone())))
    }

    pub fn at(&self, path: &[Accessor]) -> &Self {
        path.iter().fold(self, |node, step| match step {
            Accessor::Name(name) | Accessor::Quoted(name) => node.get(name),
            Accessor::Index(index) => usize::try_from(*index).ok().and_then(|at| node.items().get(at)).unwrap_or(&NULL),
        })
    }

    /// The tree of a string that holds a JSON object or list.
    pub fn document(&self) -> Option<Self> {
        if let Self::Unknown(unknown) = self
            && !unknown.pieces.is_empty()
        {
            return unknown.document.clone();
        }
        Self::parse_document(self.sketch()?)
    }

    pub fn parse_document(text: &str) -> Option<Self> {
        if !text.trim_start().starts_with(['{', '[']) {
            return None;
        }
        Some(Self::of_data(&serde_json::from_str(text).ok()?))
    }
}

impl Unknown {
    pub fn gaps(&self) -> impl Iterator<Item = &Gap> {
        self.pieces.iter().filter_map(|piece| if let Piece::Gap(gap) = piece { Some(gap) } else { None })
    }

    pub fn is_whole(&self) -> bool {
        self.shown.get("text").is_none()
    }
}

impl Gap {
    /// The key of a resource and the path in it, if it is just that output.
    pub fn output(&self) -> Option<(&str, &[Accessor])> {
        match &self.reads[..] {
            [Read::Output { resource, path }] if self.is_direct => Some((resource, path)),
            _ => None,
        }
    }
}

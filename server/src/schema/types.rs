//! The types that a schema describes.

use std::sync::{Arc, OnceLock, Weak};

use semver::Version;

use super::secrets::NestedSecret;
use super::token::PROVIDER_PREFIX;
use super::{Package, Schemas};
use crate::base::Text;
use crate::base::names::camel_case;

#[derive(Clone, Default)]
pub enum Type {
    #[default]
    Any,
    Bool,
    Integer,
    Number,
    String,
    Asset,
    Archive,
    List(Arc<Type>),
    Map(Arc<Type>),
    Union(Arc<Union>),
    Object(Arc<ObjectType>),
    Enum(Arc<EnumType>),
    Resource(Arc<Member>),
    /// A `$ref`, decoded only when [`Type::resolve`] is asked.
    Named(Arc<Named>),
}

/// What a `$ref` points at.
pub struct Named {
    /// The package that holds the `$ref`.
    pub package: Weak<Package>,
    /// The other package that it points into.
    pub external: Option<ExternalPackage>,
    pub token: Text,
    pub is_resource: bool,
    /// The `type` beside the `$ref`, which holds if the token is not declared.
    pub fallback: Option<Type>,
}

pub struct ExternalPackage {
    pub name: String,
    pub version: Option<Version>,
}

pub struct Union {
    pub members: Vec<Type>,
    /// The property that tells the members apart, and the token for each of its values.
    pub discriminator: Option<(Text, Vec<(Text, Text)>)>,
}

#[derive(Default)]
pub struct ObjectType {
    pub token: Text,
    /// Sorted by name.
    pub properties: Vec<Arc<Property>>,
    /// Whether its schema is bridged from Terraform.
    pub is_bridged: bool,
    pub owner: Arc<Owner>,
    pub(super) nested_secrets: OnceLock<Arc<[NestedSecret]>>,
}

/// What an object type is known by outside its schema.
#[derive(Clone, Default, PartialEq, Eq, Hash)]
pub struct Owner {
    pub package: Text,
    pub major: Option<u64>,
    /// A package's settings go by its provider's token.
    pub token: Text,
}

#[derive(Default)]
pub struct Property {
    pub name: Text,
    pub owner: Arc<Owner>,
    pub ty: Type,
    pub is_required: bool,
    pub is_secret: bool,
    /// Whether a change to it replaces the resource.
    pub replaces: bool,
    pub has_default: bool,
    pub constant: Option<serde_json::Value>,
    pub description: Option<Text>,
    pub deprecation: Option<Text>,
}

pub struct EnumType {
    pub token: Text,
    pub base: Type,
    /// Each value, and its description.
    pub values: Vec<(serde_json::Value, Option<Text>)>,
}

/// A resource or a function.
#[derive(Default)]
pub struct Member {
    pub token: Text,
    /// As in `aws:s3:Bucket`.
    pub short_token: String,
    pub kind: MemberKind,
    pub is_component: bool,
    /// Whether it is written by hand in the SDKs, so that the plugin does not have it.
    pub is_sdk_only: bool,
    /// The tokens that a resource had before.
    pub aliases: Vec<Text>,
    pub inputs: Arc<ObjectType>,
    /// An object, except for a function that returns something else.
    pub outputs: Type,
    pub description: Option<Text>,
    pub deprecation: Option<Text>,
}

/// Resources and functions have tokens of their own, which may be spelt alike.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum MemberKind {
    #[default]
    Resource,
    Function,
}

impl MemberKind {
    pub const BOTH: [Self; 2] = [Self::Resource, Self::Function];
}

impl ObjectType {
    pub fn property(&self, name: &str) -> Option<&Arc<Property>> {
        let position = self.properties.binary_search_by(|property| (*property.name).cmp(name)).ok()?;
        Some(&self.properties[position])
    }

    pub fn names(&self) -> impl Iterator<Item = &str> + Clone {
        self.properties.iter().map(|property| &*property.name)
    }

    /// Whether the bridge left this name in snake_case, though the provider speaks camelCase.
    pub fn is_left_in_snake_case(&self, name: &str) -> bool {
        self.is_bridged && is_snake_case(name) && self.property(&camel_case(name)).is_none()
    }

    /// The snake_case property that the provider knows as `name`.
    pub fn snake_case_twin(&self, name: &str) -> Option<&Arc<Property>> {
        self.properties.iter().find(|each| self.is_left_in_snake_case(&each.name) && camel_case(&each.name) == name)
    }
}

fn is_snake_case(name: &str) -> bool {
    let is_word =
        |word: &str| !word.is_empty() && word.bytes().all(|byte| byte.is_ascii_lowercase() || byte.is_ascii_digit());
    // The bridge keeps an underscore before a digit on purpose.
    let starts_with_letter = |word: &str| word.starts_with(|first: char| first.is_ascii_lowercase());

    name.contains('_') && name.split('_').all(is_word) && name.split('_').skip(1).any(starts_with_letter)
}

impl Property {
    /// What there is to know of it besides its type.
    pub fn marks(&self) -> impl Iterator<Item = &'static str> {
        let marks = [
            (self.is_required, "required"),
            (self.is_secret, "secret"),
            (self.replaces, "a change replaces the resource"),
            (self.deprecation.is_some(), "deprecated"),
        ];
        marks.into_iter().filter(|(holds, _)| *holds).map(|(_, mark)| mark)
    }
}

impl Member {
    pub fn noun(&self) -> &'static str {
        match self {
            Self { kind: MemberKind::Function, .. } => "function",
            Self { is_component: true, .. } => "component",
            _ if self.is_provider() => "provider",
            _ => "resource",
        }
    }

    pub fn output_fields(&self) -> Option<&Arc<ObjectType>> {
        if let Type::Object(object) = &self.outputs { Some(object) } else { None }
    }

    pub fn output(&self, name: &str) -> Option<&Arc<Property>> {
        self.output_fields()?.property(name)
    }

    pub fn is_provider(&self) -> bool {
        self.token.starts_with(PROVIDER_PREFIX)
    }
}

impl Type {
    /// The type behind a `$ref`. One that cannot be followed is [`Type::Any`].
    pub fn resolve(&self, schemas: &dyn Schemas) -> Self {
        let Self::Named(named) = self else { return self.clone() };
        let package = match &named.external {
            Some(external) => schemas.at_hand(&external.name, external.version.as_ref()),
            None => named.package.upgrade(),
        };

        let found = package.and_then(|package| package.follow(named));
        found.or_else(|| named.fallback.clone()).unwrap_or_default()
    }

    /// The type itself, or each member of a union, resolved.
    pub fn alternatives(&self, schemas: &dyn Schemas) -> Vec<Self> {
        match self.resolve(schemas) {
            Self::Union(union) => union.members.iter().flat_map(|member| member.alternatives(schemas)).collect(),
            other => vec![other],
        }
    }

    /// The objects and enums that it is, or is a list or map of.
    pub fn shapes(&self, schemas: &dyn Schemas) -> Vec<Self> {
        let mut shapes = Vec::new();
        for alternative in self.alternatives(schemas) {
            match alternative {
                Self::List(item) | Self::Map(item) => shapes.extend(item.shapes(schemas)),
                Self::Object(_) | Self::Enum(_) => shapes.push(alternative),
                _ => {}
            }
        }
        shapes
    }

    pub fn list_of(item: Self) -> Self {
        Self::List(Arc::new(item))
    }

    pub fn is_scalar(&self) -> bool {
        matches!(self, Self::Bool | Self::Integer | Self::Number | Self::String | Self::Enum(_))
    }
}

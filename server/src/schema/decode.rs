//! One member's JSON to types.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use percent_encoding::percent_decode_str;
use serde::Deserialize;
use serde::de::IgnoredAny;

use super::request::parse_version;
use super::types::{ExternalPackage, Named};
use super::{EnumType, Member, MemberKind, ObjectType, Owner, Package, Property, Type, Union, token};
use crate::base::Text;

/// The metaschema's types, properties, resources and functions share their field names, so one shape reads all.
#[derive(Default, Deserialize)]
#[serde(default, rename_all = "camelCase")]
pub struct Spec {
    #[serde(rename = "type")]
    kind: Option<String>,
    #[serde(rename = "$ref")]
    reference: Option<String>,
    items: Option<Box<Spec>>,
    additional_properties: Option<Box<Spec>>,
    one_of: Option<Vec<Spec>>,
    discriminator: Option<DiscriminatorSpec>,
    description: Option<Text>,
    deprecation_message: Option<Text>,
    secret: bool,
    will_replace_on_changes: bool,
    replace_on_changes: bool,
    default: Option<IgnoredAny>,
    default_info: Option<IgnoredAny>,
    #[serde(rename = "const")]
    constant: Option<serde_json::Value>,
    #[serde(alias = "variables")]
    properties: PropertySpecs,
    required: Option<Vec<String>>,
    #[serde(rename = "enum")]
    values: Option<Vec<EnumValueSpec>>,
    input_properties: PropertySpecs,
    required_inputs: Option<Vec<String>>,
    is_component: bool,
    is_overlay: bool,
    overlay_supported_languages: Option<Vec<String>>,
    aliases: Option<Vec<serde_json::Value>>,
    inputs: Option<Box<Spec>>,
    outputs: Option<Box<Spec>>,
    return_type: Option<Box<Spec>>,
}

type PropertySpecs = Option<BTreeMap<Text, Box<Spec>>>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct DiscriminatorSpec {
    property_name: Text,
    mapping: Option<BTreeMap<Text, String>>,
}

#[derive(Deserialize)]
struct EnumValueSpec {
    #[serde(default)]
    value: serde_json::Value,
    description: Option<Text>,
}

impl Spec {
    pub fn into_resource(self, token: Text, package: &Arc<Package>) -> Member {
        let is_sdk_only = self.is_sdk_only();
        let aliases = self.aliases.iter().flatten().filter_map(alias_token).collect();
        Member {
            kind: MemberKind::Resource,
            is_component: self.is_component,
            is_sdk_only,
            aliases,
            inputs: object(&token, self.input_properties, self.required_inputs, package),
            outputs: Type::Object(object(&token, self.properties, self.required, package)),
            description: self.description,
            deprecation: non_empty(self.deprecation_message),
            short_token: token::short(&token),
            token,
        }
    }

    pub fn into_function(self, token: Text, package: &Arc<Package>) -> Member {
        let is_sdk_only = self.is_sdk_only();
        let inputs = self.inputs.unwrap_or_default();
        let result = self.outputs.or(self.return_type).unwrap_or_default();
        let outputs = if result.is_inline_object() {
            Type::Object(object(&token, result.properties, result.required, package))
        } else {
            result.ty(package)
        };

        Member {
            kind: MemberKind::Function,
            is_component: false,
            is_sdk_only,
            aliases: Vec::new(),
            inputs: object(&token, inputs.properties, inputs.required, package),
            outputs,
            description: self.description,
            deprecation: non_empty(self.deprecation_message),
            short_token: token::short(&token),
            token,
        }
    }

    pub fn into_named_type(self, token: Text, package: &Arc<Package>) -> Type {
        let base = self.ty(package);
        if let Some(values) = self.values {
            let base = if base.is_scalar() { base } else { Type::String };
            let values = values.into_iter().map(|each| (each.value, each.description)).collect();
            return Type::Enum(Arc::new(EnumType { token, base, values }));
        }

        if base.is_scalar() {
            return base;
        }
        Type::Object(object(&token, self.properties, self.required, package))
    }

    fn is_sdk_only(&self) -> bool {
        self.is_overlay && !self.overlay_supported_languages.iter().flatten().any(|language| language == "yaml")
    }

    fn is_inline_object(&self) -> bool {
        self.reference.is_none()
            && self.one_of.is_none()
            && self.additional_properties.is_none()
            && self.kind.as_deref().is_none_or(|kind| kind == "object")
    }

    fn ty(&self, package: &Arc<Package>) -> Type {
        if let Some(reference) = &self.reference {
            return referenced_type(reference, self.plain_type(package), package);
        }
        if let Some(members) = &self.one_of
            && !members.is_empty()
        {
            let members = members.iter().map(|member| member.ty(package)).collect();
            let discriminator = self.discriminator.as_ref().map(DiscriminatorSpec::decode);
            return Type::Union(Arc::new(Union { members, discriminator }));
        }
        self.plain_type(package).unwrap_or_default()
    }

    /// What `type` says, apart from any `$ref` or `oneOf`.
    fn plain_type(&self, package: &Arc<Package>) -> Option<Type> {
        match self.kind.as_deref()? {
            "boolean" => Some(Type::Bool),
            "integer" => Some(Type::Integer),
            "number" => Some(Type::Number),
            "string" => Some(Type::String),
            "array" => {
                let item = self.items.as_ref().map_or(Type::Any, |item| item.ty(package));
                Some(Type::list_of(item))
            }
            "object" if self.reference.is_none() => {
                let item = self.additional_properties.as_ref().map_or(Type::String, |item| item.ty(package));
                Some(Type::Map(Arc::new(item)))
            }
            _ => None,
        }
    }
}

impl DiscriminatorSpec {
    fn decode(&self) -> (Text, Vec<(Text, Text)>) {
        let mut tokens = Vec::new();
        for (value, reference) in self.mapping.iter().flatten() {
            tokens.push((value.clone(), RefParts::of(reference).token));
        }
        (self.property_name.clone(), tokens)
    }
}

/// An alias is a token, or an object with one under `type`.
fn alias_token(alias: &serde_json::Value) -> Option<Text> {
    alias.as_str().or(alias["type"].as_str()).map(Text::from)
}

fn non_empty(message: Option<Text>) -> Option<Text> {
    message.filter(|message| !message.is_empty())
}

fn object(
    token: &Text,
    specs: PropertySpecs,
    required: Option<Vec<String>>,
    package: &Arc<Package>,
) -> Arc<ObjectType> {
    let specs = specs.unwrap_or_default();
    let required = required.unwrap_or_default();

    let owner = Arc::new(Owner {
        package: package.name.clone(),
        major: package.version.as_ref().map(|version| version.major),
        token: if token.is_empty() { token::of_provider(&package.name).into() } else { token.clone() },
    });

    // The map gives them sorted by name, as `ObjectType` needs.
    let mut properties = Vec::with_capacity(specs.len());
    for (name, spec) in specs {
        properties.push(Arc::new(Property {
            owner: owner.clone(),
            ty: spec.ty(package),
            is_required: required.iter().any(|required| **required == *name),
            is_secret: spec.secret,
            replaces: spec.will_replace_on_changes || spec.replace_on_changes,
            has_default: spec.default.is_some() || spec.default_info.is_some(),
            constant: spec.constant,
            description: spec.description,
            deprecation: non_empty(spec.deprecation_message),
            name,
        }));
    }

    Arc::new(ObjectType {
        token: token.clone(),
        properties,
        is_bridged: package.index.header.is_bridged,
        owner,
        nested_secrets: OnceLock::new(),
    })
}

fn referenced_type(reference: &str, fallback: Option<Type>, package: &Arc<Package>) -> Type {
    let parts = RefParts::of(reference);
    if parts.document == "pulumi.json" {
        return match parts.section {
            "Asset" => Type::Asset,
            "Archive" => Type::Archive,
            _ => Type::Any,
        };
    }

    let external = parts.package_other_than(&package.name);
    let token = if parts.section == "provider" {
        let owner = external.as_ref().map_or(&*package.name, |external| &external.name);
        token::of_provider(owner).into()
    } else {
        parts.token
    };

    let is_resource = parts.section != "types";
    Type::Named(Arc::new(Named { package: Arc::downgrade(package), external, token, is_resource, fallback }))
}

/// A `$ref`, as in `/aws/v7.0.0/schema.json#/types/aws:s3%2FRule:Rule`.
struct RefParts<'a> {
    document: &'a str,
    section: &'a str,
    token: Text,
}

impl<'a> RefParts<'a> {
    fn of(reference: &'a str) -> Self {
        let (document, fragment) = reference.split_once('#').unwrap_or((reference, ""));
        // The slash after `#` may be missing.
        let fragment = fragment.trim_start_matches('/');
        let (section, token) = fragment.split_once('/').unwrap_or((fragment, ""));
        Self { document, section, token: percent_decode_str(token).decode_utf8_lossy().into() }
    }

    fn package_other_than(&self, own_name: &str) -> Option<ExternalPackage> {
        let mut folders = self.document.rsplit('/').skip(1);
        let version = folders.next()?;
        let name = folders.next()?;
        if name == own_name {
            return None;
        }
        Some(ExternalPackage { name: name.to_owned(), version: parse_version(version) })
    }
}

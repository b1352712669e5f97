//! One member's JSON to types.

use std::collections::BTreeMap;
use std::sync::Arc;

use serde::Deserialize;
use serde::de::IgnoredAny;

use super::types::Named;
use super::{EnumType, Member, MemberKind, ObjectType, Package, Property, Type, Union};
use crate::base::Text;
use crate::schema::request::parse_version;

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
    discriminator: Option<Discriminator>,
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
    properties: Fields,
    required: Option<Vec<String>>,
    #[serde(rename = "enum")]
    values: Option<Vec<EnumValue>>,
    input_properties: Fields,
    required_inputs: Option<Vec<String>>,
    is_component: bool,
    aliases: Option<Vec<serde_json::Value>>,
    inputs: Option<Box<Spec>>,
    outputs: Option<Box<Spec>>,
    return_type: Option<Box<Spec>>,
}

type Fields = Option<BTreeMap<Text, Box<Spec>>>;

#[derive(Deserialize)]
#[serde(rename_all = "camelCase")]
struct Discriminator {
    property_name: Text,
    mapping: Option<BTreeMap<Text, String>>,
}

#[derive(Deserialize)]
struct EnumValue {
    #[serde(default)]
    value: serde_json::Value,
    description: Option<Text>,
}

impl Spec {
    pub fn into_resource(self, token: Text, package: &Arc<Package>) -> Member {
        Member {
            kind: MemberKind::Resource,
            is_component: self.is_component,
            aliases: self
                .aliases
                .iter()
                .flatten()
                .filter_map(|alias| alias.as_str().or(alias["type"].as_str()))
                .map(Text::from)
                .collect(),
            inputs: object(&token, self.input_properties, self.required_inputs, package),
            outputs: Type::Object(object(&token, self.properties, self.required, package)),
            description: self.description,
            deprecation: self.deprecation_message.filter(|message| !message.is_empty()),
            token,
        }
    }

    pub fn into_function(self, token: Text, package: &Arc<Package>) -> Member {
        let inputs = self.inputs.unwrap_or_default();
        let outputs = self.outputs.or(self.return_type).unwrap_or_default();
        let is_record = outputs.reference.is_none()
            && outputs.one_of.is_none()
            && outputs.additional_properties.is_none()
            && outputs.kind.as_deref().is_none_or(|kind| kind == "object");
        Member {
            kind: MemberKind::Function,
            is_component: false,
            aliases: Vec::new(),
            inputs: object(&token, inputs.properties, inputs.required, package),
            outputs: if is_record {
                Type::Object(object(&token, outputs.properties, outputs.required, package))
            } else {
                outputs.ty(package)
            },
            description: self.description,
            deprecation: self.deprecation_message.filter(|message| !message.is_empty()),
            token,
        }
    }

    pub fn into_named_type(self, token: Text, package: &Arc<Package>) -> Type {
        let base = self.ty(package);
        match self.values {
            Some(values) => {
                let base = if base.is_scalar() { base } else { Type::String };
                Type::Enum(Arc::new(EnumType {
                    token,
                    base,
                    values: values.into_iter().map(|each| (each.value, each.description)).collect(),
                }))
            }
            None if base.is_scalar() => base,
            None => Type::Object(object(&token, self.properties, self.required, package)),
        }
    }

    fn ty(&self, package: &Arc<Package>) -> Type {
        let inner =
            |spec: &Option<Box<Self>>, otherwise| Arc::new(spec.as_ref().map_or(otherwise, |spec| spec.ty(package)));
        let plain = match self.kind.as_deref() {
            Some("boolean") => Some(Type::Bool),
            Some("integer") => Some(Type::Integer),
            Some("number") => Some(Type::Number),
            Some("string") => Some(Type::String),
            Some("array") => Some(Type::List(inner(&self.items, Type::Any))),
            Some("object") if self.reference.is_none() => {
                Some(Type::Map(inner(&self.additional_properties, Type::String)))
            }
            _ => None,
        };
        match (&self.reference, &self.one_of) {
            (Some(reference), _) => follow(reference, plain, package),
            (None, Some(members)) if !members.is_empty() => {
                let discriminator = self.discriminator.as_ref().map(|tag| {
                    let mapping =
                        tag.mapping.iter().flatten().map(|(value, reference)| (value.clone(), split(reference).2));
                    (tag.property_name.clone(), mapping.collect())
                });
                Type::Union(Arc::new(Union {
                    members: members.iter().map(|member| member.ty(package)).collect(),
                    discriminator,
                }))
            }
            _ => plain.unwrap_or_default(),
        }
    }
}

fn object(token: &Text, fields: Fields, required: Option<Vec<String>>, package: &Arc<Package>) -> Arc<ObjectType> {
    let property = |(name, spec): (Text, Box<Spec>)| {
        Arc::new(Property {
            ty: spec.ty(package),
            is_required: required.iter().flatten().any(|required| **required == *name),
            is_secret: spec.secret,
            replaces: spec.will_replace_on_changes || spec.replace_on_changes,
            has_default: spec.default.is_some() || spec.default_info.is_some(),
            constant: spec.constant,
            description: spec.description,
            deprecation: spec.deprecation_message.filter(|message| !message.is_empty()),
            name,
        })
    };
    Arc::new(ObjectType::new(
        token.clone(),
        fields.into_iter().flatten().map(property).collect(),
        package.index.header.is_bridged,
    ))
}

/// A `$ref`'s document, section and token. The slash after `#` may be missing.
fn split(reference: &str) -> (&str, &str, Text) {
    let (document, fragment) = reference.split_once('#').unwrap_or((reference, ""));
    let fragment = fragment.trim_start_matches('/');
    let (section, token) = fragment.split_once('/').unwrap_or((fragment, ""));
    (document, section, percent_encoding::percent_decode_str(token).decode_utf8_lossy().into())
}

fn follow(reference: &str, fallback: Option<Type>, package: &Arc<Package>) -> Type {
    let (document, section, token) = split(reference);
    if document == "pulumi.json" {
        return match section {
            "Asset" => Type::Asset,
            "Archive" => Type::Archive,
            _ => Type::Any,
        };
    }
    let mut parts = document.rsplit('/').skip(1);
    let external = parts.next().zip(parts.next()).filter(|(_, name)| **name != *package.name);
    let external = external.map(|(version, name)| (name.to_owned(), parse_version(version)));
    let token = match (section, &external) {
        ("provider", Some((name, _))) => format!("pulumi:providers:{name}").into(),
        ("provider", None) => format!("pulumi:providers:{}", package.name).into(),
        _ => token,
    };
    Type::Named(Arc::new(Named {
        home: Arc::downgrade(package),
        external,
        token,
        is_resource: section != "types",
        fallback,
    }))
}

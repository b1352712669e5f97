//! What IAM demands of a policy, after the "IAM JSON policy reference" and each service's guide.

pub mod actions;
mod inputs;

pub use inputs::{BUILDER, PolicyInput, inputs_of};

/// What one kind of policy demands of its statements.
pub struct Grammar {
    /// As it reads in a sentence.
    pub noun: &'static str,
    pub principal: Need,
    pub resource: Need,
    /// Keys that it refuses, although it takes their opposite.
    pub refused_keys: &'static [&'static str],
    /// Whether IAM itself reads it. Other services take any `Sid`, and some an empty policy.
    pub is_read_by_iam: bool,
    /// Whether each resource is an ARN or `*`. Some services have short forms.
    pub wants_arns: bool,
    /// The one service whose actions it can name.
    pub only_service: Option<&'static str>,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Need {
    Required,
    Optional,
    Forbidden,
}

const RESOURCE: Grammar = Grammar {
    noun: "a resource policy",
    principal: Need::Required,
    resource: Need::Optional,
    refused_keys: &[],
    is_read_by_iam: false,
    wants_arns: false,
    only_service: None,
};
const BUCKET: Grammar = Grammar { noun: "a bucket policy", resource: Need::Required, wants_arns: true, ..RESOURCE };
const KEY: Grammar = Grammar { noun: "a key policy", resource: Need::Required, ..RESOURCE };
const ENDPOINT: Grammar = Grammar { noun: "an endpoint policy", ..RESOURCE };
const RESOURCE_CONTROL: Grammar =
    Grammar { noun: "a resource control policy", refused_keys: &["NotPrincipal", "NotAction"], ..RESOURCE };
const TRUST: Grammar = Grammar {
    noun: "a trust policy",
    resource: Need::Forbidden,
    refused_keys: &["NotPrincipal"],
    is_read_by_iam: true,
    only_service: Some("sts"),
    ..RESOURCE
};
const IDENTITY: Grammar = Grammar {
    noun: "an identity policy",
    principal: Need::Forbidden,
    resource: Need::Required,
    is_read_by_iam: true,
    wants_arns: true,
    ..RESOURCE
};
const SESSION: Grammar = Grammar { noun: "a session policy", is_read_by_iam: false, ..IDENTITY };
const IOT: Grammar = Grammar { noun: "an IoT policy", wants_arns: false, ..SESSION };
const SERVICE_CONTROL: Grammar = Grammar { noun: "a service control policy", resource: Need::Optional, ..SESSION };

pub const DOCUMENT_KEYS: &[&str] = &["Version", "Id", "Statement"];
pub const STATEMENT_KEYS: &[&str] =
    &["Sid", "Effect", "Principal", "NotPrincipal", "Action", "NotAction", "Resource", "NotResource", "Condition"];
pub const PRINCIPAL_KEYS: &[&str] = &["AWS", "Service", "Federated", "CanonicalUser", "*"];

pub const VERSIONS: &[&str] = &["2012-10-17", "2008-10-17"];
pub const EFFECTS: &[&str] = &["Allow", "Deny"];

/// What the names of services end in, as principals.
pub const SERVICE_DOMAIN: &str = "amazonaws.com";

const SET_PREFIXES: &[&str] = &["", "ForAllValues:", "ForAnyValue:"];
const IF_EXISTS: &str = "IfExists";
/// It tests whether a key exists, and so takes no `IfExists`.
const NULL: &str = "Null";
const COMPARISONS: &[&str] = &[
    "ArnEquals",
    "ArnLike",
    "ArnNotEquals",
    "ArnNotLike",
    "BinaryEquals",
    "Bool",
    "DateEquals",
    "DateGreaterThan",
    "DateGreaterThanEquals",
    "DateLessThan",
    "DateLessThanEquals",
    "DateNotEquals",
    "IpAddress",
    "NotIpAddress",
    "NumericEquals",
    "NumericGreaterThan",
    "NumericGreaterThanEquals",
    "NumericLessThan",
    "NumericLessThanEquals",
    "NumericNotEquals",
    "StringEquals",
    "StringEqualsIgnoreCase",
    "StringLike",
    "StringNotEquals",
    "StringNotEqualsIgnoreCase",
    "StringNotLike",
];

pub fn is_operator(written: &str) -> bool {
    let mut unprefixed = SET_PREFIXES.iter().filter_map(|prefix| written.strip_prefix(prefix));
    unprefixed.any(|rest| rest == NULL || COMPARISONS.contains(&rest.strip_suffix(IF_EXISTS).unwrap_or(rest)))
}

/// Every condition operator, in each of its forms.
pub fn operators() -> Vec<String> {
    let mut operators = Vec::new();
    for prefix in SET_PREFIXES {
        operators.push(format!("{prefix}{NULL}"));
        for comparison in COMPARISONS {
            operators.push(format!("{prefix}{comparison}"));
            operators.push(format!("{prefix}{comparison}{IF_EXISTS}"));
        }
    }
    operators
}

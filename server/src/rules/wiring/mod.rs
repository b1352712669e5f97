//! How resources are joined: by networks, and by identifiers.

mod invalid_network;
mod ranges;
mod shared_networks;
mod subnets;
mod wrong_identifier;

use std::sync::Arc;

use super::RuleAndCheck;
use crate::analysis::{Handle, Value};

pub const RULES: &[RuleAndCheck] =
    &[(&invalid_network::RULE, invalid_network::check), (&wrong_identifier::RULE, wrong_identifier::check)];

/// An attribute of a resource, unchanged.
#[derive(Clone, Copy)]
struct ResourceOutput<'a> {
    resource: &'a Arc<Handle>,
    name: &'a str,
}

impl<'a> ResourceOutput<'a> {
    /// The one that a value is, also where a component or another stack passes it on.
    fn of(value: &'a Value) -> Option<Self> {
        let value = value.export().map_or(value, |export| &export.origin().content);
        let mut attribute = value.read_from()?;
        if attribute.resource()?.member.as_ref()?.is_component {
            attribute = value.attribute()?;
        }
        let [step] = &attribute.path[..] else { return None };
        Some(Self { resource: attribute.resource()?, name: step.name()? })
    }
}

//! Names and types, held against schemas.

mod deprecated;
mod invalid_enum;
mod missing_property;
mod name_casing;
mod removed;
mod schema_casing;
mod schema_unavailable;
mod type_mismatch;
mod unknown_attribute;
mod unknown_path;
mod unknown_property;
mod unknown_type;
pub mod unpinned_provider;

use super::RuleAndCheck;

pub const RULES: &[RuleAndCheck] = &[
    (&deprecated::RULE, deprecated::check),
    (&invalid_enum::RULE, invalid_enum::check),
    (&missing_property::RULE, missing_property::check),
    (&name_casing::RULE, name_casing::check),
    (&schema_casing::RULE, schema_casing::check),
    (&schema_unavailable::RULE, schema_unavailable::check),
    (&type_mismatch::RULE, type_mismatch::check),
    (&unknown_attribute::RULE, unknown_attribute::check),
    (&unknown_path::RULE, unknown_path::check),
    (&unknown_property::RULE, unknown_property::check),
    (&unknown_type::RULE, unknown_type::check),
];

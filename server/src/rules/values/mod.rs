//! What known values do on their way.

mod evaluation_error;
mod interpolated_collection;
mod invalid_mock;
mod lossy_scalar;
mod missing_file;
mod missing_package;
mod resource_as_string;
mod unquoted_map_value;

use super::RuleAndCheck;

pub const RULES: &[RuleAndCheck] = &[
    (&evaluation_error::RULE, evaluation_error::check),
    (&interpolated_collection::RULE, interpolated_collection::check),
    (&invalid_mock::RULE, invalid_mock::check),
    (&lossy_scalar::RULE, lossy_scalar::check),
    (&missing_file::RULE, missing_file::check),
    (&resource_as_string::RULE, resource_as_string::check),
    (&unquoted_map_value::RULE, unquoted_map_value::check),
];

//! Config keys and stack files.

mod config_type;
mod input_types;
mod missing_config;
mod overridden_variable;
mod retyped_config;
mod unknown_config;

use super::RuleAndCheck;

pub const RULES: &[RuleAndCheck] = &[
    (&config_type::RULE, config_type::check),
    (&missing_config::RULE, missing_config::check),
    (&overridden_variable::RULE, overridden_variable::check),
    (&retyped_config::RULE, retyped_config::check),
    (&unknown_config::RULE, unknown_config::check),
];

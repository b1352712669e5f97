//! The text and shape of a project, whatever the schemas say.

mod dependency_cycle;
mod duplicate_key;
mod duplicate_name;
mod invalid_expression;
pub mod invalid_house_rule;
mod invalid_option;
mod invalid_project;
mod invalid_structure;
pub mod not_checked;
mod option_values;
mod reads;
mod undefined_reference;
mod unknown_builtin;
mod unknown_field;
pub mod unknown_rule;
mod unused_declaration;
pub mod unused_suppression;
mod urns;
mod yaml_syntax;

use super::RuleAndCheck;

pub const RULES: &[RuleAndCheck] = &[
    (&dependency_cycle::RULE, dependency_cycle::check),
    (&duplicate_key::RULE, duplicate_key::check),
    (&duplicate_name::RULE, duplicate_name::check),
    (&invalid_expression::RULE, invalid_expression::check),
    (&invalid_option::RULE, invalid_option::check),
    (&invalid_project::RULE, invalid_project::check),
    (&invalid_structure::RULE, invalid_structure::check),
    (&not_checked::RULE, not_checked::check),
    (&undefined_reference::RULE, undefined_reference::check),
    (&unknown_builtin::RULE, unknown_builtin::check),
    (&unknown_field::RULE, unknown_field::check),
    (&unknown_rule::RULE, unknown_rule::check),
    (&unused_declaration::RULE, unused_declaration::check),
    (&yaml_syntax::RULE, yaml_syntax::check),
];

//! The text and shape of a project, whatever the schemas say.

pub mod dependency_cycle;
pub mod duplicate_key;
pub mod duplicate_name;
pub mod invalid_expression;
pub mod invalid_option;
pub mod invalid_project;
pub mod invalid_structure;
pub mod not_checked;
pub mod undefined_reference;
pub mod unknown_builtin;
pub mod unknown_field;
pub mod unknown_rule;
pub mod unused_declaration;
pub mod unused_suppression;
pub mod yaml_syntax;

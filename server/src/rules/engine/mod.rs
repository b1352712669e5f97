//! What the language allows, but the engine does not.

mod builtins;
mod checker;
mod components;
mod config;
mod engine_limitation;
mod resources;
mod sorter;

use super::RuleAndCheck;

pub const RULES: &[RuleAndCheck] = &[(&engine_limitation::RULE, engine_limitation::check)];

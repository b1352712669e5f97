//! Names and selectors that must match something beside them.

mod ceilings;
mod labels;
mod links;
mod parts;
mod references;
mod scopes;
mod selectors;
mod siblings;
mod unmatched_name;

use super::RuleAndCheck;

pub const RULES: &[RuleAndCheck] = &[(&unmatched_name::RULE, unmatched_name::check)];

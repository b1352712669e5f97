//! Names and selectors that must match something beside them.

use super::RuleAndCheck;

pub const RULES: &[RuleAndCheck] = &[];

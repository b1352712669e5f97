//! The names that resources get in their clouds.

use super::RuleAndCheck;

pub const RULES: &[RuleAndCheck] = &[];

//! What access policies say.

use super::RuleAndCheck;

pub const RULES: &[RuleAndCheck] = &[];

//! How resources are joined: by networks, and by identifiers.

use super::RuleAndCheck;

pub const RULES: &[RuleAndCheck] = &[];

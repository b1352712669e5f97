//! References to the other stacks of the repository.

mod unknown_stack;
mod unknown_stack_output;

use super::RuleAndCheck;

pub const RULES: &[RuleAndCheck] =
    &[(&unknown_stack::RULE, unknown_stack::check), (&unknown_stack_output::RULE, unknown_stack_output::check)];

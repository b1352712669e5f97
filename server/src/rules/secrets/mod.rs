//! Secrets in the wrong place.

mod exposed_secret;
mod plaintext_secret;
mod secret_object;
mod unencrypted_secret;

use super::RuleAndCheck;

pub const RULES: &[RuleAndCheck] = &[
    (&exposed_secret::RULE, exposed_secret::check),
    (&plaintext_secret::RULE, plaintext_secret::check),
    (&secret_object::RULE, secret_object::check),
    (&unencrypted_secret::RULE, unencrypted_secret::check),
];

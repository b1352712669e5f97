//! Secrets in the wrong place.

pub mod exposed_secret;
pub mod plaintext_secret;
pub mod secret_object;
pub mod unencrypted_secret;

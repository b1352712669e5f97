//! Facts about providers that their schemas lack.

pub mod constraints;
pub mod credentials;
pub mod default_tags;
pub mod iam;
pub mod identifiers;
pub mod json_inputs;
pub mod matching;
pub mod naming;
pub mod networks;
pub mod providers;

//! Facts about providers that their schemas lack.

pub mod credentials;
pub mod providers;

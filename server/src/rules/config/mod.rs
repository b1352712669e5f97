//! Config keys and stack files.

pub mod config_type;
pub mod missing_config;
pub mod retyped_config;
pub mod unknown_config;

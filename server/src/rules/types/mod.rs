//! Names and types, held against schemas.

pub mod deprecated;
pub mod invalid_enum;
pub mod missing_property;
pub mod name_casing;
pub mod schema_casing;
pub mod schema_unavailable;
pub mod type_mismatch;
pub mod unknown_attribute;
pub mod unknown_path;
pub mod unknown_property;
pub mod unknown_type;

//! What known values do on their way.

pub mod evaluation_error;
pub mod interpolated_collection;
pub mod invalid_mock;
pub mod lossy_scalar;
pub mod missing_file;
pub mod resource_as_string;
pub mod unquoted_map_value;

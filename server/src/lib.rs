pub mod files;
pub mod limits;
pub mod names;
pub mod program;
pub mod request;
pub mod source;
pub mod syntax;
pub mod validation;

//! Editor features, on byte offsets. Nothing here knows LSP or UTF-16.

pub mod actions;
pub mod complete;
pub mod components;
mod docs;
mod expect;
mod fuzzy;
pub mod hover;
pub mod inlay_hints;
pub mod links;
pub mod navigate;
pub mod outline;
mod packages;
pub mod ports;
pub mod refactor;
pub mod rename;
pub mod semantic_tokens;
mod shown;
pub mod stack_keys;
pub mod stack_outputs;
pub mod symbol;
mod view;

pub use docs::Docs;
pub use view::View;

//! What every layer uses. Nothing here knows YAML or Pulumi.

pub mod limits;
pub mod names;
mod span;
pub mod wording;

pub use span::{FileId, Span};

/// A string that is cheap to clone.
pub type Text = std::sync::Arc<str>;

/// Locks a mutex even if a panic poisoned it: in the server, a panic costs one request.
pub fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

pub fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

//! What every layer uses. Nothing here knows YAML or Pulumi.

pub mod graph;
pub mod limits;
mod name_index;
pub mod names;
mod span;
pub mod wording;

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

pub use name_index::NameIndex;
pub use span::{FileId, Span};

/// A string that is cheap to clone.
pub type Text = Arc<str>;

/// Locks a mutex even if a panic poisoned it: in the server, a panic costs one request.
pub fn locked<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

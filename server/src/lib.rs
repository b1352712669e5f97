pub mod analysis;
pub mod files;
pub mod limits;
pub mod names;
pub mod program;
pub mod request;
pub mod schema;
pub mod source;
pub mod store;
pub mod stored;
pub mod syntax;
pub mod validation;

/// Locks a mutex even if a panic poisoned it: in the server, a panic costs one request.
fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

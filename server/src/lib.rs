//! A language server, linter and offline dry-run evaluator for Pulumi YAML programs.
//!
//! The interface is the `pulint` command. `docs/architecture.md` maps the modules.

mod analysis;
mod check;
mod cli;
mod edit;
#[cfg(any(test, fuzzing))]
pub mod exercise;
mod files;
mod ide;
mod limits;
mod lsp;
mod names;
mod plan;
mod program;
mod redact;
mod request;
mod rules;
mod schema;
mod source;
mod store;
mod stored;
mod syntax;
mod validation;

use std::borrow::Cow;
use std::process::ExitCode;

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let command = <cli::Arguments as clap::Parser>::parse().command;
    // The main thread's stack is too small on Windows.
    let worker = std::thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(|| cli::run(command, lsp::serve));
    match worker.map(std::thread::JoinHandle::join) {
        Ok(Ok(status)) => return ExitCode::from(status as u8),
        Ok(Err(_)) => eprintln!("error: pulint crashed. That is a bug in pulint, and not a fault in your program."),
        Err(error) => eprintln!("error: cannot start a thread: {error}"),
    }
    ExitCode::from(cli::Status::Trouble as u8)
}

/// Locks a mutex even if a panic poisoned it: in the server, a panic costs one request.
fn locked<T>(mutex: &std::sync::Mutex<T>) -> std::sync::MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(std::sync::PoisonError::into_inner)
}

fn hex(bytes: &[u8]) -> String {
    bytes.iter().map(|byte| format!("{byte:02x}")).collect()
}

/// Whether a terminal would obey the character, or reorder the text around it.
fn is_unprintable(found: char) -> bool {
    found.is_control() || matches!(found, '\u{2028}'..='\u{202e}' | '\u{2066}'..='\u{2069}')
}

/// Users' text on one line, with an escape for each character that cannot be shown as it is.
fn printable(text: &str) -> Cow<'_, str> {
    let shown =
        |found: char| if is_unprintable(found) { found.escape_default().to_string() } else { found.to_string() };
    if text.contains(is_unprintable) { text.chars().map(shown).collect::<String>().into() } else { text.into() }
}

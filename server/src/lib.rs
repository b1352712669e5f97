//! A language server, linter and offline dry-run evaluator for Pulumi YAML programs.
//!
//! The interface is the `pulint` command. `docs/architecture.md` maps the modules.

mod analysis;
mod base;
mod cli;
mod diagnostics;
mod driver;
mod files;
mod ide;
mod knowledge;
mod lsp;
mod plan;
mod program;
mod rules;
mod schema;
mod store;
mod syntax;
#[cfg(any(test, fuzzing))]
pub mod testing;
mod workspace;

use std::process::ExitCode;
use std::thread;

use clap::Parser;

use crate::base::limits;
use crate::cli::{CommandLine, Status};

/// Runs the command that the process's arguments name.
pub fn main() -> ExitCode {
    let command_line = CommandLine::parse();

    // A panic's own message may quote a file's text, and so a secret.
    std::panic::set_hook(Box::new(|panic| {
        eprintln!("pulint panicked at {}", panic.location().map_or("an unknown place".into(), ToString::to_string));
    }));

    // The main thread's stack is too small on Windows.
    let worker = thread::Builder::new().stack_size(limits::STACK_BYTES).spawn(|| cli::run(command_line, lsp::serve));
    match worker.map(thread::JoinHandle::join) {
        Ok(Ok(status)) => return status.into(),
        Ok(Err(_)) => eprintln!("error: pulint crashed. That is a bug in pulint, and not a fault in your program."),
        Err(error) => eprintln!("error: cannot start a thread: {error}"),
    }
    Status::Trouble.into()
}

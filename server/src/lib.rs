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

use crate::base::limits;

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

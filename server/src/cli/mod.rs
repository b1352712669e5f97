//! The terminal front end.

mod args;
mod check;
mod diff;
mod eval;
mod explain;
mod house;
mod log;
mod output;
mod schema;
mod sources;
mod state;
mod terminal;

use std::path::{Path, PathBuf};
use std::process::ExitCode;

use anyhow::Result;
use args::Command;
pub use args::CommandLine;
use clap::CommandFactory;
use clap_complete::Shell;
use foldhash::HashSet;
#[cfg(any(test, fuzzing))]
pub use output::render_every_format;

use crate::diagnostics::Severity;
use crate::store::{Store, StoreOptions};
use crate::workspace;

/// Runs a command. `serve` is handed in, since the two front ends do not know each other.
pub fn run(command_line: CommandLine, serve: Serve) -> Status {
    let status = dispatch(&command_line, serve).unwrap_or_else(|error| {
        terminal::complain(Severity::Error, format_args!("{error:#}"));
        Status::Trouble
    });
    tracing::info!(status = status as u8, "finished");
    status
}

/// Runs the language server, and says whether its client left in good order.
type Serve = fn(StoreOptions) -> bool;

#[derive(Clone, Copy)]
pub enum Status {
    Clean = 0,
    Faults = 1,
    /// pulint could not do its job.
    Trouble = 2,
}

impl From<Status> for ExitCode {
    fn from(status: Status) -> Self {
        Self::from(status as u8)
    }
}

fn dispatch(command_line: &CommandLine, serve: Serve) -> Result<Status> {
    log::start(command_line)?;

    match &command_line.command {
        Command::Check(arguments) => check::run(arguments),
        Command::Eval(arguments) => eval::run(arguments),
        Command::Diff(arguments) => diff::run(arguments),
        Command::Serve { sources, .. } => {
            let is_orderly = serve(sources.options()?);
            Ok(if is_orderly { Status::Clean } else { Status::Faults })
        }
        Command::Schema { command } => schema::run(command),
        Command::Explain(arguments) => explain::run(arguments),
        Command::Completions { shell } => completions(*shell),
    }
}

fn completions(shell: Shell) -> Result<Status> {
    let mut script = Vec::new();
    clap_complete::generate(shell, &mut CommandLine::command(), "pulint", &mut script);
    terminal::print(&String::from_utf8_lossy(&script))?;
    Ok(Status::Clean)
}

/// Ends a command that went on past what went wrong: the store's troubles are warnings, and its own are errors.
fn report_troubles(store: &Store, troubles: &[anyhow::Error]) {
    for trouble in store.troubles() {
        terminal::complain(Severity::Warning, trouble);
    }
    for wish in store.idle_wishes() {
        terminal::complain(Severity::Warning, format!("{wish} changes nothing: no project here uses `{}`", wish.name));
    }

    // Projects that share a faulty file, or lack the same schema, each bring the same trouble.
    let mut told = HashSet::default();
    for trouble in troubles {
        let message = format!("{trouble:#}");
        if told.insert(message.clone()) {
            terminal::complain(Severity::Error, message);
        }
    }
}

fn working_folder() -> Result<PathBuf> {
    Ok(workspace::absolute(Path::new("."))?)
}

//! The terminal front end.

mod args;
mod check;
mod discover;
mod eval;
mod explain;
mod output;
mod schema;
mod terminal;

use std::path::{Path, PathBuf};
use std::sync::Arc;

pub use args::{Arguments, Command, SchemaSources};
use clap::CommandFactory;

use crate::files;
use crate::store::{Scope, Store, StoreOptions};
use crate::workspace::Workspace;

#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Status {
    Clean = 0,
    Faults = 1,
    /// pulint could not do its job.
    Trouble = 2,
}

/// The error is a whole message for the user.
type Outcome = Result<Status, String>;

/// Runs a command. `serve` is handed in, since the two front ends do not know each other.
pub fn run(command: Command, serve: fn(StoreOptions) -> bool) -> Status {
    if matches!(command, Command::Check(_) | Command::Eval(_) | Command::Serve { .. }) {
        crate::syntax::validation::PROJECT.prepare();
    }
    let outcome = match command {
        Command::Check(arguments) => check::run(&arguments),
        Command::Eval(arguments) => eval::run(&arguments),
        Command::Serve { sources, .. } => {
            sources.options().map(|options| if serve(options) { Status::Clean } else { Status::Faults })
        }
        Command::Schema { command } => schema::run(&command),
        Command::Explain { rule, all } => explain::run(rule.as_deref(), all),
        Command::Completions { shell } => {
            let mut script = Vec::new();
            clap_complete::generate(shell, &mut Arguments::command(), "pulint", &mut script);
            terminal::print(&String::from_utf8_lossy(&script)).map(|()| Status::Clean)
        }
    };
    outcome.unwrap_or_else(|message| {
        terminal::complain("error", &message);
        Status::Trouble
    })
}

impl SchemaSources {
    fn options(&self) -> Result<StoreOptions, String> {
        let folder = |written: &PathBuf| {
            if written.is_dir() {
                absolute(written)
            } else {
                Err(format!("--schemas: there is no folder {}", written.display()))
            }
        };
        Ok(StoreOptions {
            folders: self.schemas.iter().map(folder).collect::<Result<_, _>>()?,
            offline: self.offline,
            run_plugins: self.run_plugins,
        })
    }

    fn store(&self) -> Result<Arc<Store>, String> {
        Ok(Store::new(self.options()?, Some(Arc::new(terminal::Bars::default()))))
    }

    fn workspace(&self) -> Result<Workspace, String> {
        Ok(Workspace::new(self.store()?, Scope::default()))
    }
}

fn absolute(path: &Path) -> Result<PathBuf, String> {
    std::path::absolute(path)
        .map(|path| files::normalize(&path))
        .map_err(|error| format!("{}: {error}", path.display()))
}

fn working_folder() -> Result<PathBuf, String> {
    absolute(Path::new("."))
}

#[cfg(any(test, fuzzing))]
pub fn render_every_format(diagnostics: &[crate::diagnostics::Diagnostic]) {
    let report = output::Results { diagnostics, summary: &output::Summary::default(), cwd: Path::new("/") };
    for &format in <args::Format as clap::ValueEnum>::value_variants() {
        assert!(!output::render(&report, format, false).contains('\u{7}'));
    }
}

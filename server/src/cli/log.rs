//! The log that a user can attach to a bug report.

use std::env::{self, consts};
use std::io;

use anyhow::{Result, anyhow};
use tracing::level_filters::LevelFilter;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::fmt;
use tracing_subscriber::prelude::*;

use super::args::CommandLine;

/// Sends pulint's events to standard error, if they were asked for.
pub fn start(command_line: &CommandLine) -> Result<()> {
    let mut level = level_from_environment()?;
    if command_line.verbose {
        level = level.max(LevelFilter::DEBUG);
    }
    if level == LevelFilter::OFF {
        return Ok(());
    }

    // Other crates' events stay out: tower-lsp's hold whole messages, and with them the text of users' files.
    // This module's one event heads the log at every level.
    let targets =
        Targets::new().with_target(env!("CARGO_CRATE_NAME"), level).with_target(module_path!(), LevelFilter::INFO);
    let writer = fmt::layer().with_writer(io::stderr).with_timer(fmt::time::uptime());
    tracing_subscriber::registry().with(targets).with(writer).init();

    // The arguments stay out, since `--config` may hold a secret.
    let command = command_line.command.name();
    tracing::info!(version = env!("CARGO_PKG_VERSION"), os = consts::OS, arch = consts::ARCH, command, "started");
    Ok(())
}

fn level_from_environment() -> Result<LevelFilter> {
    let written = env::var_os("PULINT_LOG").unwrap_or_default();
    if written.is_empty() {
        return Ok(LevelFilter::OFF);
    }

    let written = written.to_string_lossy();
    written
        .parse()
        .map_err(|_| anyhow!("PULINT_LOG: `{written}` is not a level; give off, error, warn, info, debug or trace"))
}

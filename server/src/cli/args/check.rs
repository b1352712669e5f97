//! The arguments of `pulint check`.

use std::path::PathBuf;

use anyhow::Result;
use clap::{Args, ValueEnum};

use super::{SchemaSources, find_rule};
use crate::diagnostics::house::is_house_name;

#[derive(Args)]
pub struct CheckArguments {
    /// Folders to search, or files of a project; `-` reads standard input [default: .]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    /// Check only this stack; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub stack: Vec<String>,
    /// How to print findings
    #[arg(long, value_enum, default_value_t = Format::Text)]
    pub format: Format,
    /// Report only these rules; `house` stands for all house rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule_name)]
    pub select: Vec<String>,
    /// Do not report these rules
    #[arg(long, value_name = "RULE", value_delimiter = ',', value_parser = rule_name)]
    pub ignore: Vec<String>,
    /// Exit with 1 on warnings too
    #[arg(long)]
    pub deny_warnings: bool,
    /// Exit with 2 if a schema is unavailable
    #[arg(long)]
    pub require_schemas: bool,
    /// Count the findings of each rule, in place of listing them
    #[arg(long)]
    pub statistics: bool,
    /// Apply the safe fixes
    #[arg(long)]
    pub fix: bool,
    /// With --fix or --diff, take the unsafe fixes too
    #[arg(long)]
    pub unsafe_fixes: bool,
    /// Print the fixes as a diff, and change no file
    #[arg(long, conflicts_with_all = ["format", "statistics", "write_baseline"])]
    pub diff: bool,
    /// Leave out the findings that this baseline has
    #[arg(long, value_name = "FILE")]
    pub baseline: Option<PathBuf>,
    /// Accept today's findings, by writing them to this baseline
    #[arg(long, value_name = "FILE", conflicts_with_all = ["baseline", "select", "ignore", "stack"])]
    pub write_baseline: Option<PathBuf>,
    /// Read standard input as if it were this file
    #[arg(long, value_name = "PATH")]
    pub stdin_filename: Option<PathBuf>,
    #[command(flatten)]
    pub sources: SchemaSources,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum Format {
    Text,
    Concise,
    Json,
    Github,
    Gitlab,
    Sarif,
}

fn rule_name(name: &str) -> Result<String> {
    // The settings, which declare house rules, are read later.
    if is_house_name(name) {
        return Ok(name.to_owned());
    }
    Ok(find_rule(name)?.name.to_owned())
}

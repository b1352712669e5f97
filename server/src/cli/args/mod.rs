//! The command line.

mod check;
mod schema;

use std::path::PathBuf;

use anyhow::{Result, bail};
use clap::{Args, Parser, Subcommand, ValueEnum};

pub use self::check::{CheckArguments, Format};
pub use self::schema::{LintFormat, LockArguments, ProjectArguments, SchemaCommand};
use crate::diagnostics::Rule;
use crate::rules;
use crate::store::Wish;

/// A linter, language server and offline dry run for Pulumi YAML programs.
#[derive(Parser)]
#[command(
    name = "pulint",
    version,
    after_help = "Exit status: 0 no errors, 1 errors found, 2 pulint could not do its job."
)]
pub struct CommandLine {
    #[command(subcommand)]
    pub command: Command,
    /// Write a log to standard error, for a bug report (also PULINT_LOG=debug)
    #[arg(short, long, global = true, display_order = 100)]
    pub verbose: bool,
}

#[derive(Subcommand)]
pub enum Command {
    /// Find faults in projects
    Check(CheckArguments),
    /// Show what a program would send, with no cloud
    Eval(EvalArguments),
    /// Show what a change would do, in every project and stack
    Diff(DiffArguments),
    /// Run the language server on standard input and output
    Serve {
        #[command(flatten)]
        sources: SchemaSources,
        /// Accepted because editors pass it
        #[arg(long)]
        stdio: bool,
    },
    /// Fetch, show, lock, vendor or lint provider schemas
    Schema {
        #[command(subcommand)]
        command: SchemaCommand,
    },
    /// Explain a rule, or list them all
    Explain(ExplainArguments),
    /// Print a shell's completion script
    Completions { shell: clap_complete::Shell },
}

#[derive(Args)]
#[command(next_help_heading = "Schemas")]
pub struct SchemaSources {
    /// A folder of NAME-VERSION.json files, tried first; may be repeated
    #[arg(long, value_name = "DIR")]
    pub schemas: Vec<PathBuf>,
    /// Take this version of a provider, whatever is pinned or locked; `aws@6` is the newest 6; may be repeated
    #[arg(long = "use", value_name = "NAME@VERSION")]
    pub wishes: Vec<Wish>,
    /// Download nothing (also PULINT_OFFLINE=1)
    #[arg(long)]
    pub offline: bool,
    /// Allow `pulumi package get-schema`, which runs a plugin's code (also PULINT_RUN_PLUGINS=1)
    #[arg(long)]
    pub run_plugins: bool,
}

#[derive(Args)]
pub struct EvalArguments {
    /// The project's folder, or one of its files
    #[arg(default_value = ".")]
    pub path: PathBuf,
    /// The stack; needed if there are several
    #[arg(long, value_name = "NAME")]
    pub stack: Option<String>,
    /// Set a config key; may be repeated
    #[arg(long, value_name = "KEY=VALUE")]
    pub config: Vec<String>,
    /// Answers for what only a cloud knows, in YAML or JSON, or a state from `pulumi stack export`
    #[arg(long, value_name = "FILE")]
    pub mocks: Option<PathBuf>,
    /// How to print the plan
    #[arg(long, value_enum, default_value_t = PlanFormat::Text)]
    pub format: PlanFormat,
    /// Show the changes since a saved JSON plan, a state from `pulumi stack export`, or a git revision
    #[arg(long, value_name = "PLAN|STATE|REVISION")]
    pub against: Option<String>,
    #[command(flatten)]
    pub sources: SchemaSources,
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum PlanFormat {
    Text,
    Json,
    Mermaid,
}

#[derive(Args)]
pub struct DiffArguments {
    /// Folders to search, or files of a project
    #[arg(value_name = "PATH", default_value = ".")]
    pub paths: Vec<PathBuf>,
    /// The git revision to compare the working tree with
    #[arg(long, value_name = "REVISION", default_value = "HEAD")]
    pub against: String,
    /// Compare only this stack; may be repeated
    #[arg(long, value_name = "NAME", value_delimiter = ',')]
    pub stack: Vec<String>,
    /// How to print the changes
    #[arg(long, value_enum, default_value_t = DiffFormat::Text)]
    pub format: DiffFormat,
    /// Exit with 1 on a change of this kind, or a graver one
    #[arg(long, value_enum, value_name = "LEVEL")]
    pub fail_on: Option<FailOn>,
    #[command(flatten)]
    pub sources: SchemaSources,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum DiffFormat {
    Text,
    Markdown,
    Json,
}

#[derive(Clone, Copy, ValueEnum)]
pub enum FailOn {
    Change,
    Replace,
    Delete,
}

#[derive(Args)]
pub struct ExplainArguments {
    pub rule: Option<String>,
    /// Print every rule's docs as one Markdown page
    #[arg(long, conflicts_with = "rule")]
    pub all: bool,
}

impl Command {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Check(_) => "check",
            Self::Eval(_) => "eval",
            Self::Diff(_) => "diff",
            Self::Serve { .. } => "serve",
            Self::Schema { command } => command.name(),
            Self::Explain(_) => "explain",
            Self::Completions { .. } => "completions",
        }
    }
}

pub fn find_rule(name: &str) -> Result<&'static Rule> {
    if let Some(rule) = rules::find(name) {
        return Ok(rule);
    }
    match rules::nearest(name) {
        Some(near) => bail!("there is no rule `{name}`; did you mean `{near}`?"),
        None => bail!("there is no rule `{name}`; `pulint explain` lists them"),
    }
}

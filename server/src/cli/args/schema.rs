//! The arguments of `pulint schema`.

use std::path::PathBuf;

use clap::{Args, Subcommand, ValueEnum};

use super::SchemaSources;

#[derive(Subcommand)]
pub enum SchemaCommand {
    /// Download the schemas that projects need, or named ones
    Fetch {
        /// Folders to search for projects, or packages as NAME or NAME@VERSION [default: .]
        #[arg(value_name = "PATH|PACKAGE")]
        wanted: Vec<PathBuf>,
        #[command(flatten)]
        sources: SchemaSources,
    },
    /// List the schemas that need no download
    List {
        #[command(flatten)]
        sources: SchemaSources,
    },
    /// Find a resource or function, and show its inputs, outputs and docs
    Show {
        /// Any spelling of a token, perhaps with .FIELD and @VERSION; or a word to search for
        token: String,
        #[command(flatten)]
        sources: SchemaSources,
    },
    /// Write each schema's version and SHA-256 to pulint.lock
    Lock(LockArguments),
    /// Copy the schemas that projects need into .pulint/schemas
    Vendor(ProjectArguments),
    /// Empty pulint's cache
    Clean,
    /// Find faults in a schema, for its provider's authors
    Lint {
        file: PathBuf,
        /// How to print findings
        #[arg(long, value_enum, default_value_t = LintFormat::Text)]
        format: LintFormat,
        #[command(flatten)]
        sources: SchemaSources,
    },
}

#[derive(Clone, Copy, PartialEq, ValueEnum)]
pub enum LintFormat {
    Text,
    Json,
}

#[derive(Args)]
pub struct LockArguments {
    /// Choose versions anew, in place of keeping the locked ones
    #[arg(long)]
    pub update: bool,
    /// Folders to search for projects, and versions for the programs that pin none [default: the whole repository]
    #[arg(value_name = "PATH|NAME@VERSION")]
    pub wanted: Vec<PathBuf>,
    #[command(flatten)]
    pub sources: SchemaSources,
}

#[derive(Args)]
pub struct ProjectArguments {
    /// Folders to search for projects [default: the whole repository]
    #[arg(value_name = "PATH")]
    pub paths: Vec<PathBuf>,
    #[command(flatten)]
    pub sources: SchemaSources,
}

impl SchemaCommand {
    pub fn name(&self) -> &'static str {
        match self {
            Self::Fetch { .. } => "schema fetch",
            Self::List { .. } => "schema list",
            Self::Show { .. } => "schema show",
            Self::Lock(_) => "schema lock",
            Self::Vendor(_) => "schema vendor",
            Self::Clean => "schema clean",
            Self::Lint { .. } => "schema lint",
        }
    }
}

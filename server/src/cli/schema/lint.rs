//! `pulint schema lint`.

use std::path::Path;

use anyhow::{Result, anyhow};
use serde_json::json;

use crate::base::wording::{count, printable};
use crate::cli::args::{LintFormat, SchemaSources};
use crate::cli::{Status, output, terminal, working_folder};
use crate::files::Disk;
use crate::schema::lint::{self, SchemaFinding, SchemaSeverity};
use crate::schema::{Index, Package};

pub fn run(file: &Path, format: LintFormat, sources: &SchemaSources) -> Result<Status> {
    let index = Index::build_from_file(file, None).map_err(|cause| anyhow!("{}: {cause}", file.display()))?;
    let surroundings = sources.workspace()?.surroundings(&working_folder()?, &Disk)?;
    let findings = lint::lint(&Package::new(index, None), &surroundings.resolver);

    let text = match format {
        LintFormat::Text => as_text(&findings),
        LintFormat::Json => output::json::pretty(&json!({"version": 1, "findings": findings})),
    };
    terminal::print(&text)?;
    Ok(if count_errors(&findings) > 0 { Status::Faults } else { Status::Clean })
}

fn as_text(findings: &[SchemaFinding]) -> String {
    let mut text = String::new();
    for SchemaFinding { level, rule, token, property, message, .. } in findings {
        let line = match property {
            Some(property) => format!("{level}[{rule}] {token}, `{property}`: {message}"),
            None => format!("{level}[{rule}] {token}: {message}"),
        };
        text += &format!("{}\n", printable(&line));
    }

    let errors = count_errors(findings);
    text + &format!("{}, {}\n", count(errors, "error"), count(findings.len() - errors, "warning"))
}

fn count_errors(findings: &[SchemaFinding]) -> usize {
    findings.iter().filter(|finding| finding.level == SchemaSeverity::Error).count()
}

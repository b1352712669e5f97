//! `pulumi package get-schema`, which installs and runs a plugin, and so runs only when the user asks.

use std::fs::File;
use std::io::{self, Read, Seek};
use std::process::{Child, Command, ExitStatus, Stdio};
use std::time::{Duration, Instant};

use super::backend::Backends;
use crate::base::limits;
use crate::schema::request::PackageRequest;
use crate::schema::{Index, IndexError};

const TIME_LIMIT: Duration = Duration::from_secs(300);

pub fn get_schema(request: &PackageRequest, backends: &Backends) -> Result<Index, PluginCommandError> {
    // By its name alone, Pulumi would find another package.
    if request.base.is_some() && request.command_arguments.is_empty() {
        return Err(PluginCommandError::NoParameters);
    }
    let output = run(request, backends)?;

    // The schema is printed before it is validated, so the exit status does not decide.
    Index::build_published(output.stdout).map_err(|error| {
        match output.stderr.lines().rfind(|line| !line.trim().is_empty()) {
            Some(last_line) => PluginCommandError::Complained(last_line.to_owned()),
            None => PluginCommandError::BadOutput(error),
        }
    })
}

#[derive(Debug, thiserror::Error)]
pub enum PluginCommandError {
    #[error("its plugin cannot be asked, since `packages:` does not give its parameters")]
    NoParameters,
    #[error("`pulumi package get-schema` failed: {0}")]
    Io(io::Error),
    #[error("`pulumi package get-schema` failed: it took more than {} seconds", TIME_LIMIT.as_secs())]
    TimedOut,
    #[error("`pulumi package get-schema` gave no schema: {0}")]
    Complained(String),
    #[error("`pulumi package get-schema` gave no schema: {0}")]
    BadOutput(IndexError),
}

impl From<io::Error> for PluginCommandError {
    fn from(error: io::Error) -> Self {
        Self::Io(error)
    }
}

struct CommandOutput {
    stdout: Vec<u8>,
    stderr: String,
}

fn run(request: &PackageRequest, backends: &Backends) -> Result<CommandOutput, PluginCommandError> {
    // An empty folder, since a project's `packages:` would replace the argument.
    let folder = tempfile::tempdir()?;
    let stdout = tempfile::tempfile()?;
    let stderr = tempfile::tempfile()?;

    // The arguments come from the user's files, so they stay out of the log.
    tracing::info!(package = request.name, "running `pulumi package get-schema`");
    let child = command(request, backends)
        .current_dir(&folder)
        .stdin(Stdio::null())
        .stdout(stdout.try_clone()?)
        .stderr(stderr.try_clone()?)
        .spawn()?;
    let status = wait_within_limit(child)?;
    tracing::info!(package = request.name, %status, "`pulumi package get-schema` ended");

    Ok(CommandOutput { stdout: read_back(stdout)?, stderr: String::from_utf8_lossy(&read_back(stderr)?).into_owned() })
}

fn command(request: &PackageRequest, backends: &Backends) -> Command {
    let mut command = Command::new("pulumi");
    // Away from the project, Pulumi would send the token of the project's backend to another.
    if !backends.is_users_own(request.backend.as_deref()) {
        command.env_remove("PULUMI_ACCESS_TOKEN");
    }

    command.args(["package", "get-schema"]);
    if let Some(url) = &request.download_url {
        command.arg(format!("--server={url}"));
    }

    command.arg("--");
    if !request.command_arguments.is_empty() {
        command.args(&request.command_arguments);
    } else if let Some(version) = &request.version {
        command.arg(format!("{}@{version}", request.name));
    } else {
        command.arg(&request.name);
    }
    command
}

fn wait_within_limit(mut child: Child) -> Result<ExitStatus, PluginCommandError> {
    let start = Instant::now();
    loop {
        if let Some(status) = child.try_wait()? {
            return Ok(status);
        }
        if start.elapsed() > TIME_LIMIT {
            child.kill()?;
            child.wait()?;
            return Err(PluginCommandError::TimedOut);
        }
        std::thread::sleep(Duration::from_millis(20));
    }
}

/// Reads one byte past the limit, so that the index can tell that it was passed.
fn read_back(mut file: File) -> io::Result<Vec<u8>> {
    let mut bytes = Vec::new();
    file.rewind()?;
    file.take(limits::SCHEMA_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    Ok(bytes)
}

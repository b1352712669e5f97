//! `pulumi package get-schema`, which installs and runs a plugin, and so runs only when the user asks.

use std::io::{self, Read, Seek};
use std::process::{Command, Stdio};
use std::time::{Duration, Instant};

use crate::base::limits;
use crate::schema::Index;
use crate::schema::request::PackageRequest;

const TIME_LIMIT: Duration = Duration::from_secs(300);

pub fn get_schema(request: &PackageRequest) -> Result<Index, String> {
    let (output, complaint) = run(request).map_err(|error| format!("`pulumi package get-schema` failed: {error}"))?;
    // The schema is printed before it is validated, so the exit status does not decide.
    Index::build(output, None).map_err(|cause| {
        let said = complaint.lines().rfind(|line| !line.trim().is_empty());
        format!("`pulumi package get-schema` gave no schema: {}", said.unwrap_or(&cause))
    })
}

fn run(request: &PackageRequest) -> io::Result<(Vec<u8>, String)> {
    let mut command = Command::new("pulumi");
    // An empty folder, since a project's `packages:` would replace the argument.
    let folder = tempfile::tempdir()?;
    let (mut output, mut complaint) = (tempfile::tempfile()?, tempfile::tempfile()?);
    command.args(["package", "get-schema"]).current_dir(&folder);
    command.args(request.download_url.iter().map(|url| format!("--server={url}"))).arg("--");
    match (&request.command_arguments[..], &request.version) {
        ([], Some(version)) => command.arg(format!("{}@{version}", request.name)),
        ([], None) => command.arg(&request.name),
        (arguments, _) => command.args(arguments),
    };
    let mut child = command.stdin(Stdio::null()).stdout(output.try_clone()?).stderr(complaint.try_clone()?).spawn()?;
    let start = Instant::now();
    while child.try_wait()?.is_none() {
        if start.elapsed() > TIME_LIMIT {
            child.kill()?;
            child.wait()?;
            return Err(io::Error::other(format!("it took more than {} seconds", TIME_LIMIT.as_secs())));
        }
        std::thread::sleep(Duration::from_millis(20));
    }
    let read = |file: &mut std::fs::File| {
        let mut bytes = Vec::new();
        file.rewind()?;
        file.take(limits::SCHEMA_BYTES as u64 + 1).read_to_end(&mut bytes).map(|_| bytes)
    };
    Ok((read(&mut output)?, String::from_utf8_lossy(&read(&mut complaint)?).into_owned()))
}

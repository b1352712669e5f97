//! Running a program, and asserting on what it did.

use std::env;
use std::ffi::{OsStr, OsString};
use std::io::Write;
use std::path::Path;
use std::process::{Command, Stdio};

use serde_json::Value;

use super::{items, text};

pub const PULINT: &str = env!("CARGO_BIN_EXE_pulint");

/// The user's own variables that would change what pulint does.
const NOT_INHERITED: [&str; 10] = [
    "COLUMNS",
    "PULUMI_ACCESS_TOKEN",
    "PULINT_RUN_PLUGINS",
    "PULINT_LOG",
    "CLICOLOR_FORCE",
    "NO_COLOR",
    "NO_PROXY",
    "HTTP_PROXY",
    "HTTPS_PROXY",
    "ALL_PROXY",
];

/// Keeps a command off the network, and away from the user's own cache and Pulumi home.
pub fn isolated(program: impl AsRef<OsStr>) -> Command {
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    let mut command = Command::new(program);
    command
        .env("PULINT_OFFLINE", "1")
        .env("PULINT_CACHE_DIR", scratch.join("cache"))
        .env("PULUMI_HOME", scratch.join("no-home"));
    for name in NOT_INHERITED {
        command.env_remove(name).env_remove(name.to_lowercase());
    }
    command
}

/// `command`, started by a shell that has first run `script`.
#[cfg(target_os = "linux")]
pub fn after_shell(script: &str, command: &Command) -> Command {
    let mut shell = Command::new("sh");
    shell.arg("-c").arg(format!(r#"{script}; exec "$0" "$@""#)).arg(command.get_program()).args(command.get_args());
    shell.current_dir(command.get_current_dir().unwrap());

    for (name, value) in command.get_envs() {
        match value {
            Some(value) => shell.env(name, value),
            None => shell.env_remove(name),
        };
    }
    shell
}

/// `PATH` with the binary under test first.
pub fn path_with_pulint() -> OsString {
    let mut folders = vec![Path::new(PULINT).parent().unwrap().to_owned()];
    folders.extend(env::split_paths(&env::var_os("PATH").unwrap_or_default()));
    env::join_paths(folders).unwrap()
}

pub fn run(command: &mut Command) -> Ran {
    run_with_input(command, "")
}

pub fn run_with_input(command: &mut Command, input: &str) -> Ran {
    command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
    let mut child = command.spawn().unwrap_or_else(|error| panic!("cannot run {:?}: {error}", command.get_program()));
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();

    let output = child.wait_with_output().unwrap();
    Ran {
        status: output.status.code().unwrap_or(-1),
        out: String::from_utf8_lossy(&output.stdout).into_owned(),
        err: String::from_utf8_lossy(&output.stderr).into_owned(),
    }
}

pub struct Ran {
    /// -1 if a signal ended it.
    pub status: i32,
    pub out: String,
    pub err: String,
}

impl Ran {
    #[track_caller]
    pub fn exits(self, status: i32) -> Self {
        assert_eq!(self.status, status, "{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn says(self, text: &str) -> Self {
        assert!(self.out.contains(text) || self.err.contains(text), "no {text:?} in:\n{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn omits(self, text: &str) -> Self {
        assert!(!self.out.contains(text) && !self.err.contains(text), "{text:?} in:\n{}{}", self.out, self.err);
        self
    }

    #[track_caller]
    pub fn json(&self) -> Value {
        serde_json::from_str(&self.out).unwrap_or_else(|error| panic!("{error}:\n{}{}", self.out, self.err))
    }

    #[track_caller]
    pub fn diagnostics(&self) -> Vec<Value> {
        items(&self.json()["diagnostics"]).to_vec()
    }

    /// Each finding as `path:line rule`.
    #[track_caller]
    pub fn findings(&self) -> Vec<String> {
        self.diagnostics()
            .iter()
            .map(|each| format!("{}:{} {}", text(&each["path"]), each["range"]["start"]["line"], text(&each["rule"])))
            .collect()
    }
}

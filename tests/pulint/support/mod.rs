//! A scratch folder to run pulint in, and the data that may be absent.

pub mod lsp;
pub mod registry;

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const PULINT: &str = env!("CARGO_BIN_EXE_pulint");
pub const HEAD: &str = "name: demo\nruntime: yaml\n";

pub fn root() -> &'static Path {
    Path::new(env!("CARGO_MANIFEST_DIR"))
}

/// Says that a test is skipped, past the harness's capture. In CI nothing may be.
#[expect(clippy::explicit_write, reason = "the harness captures `eprintln!`")]
pub fn skip<T>(why: &str) -> Option<T> {
    assert!(std::env::var_os("CI").is_none(), "{why}");
    writeln!(std::io::stderr(), "SKIPPED {}: {why}", std::thread::current().name().unwrap_or_default()).unwrap();
    None
}

pub fn shared() -> Option<PathBuf> {
    root().join("../shared").canonicalize().ok().or_else(|| skip("../shared is absent"))
}

pub fn program(name: &str) -> Option<PathBuf> {
    let folders = std::env::var_os("PATH")?;
    let mut candidates = std::env::split_paths(&folders).map(|folder| folder.join(name));
    candidates.find(|path| path.is_file()).or_else(|| skip(&format!("`{name}` is not on PATH")))
}

/// Keeps a command off the network, and away from the user's own cache and Pulumi home.
pub fn isolated(program: impl AsRef<std::ffi::OsStr>) -> Command {
    let mut command = Command::new(program);
    let scratch = Path::new(env!("CARGO_TARGET_TMPDIR"));
    command
        .env("PULINT_OFFLINE", "1")
        .env("PULINT_CACHE_DIR", scratch.join("cache"))
        .env("PULUMI_HOME", scratch.join("no-home"));
    for name in [
        "PULUMI_ACCESS_TOKEN",
        "PULINT_RUN_PLUGINS",
        "CLICOLOR_FORCE",
        "NO_COLOR",
        "NO_PROXY",
        "HTTP_PROXY",
        "HTTPS_PROXY",
        "ALL_PROXY",
    ] {
        command.env_remove(name).env_remove(name.to_lowercase());
    }
    command
}

pub struct Ran {
    pub status: i32,
    pub out: String,
    pub err: String,
}

pub fn run(command: &mut Command) -> Ran {
    run_with_input(command, "")
}

pub fn run_with_input(command: &mut Command, input: &str) -> Ran {
    let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped()).spawn().unwrap();
    child.stdin.take().unwrap().write_all(input.as_bytes()).unwrap();
    let output = child.wait_with_output().unwrap();
    let text = |bytes| String::from_utf8_lossy(bytes).into_owned();
    Ran { status: output.status.code().unwrap_or(-1), out: text(&output.stdout), err: text(&output.stderr) }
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

    pub fn diagnostics(&self) -> Vec<Value> {
        self.json()["diagnostics"].as_array().unwrap().clone()
    }

    /// Each finding as `path:line rule`.
    pub fn findings(&self) -> Vec<String> {
        self.diagnostics()
            .iter()
            .map(|each| format!("{}:{} {}", text(&each["path"]), each["range"]["start"]["line"], text(&each["rule"])))
            .collect()
    }
}

pub fn text(value: &Value) -> &str {
    value.as_str().unwrap_or_else(|| panic!("{value} is not a string"))
}

pub struct Sandbox {
    _folder: tempfile::TempDir,
    pub path: PathBuf,
    pub schemas: Vec<PathBuf>,
}

impl Sandbox {
    /// With the small schemas of `corpus/`.
    pub fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let schemas = ["website", "talos-secret-object"]
            .map(|example| root().join("corpus").join(example).join("schemas"))
            .into();
        Self { path: folder.path().canonicalize().unwrap(), _folder: folder, schemas }
    }

    pub fn with_shared_schemas() -> Option<Self> {
        let schemas = shared()?.join("schemas");
        Some(Self { schemas: vec![schemas.clone(), schemas.join("conformance")], ..Self::new() })
    }

    pub fn with_program(body: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write("Pulumi.yaml", format!("{HEAD}{body}"));
        sandbox
    }

    /// A copy of an example, which finds its schemas by the sandbox's flags.
    pub fn with_example(name: &str) -> Self {
        let sandbox = Self::new();
        sandbox.copy(&root().join("corpus").join(name), "");
        std::fs::remove_file(sandbox.path.join(".pulint.yml")).unwrap();
        sandbox
    }

    pub fn write(&self, name: &str, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path.join(name);
        std::fs::create_dir_all(path.parent().unwrap()).unwrap();
        std::fs::write(path, content).unwrap();
        self
    }

    pub fn read(&self, name: &str) -> String {
        std::fs::read_to_string(self.path.join(name)).unwrap()
    }

    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) {
        assert!(self.read(name).contains(old), "no {old:?} in {name}");
        self.write(name, self.read(name).replace(old, new));
    }

    pub fn copy(&self, from: &Path, to: &str) {
        for file in files_below(from) {
            self.write(
                Path::new(to).join(file.strip_prefix(from).unwrap()).to_str().unwrap(),
                std::fs::read(&file).unwrap(),
            );
        }
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = isolated(PULINT);
        command.current_dir(&self.path).args(arguments.split(' '));
        if !matches!(arguments, "schema clean") && !arguments.starts_with("explain") {
            command.args(self.schemas.iter().map(|folder| format!("--schemas={}", folder.display())));
        }
        command
    }

    pub fn run(&self, arguments: &str) -> Ran {
        run(&mut self.command(arguments))
    }

    pub fn findings(&self) -> Vec<String> {
        self.run("check --format json").findings()
    }

    pub fn git(&self, arguments: &str) -> String {
        let identity = ["-c", "user.name=test", "-c", "user.email=test@example.com", "-c", "commit.gpgsign=false"];
        run(Command::new("git").current_dir(&self.path).args(identity).args(arguments.split(' '))).exits(0).out
    }

    pub fn commit(&self) {
        for step in ["init -q", "add -A", "commit -qm step"] {
            self.git(step);
        }
    }
}

pub fn files_below(folder: &Path) -> Vec<PathBuf> {
    let entries =
        ignore::WalkBuilder::new(folder).standard_filters(false).sort_by_file_name(Ord::cmp).build().flatten();
    entries.filter(|entry| entry.path().is_file()).map(ignore::DirEntry::into_path).collect()
}

#[track_caller]
pub fn assert_valid(schema: &Path, instance: &Value) {
    // The official SARIF schema has a stray bracket in its pattern for languages, which is no valid regex.
    let schema: Value =
        serde_json::from_str(&std::fs::read_to_string(schema).unwrap().replace("{2}]?$", "{2}$")).unwrap();
    let errors: Vec<_> =
        jsonschema::validator_for(&schema).unwrap().iter_errors(instance).map(|error| error.to_string()).collect();
    assert_eq!(errors, [""; 0]);
}

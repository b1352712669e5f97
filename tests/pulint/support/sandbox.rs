//! A scratch folder to run pulint in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::Command;

use tempfile::TempDir;

use super::{HEAD, PULINT, Ran, files_below, isolated, read, root, run};

pub struct Sandbox {
    pub path: PathBuf,
    /// The folders that each command is given with `--schemas`.
    pub schemas: Vec<PathBuf>,
    _folder: TempDir,
}

impl Sandbox {
    /// With the schemas of the examples in `corpus/`.
    pub fn new() -> Self {
        Self::with_schemas(&[root().join("corpus/website/schemas"), root().join("corpus/talos-secret-object/schemas")])
    }

    pub fn with_schemas(schemas: &[PathBuf]) -> Self {
        let folder = tempfile::tempdir().unwrap();
        Self { path: real_path(folder.path()), schemas: schemas.to_vec(), _folder: folder }
    }

    pub fn with_program(body: &str) -> Self {
        let sandbox = Self::new();
        sandbox.write_program("Pulumi.yaml", body);
        sandbox
    }

    /// A copy of an example, which finds its schemas by the sandbox's flags.
    pub fn with_example(name: &str) -> Self {
        let sandbox = Self::new();
        sandbox.copy(&root().join("corpus").join(name), "");
        sandbox.remove(".pulint.yml");
        sandbox
    }

    /// Gives each later command one of the sandbox's own folders for schemas.
    pub fn use_schemas_in(&mut self, folder: &str) {
        self.schemas.push(self.path.join(folder));
    }

    pub fn write(&self, name: impl AsRef<Path>, content: impl AsRef<[u8]>) -> &Self {
        let path = self.path.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, content).unwrap();
        self
    }

    /// Writes `body` below a project's name and runtime.
    pub fn write_program(&self, name: &str, body: &str) -> &Self {
        self.write(name, format!("{HEAD}{body}"))
    }

    #[track_caller]
    pub fn read(&self, name: &str) -> String {
        read(self.path.join(name))
    }

    #[track_caller]
    pub fn replace(&self, name: &str, old: &str, new: &str) {
        let content = self.read(name);
        assert!(content.contains(old), "no {old:?} in {name}");
        self.write(name, content.replace(old, new));
    }

    pub fn remove(&self, name: &str) {
        fs::remove_file(self.path.join(name)).unwrap();
    }

    pub fn copy(&self, from: &Path, to: &str) {
        for file in files_below(from) {
            self.write(Path::new(to).join(file.strip_prefix(from).unwrap()), fs::read(&file).unwrap());
        }
    }

    /// `arguments` are split at spaces.
    pub fn command(&self, arguments: &str) -> Command {
        let mut command = isolated(PULINT);
        command.current_dir(&self.path).args(arguments.split(' '));

        let takes_schemas = arguments != "schema clean" && !arguments.starts_with("explain");
        if takes_schemas {
            for folder in &self.schemas {
                command.arg("--schemas").arg(folder);
            }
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
        let mut command = Command::new("git");
        for setting in ["user.name=test", "user.email=test@example.com", "commit.gpgsign=false", "core.autocrlf=false"]
        {
            command.args(["-c", setting]);
        }
        run(command.current_dir(&self.path).args(arguments.split(' '))).exits(0).out
    }

    pub fn commit(&self) {
        for step in ["init -q", "add -A", "commit -qm step"] {
            self.git(step);
        }
    }
}

/// The path as a process started there sees it: past macOS's links, and without Windows's `\\?\`.
fn real_path(path: &Path) -> PathBuf {
    let canonical = path.canonicalize().unwrap();
    canonical.to_str().unwrap().trim_start_matches(r"\\?\").into()
}

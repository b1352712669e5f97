//! Asks git about one repository. None of these commands runs a filter, a hook or a file system monitor.

use std::collections::{BTreeMap, BTreeSet};
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, ChildStdout, Command, Output, Stdio};
use std::sync::{Mutex, OnceLock};

use tracing::debug;

use crate::base::{limits, locked};
use crate::files::{parent, too_large};

pub struct Repository {
    pub root: PathBuf,
    objects: Dialogue,
    attributes: Dialogue,
    autocrlf: OnceLock<String>,
    index: OnceLock<BTreeMap<PathBuf, Indexed>>,
    ignored: OnceLock<BTreeSet<PathBuf>>,
}

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("git cannot be run: {0}")]
    CannotRun(io::Error),
    #[error("{0} is in no git repository, so there is no revision to compare it with")]
    NoRepository(PathBuf),
    #[error("the git repository at {root} has no revision `{name}`; a shallow clone may need `git fetch`")]
    UnknownRevision { name: String, root: PathBuf },
    #[error("git refuses to read {root}: {message}")]
    Refused { root: PathBuf, message: String },
}

pub struct TreeEntry {
    pub mode: Mode,
    pub object: String,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Mode {
    File,
    Link,
    Folder,
    Submodule,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Indexed {
    CheckedOut,
    /// By a sparse checkout.
    LeftOut,
}

/// What git does to a file's line endings.
#[derive(Clone, Copy, PartialEq)]
pub enum Endings {
    Kept,
    /// It stores them as LF.
    Normalized,
    /// It stores them as LF, and checks them out as CRLF.
    Crlf,
}

impl Repository {
    pub fn at(root: &Path) -> Self {
        Self {
            root: root.to_owned(),
            objects: Dialogue::new(&["cat-file", "--batch"]),
            attributes: Dialogue::new(&["check-attr", "--stdin", "-z", "text", "eol"]),
            autocrlf: OnceLock::new(),
            index: OnceLock::new(),
            ignored: OnceLock::new(),
        }
    }

    /// The object that holds the files of the revision called `name`. `A...B` is the commit where those two parted.
    pub fn resolve(&self, name: &str) -> Result<String, GitError> {
        let Some((left, right)) = name.split_once("...") else { return self.object(name, "tree") };
        let commit = |side: &str| self.object(if side.is_empty() { "HEAD" } else { side }, "commit");
        self.look_up(name, &["merge-base", &commit(left)?, &commit(right)?])
    }

    /// All that such an object holds.
    pub fn tree(&self, object: &str) -> Result<Vec<(PathBuf, TreeEntry)>, GitError> {
        let records = self.text_of(&self.run(&["ls-tree", "-r", "-t", "-z", "--full-tree", object])?)?;

        let mut entries = Vec::new();
        for record in records.split('\0') {
            if let Some((facts, path)) = record.split_once('\t')
                && let Some(entry) = TreeEntry::parse(facts)
            {
                entries.push((self.root.join(path), entry));
            }
        }
        Ok(entries)
    }

    fn object(&self, name: &str, kind: &str) -> Result<String, GitError> {
        self.look_up(name, &["rev-parse", "--verify", "--quiet", "--end-of-options", &format!("{name}^{{{kind}}}")])
    }

    /// The object that a command finds for `name`.
    fn look_up(&self, name: &str, arguments: &[&str]) -> Result<String, GitError> {
        let found = self.run(arguments)?;
        if found.status.code() == Some(1) {
            return Err(GitError::UnknownRevision { name: name.to_owned(), root: self.root.clone() });
        }
        Ok(self.text_of(&found)?.trim().to_owned())
    }

    pub fn blob(&self, object: &str) -> io::Result<Vec<u8>> {
        debug!(object, "reading a blob from git");
        self.objects.ask(&self.root, &format!("{object}\n"), |answer| {
            let mut header = String::new();
            answer.read_line(&mut header)?;
            let size = header.trim_end().split_once(" blob ").and_then(|(_, size)| size.parse::<u64>().ok());
            let size = size.ok_or_else(|| io::Error::other("git does not have its content"))?;

            // A line break follows the content.
            let mut content = answer.take(size + 1);
            if size > limits::FILE_BYTES as u64 {
                io::copy(&mut content, &mut io::sink())?;
                return Err(too_large());
            }
            let mut bytes = vec![0; size as usize + 1];
            content.read_exact(&mut bytes)?;
            bytes.pop();
            Ok(bytes)
        })
    }

    /// By today's attributes and settings.
    pub fn endings(&self, path: &Path) -> io::Result<Endings> {
        let question = format!("{}\0", crate::files::relative(path, &self.root));
        let (text, eol) =
            self.attributes.ask(&self.root, &question, |answer| Ok((attribute(answer)?, attribute(answer)?)))?;
        let autocrlf = self.autocrlf.get_or_init(|| self.answer(&["config", "--type=bool-or-str", "core.autocrlf"]));

        Ok(match (text.as_str(), eol.as_str(), autocrlf.trim()) {
            ("unset", ..) | ("unspecified", "unspecified", "" | "false") => Endings::Kept,
            (_, "crlf", _) | (_, "unspecified", "true") => Endings::Crlf,
            _ => Endings::Normalized,
        })
    }

    /// `None` if git does not track the file today.
    pub fn indexed(&self, path: &Path) -> Option<Indexed> {
        let index = self.index.get_or_init(|| {
            let mut index = BTreeMap::new();
            for (tag, path) in self.answer(&["ls-files", "-t", "-z"]).split('\0').filter_map(|it| it.split_once(' ')) {
                index.insert(self.root.join(path), if tag == "S" { Indexed::LeftOut } else { Indexed::CheckedOut });
            }
            index
        });
        index.get(path).copied()
    }

    /// Whether git passes over something on disk, by any ignore file: the user's own and `.git/info/exclude` too.
    pub fn ignores(&self, path: &Path) -> bool {
        let ignored = self.ignored.get_or_init(|| {
            let listed = self.answer(&["ls-files", "-z", "--others", "--ignored", "--exclude-standard", "--directory"]);
            listed.split_terminator('\0').map(|path| self.root.join(path)).collect()
        });
        path.ancestors().any(|above| ignored.contains(above))
    }

    /// Empty if git has none.
    fn answer(&self, arguments: &[&str]) -> String {
        self.run(arguments).and_then(|output| self.text_of(&output)).unwrap_or_default()
    }

    fn run(&self, arguments: &[&str]) -> Result<Output, GitError> {
        git(&self.root, arguments).output().map_err(GitError::CannotRun)
    }

    fn text_of(&self, output: &Output) -> Result<String, GitError> {
        debug!(status = %output.status, bytes = output.stdout.len(), "git ended");
        if output.status.success() {
            return Ok(String::from_utf8_lossy(&output.stdout).into_owned());
        }
        let complaint = String::from_utf8_lossy(&output.stderr);
        let lines: Vec<&str> = complaint.lines().map(str::trim).filter(|line| !line.is_empty()).collect();
        let message = if lines.is_empty() { output.status.to_string() } else { lines.join(" ") };
        Err(GitError::Refused { root: self.root.clone(), message })
    }
}

impl TreeEntry {
    /// Reads what `git ls-tree` prints before a path.
    fn parse(facts: &str) -> Option<Self> {
        let facts: Vec<_> = facts.split(' ').collect();
        let [mode, kind, object] = facts[..] else { return None };
        let mode = match (mode, kind) {
            ("120000", _) => Mode::Link,
            (_, "blob") => Mode::File,
            (_, "commit") => Mode::Submodule,
            _ => Mode::Folder,
        };
        Some(Self { mode, object: object.to_owned() })
    }
}

/// The value in one record of `git check-attr -z`, which follows the path and the attribute's name.
fn attribute(answer: &mut Answer) -> io::Result<String> {
    let mut field = Vec::new();
    for _ in 0..3 {
        field.clear();
        answer.read_until(0, &mut field)?;
    }
    field.pop().ok_or(io::ErrorKind::UnexpectedEof)?;
    Ok(String::from_utf8_lossy(&field).into_owned())
}

/// A command that answers one question after another. It starts with the first.
struct Dialogue {
    arguments: &'static [&'static str],
    running: Mutex<Option<(Child, Answer)>>,
}

type Answer = BufReader<ChildStdout>;

impl Dialogue {
    fn new(arguments: &'static [&'static str]) -> Self {
        Self { arguments, running: Mutex::default() }
    }

    fn ask<T>(&self, root: &Path, question: &str, read: impl FnOnce(&mut Answer) -> io::Result<T>) -> io::Result<T> {
        let mut running = locked(&self.running);
        let (child, answer) = match &mut *running {
            Some(started) => started,
            None => running.insert(self.start(root)?),
        };
        child.stdin.as_mut().ok_or(io::ErrorKind::BrokenPipe)?.write_all(question.as_bytes())?;
        read(answer)
    }

    fn start(&self, root: &Path) -> io::Result<(Child, Answer)> {
        let mut command = git(root, self.arguments);
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null()).spawn()?;
        let output = child.stdout.take().ok_or(io::ErrorKind::BrokenPipe)?;
        Ok((child, BufReader::new(output)))
    }
}

impl Drop for Dialogue {
    fn drop(&mut self) {
        if let Some((mut child, answer)) = locked(&self.running).take() {
            drop(answer);
            // Waiting closes its input, which ends it.
            let _ = child.wait();
        }
    }
}

fn git(root: &Path, arguments: &[&str]) -> Command {
    debug!(?root, ?arguments, "running git");
    let mut command = Command::new("git");
    command.arg("-C").arg(root).args(["-c", "core.fsmonitor="]).args(arguments);
    command.env("GIT_NO_LAZY_FETCH", "1").env("GIT_FLUSH", "1").env("GIT_CEILING_DIRECTORIES", parent(root));
    // A hook is given these for its own repository, which a submodule is not.
    for name in ["GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE"] {
        command.env_remove(name);
    }
    command
}

//! A git revision's files, read from the object store. The working tree is never touched.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use tracing::debug;

use super::{Disk, FileKind, Files, Listing, file_name, listing, normalize, parent, too_large};
use crate::base::{limits, locked};

/// A longer chain of links is taken for a loop.
const MOST_LINKS: usize = 16;
const LINK_MODE: &str = "120000";

pub struct Revision {
    root: PathBuf,
    entries: BTreeMap<PathBuf, TreeEntry>,
    /// `git cat-file --batch`
    reader: Mutex<Child>,
}

#[derive(Debug, thiserror::Error)]
pub enum GitError {
    #[error("git cannot be run: {0}")]
    CannotRun(io::Error),
    #[error(
        "`{name}` is neither a file nor a revision of a git repository at {root}; a shallow clone may need `git fetch`"
    )]
    UnknownRevision { name: String, root: PathBuf },
}

struct TreeEntry {
    kind: FileKind,
    is_link: bool,
    object: String,
    size: usize,
}

impl Revision {
    /// The revision called `name` in the repository whose top is `root`.
    pub fn load(root: &Path, name: &str) -> Result<Self, GitError> {
        let entries = list_tree(root, name)?;

        let mut command = git(root, &["cat-file", "--batch"]);
        let reader = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().map_err(GitError::CannotRun)?;
        Ok(Self { root: root.to_owned(), entries, reader: Mutex::new(reader) })
    }

    fn blob(&self, entry: &TreeEntry) -> io::Result<Vec<u8>> {
        debug!(object = entry.object, bytes = entry.size, "reading a blob from git");
        if entry.size > limits::FILE_BYTES {
            return Err(too_large());
        }

        let reader = &mut *locked(&self.reader);
        let (Some(input), Some(output)) = (&mut reader.stdin, &mut reader.stdout) else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        writeln!(input, "{}", entry.object)?;

        let mut output = BufReader::new(output);
        let mut header = String::new();
        output.read_line(&mut header)?;
        if !header.contains(" blob ") {
            debug!(answer = header.trim_end(), "git did not give the blob");
            return Err(io::Error::other("git does not have its content"));
        }

        // A line break follows the content.
        let mut bytes = vec![0; entry.size + 1];
        output.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(bytes)
    }

    /// What git does not track is taken to be as it is now.
    fn is_untracked(&self, path: &Path) -> bool {
        if self.entries.contains_key(path) {
            return false;
        }
        !path.starts_with(&self.root) || path == self.root.join(".git") || Disk.is_git_ignored(&self.root, path)
    }

    fn is_tracked_link(&self, path: &Path) -> bool {
        self.entries.get(path).is_some_and(|entry| entry.is_link)
    }

    /// `path`, with the tracked link that it starts with replaced by the link's target.
    fn follow_tracked_link(&self, link: &Path, path: &Path) -> Option<PathBuf> {
        let bytes = self.blob(self.entries.get(link)?).ok()?;
        let target = String::from_utf8(bytes).ok()?;
        let rest = path.strip_prefix(link).ok()?;
        Some(normalize(&parent(link).join(target).join(rest)))
    }

    /// An untracked link must be followed too, or it could lead out of the repository unseen.
    fn follow_untracked_links(&self, path: PathBuf) -> PathBuf {
        if !self.is_untracked(&path) {
            return path;
        }
        let Some(real) = Disk.real_path(&path) else { return path };
        let Some(real_root) = Disk.real_path(&self.root) else { return path };

        // Entries are listed under the root as it was given, which may itself lie behind a link.
        match real.strip_prefix(real_root) {
            Ok(inside) => self.root.join(inside),
            Err(_) => real,
        }
    }
}

impl Files for Revision {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        let path = self.real_path(path).ok_or(io::ErrorKind::NotFound)?;
        match self.entries.get(&path) {
            Some(entry) if entry.kind == FileKind::File => Ok(self.blob(entry)?.into()),
            None if self.is_untracked(&path) => Disk.read(&path),
            _ => Err(io::ErrorKind::NotFound.into()),
        }
    }

    fn list(&self, folder: &Path) -> Listing {
        let folder = self.real_path(folder).unwrap_or_default();
        let mut entries = Vec::new();

        let below = self.entries.range(folder.clone()..).take_while(|(path, _)| path.starts_with(&folder));
        for (path, entry) in below {
            if path.parent() == Some(&folder) {
                entries.push((file_name(path).to_owned(), entry.kind));
            }
        }

        for (name, kind) in Disk.list(&folder).iter() {
            if self.is_untracked(&folder.join(name)) {
                entries.push((name.clone(), *kind));
            }
        }
        listing(entries)
    }

    fn is_present(&self, path: &Path) -> bool {
        self.kind(path).is_some() || self.is_tracked_link(path)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        let path = self.real_path(path)?;
        match self.entries.get(&path) {
            Some(entry) => Some(entry.kind),
            None if path == self.root || self.is_untracked(&path) => Disk.kind(&path),
            None => None,
        }
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let Some(link) = path.ancestors().find(|above| self.is_tracked_link(above)) else {
                return Some(self.follow_untracked_links(path));
            };
            path = self.follow_tracked_link(link, &path)?;
        }
        None
    }
}

impl Drop for Revision {
    fn drop(&mut self) {
        // Waiting closes its input, which ends it.
        let _ = locked(&self.reader).wait();
    }
}

fn list_tree(root: &Path, name: &str) -> Result<BTreeMap<PathBuf, TreeEntry>, GitError> {
    let mut command = git(root, &["ls-tree", "-r", "-t", "-l", "-z", "--full-tree", "--end-of-options", name]);
    let output = command.output().map_err(GitError::CannotRun)?;
    debug!(status = %output.status, bytes = output.stdout.len(), "git ls-tree ended");
    if !output.status.success() {
        return Err(GitError::UnknownRevision { name: name.to_owned(), root: root.to_owned() });
    }

    let mut entries = BTreeMap::new();
    for record in String::from_utf8_lossy(&output.stdout).split('\0') {
        if let Some((facts, path)) = record.split_once('\t')
            && let Some(entry) = TreeEntry::parse(facts)
        {
            entries.insert(root.join(path), entry);
        }
    }
    Ok(entries)
}

impl TreeEntry {
    /// Reads what `git ls-tree -l` prints before a path.
    fn parse(facts: &str) -> Option<Self> {
        let facts: Vec<_> = facts.split_whitespace().collect();
        let [mode, kind, object, size] = facts[..] else { return None };
        Some(Self {
            kind: if kind == "blob" { FileKind::File } else { FileKind::Folder },
            is_link: mode == LINK_MODE,
            object: object.to_owned(),
            // A folder's size is `-`.
            size: size.parse().unwrap_or(0),
        })
    }
}

fn git(root: &Path, arguments: &[&str]) -> Command {
    debug!(?root, ?arguments, "running git");
    let mut command = Command::new("git");
    command.arg("-C").arg(root).args(arguments).env("GIT_NO_LAZY_FETCH", "1").stderr(Stdio::null());
    command
}

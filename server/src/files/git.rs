//! A git revision's files, read from the object store. The working tree is never touched.

use std::collections::BTreeMap;
use std::io::{self, BufRead, BufReader, Read, Write};
use std::path::{Path, PathBuf};
use std::process::{Child, Command, Stdio};
use std::sync::{Arc, Mutex};

use crate::base::{limits, locked};
use crate::files::{self, Disk, FileKind, Files, Listing};

const MOST_LINKS: usize = 16;

pub struct Revision {
    root: PathBuf,
    entries: BTreeMap<PathBuf, TreeEntry>,
    /// `git cat-file --batch`
    reader: Mutex<Child>,
}

struct TreeEntry {
    kind: FileKind,
    is_link: bool,
    object: String,
    size: usize,
}

fn git(root: &Path) -> Command {
    let mut command = Command::new("git");
    command.arg("-C").arg(root).env("GIT_NO_LAZY_FETCH", "1").stderr(Stdio::null());
    command
}

impl Revision {
    pub fn open(root: &Path, name: &str) -> Result<Self, String> {
        let cannot_run = |error| format!("--against: git cannot be run: {error}");
        let listed = git(root)
            .args(["ls-tree", "-r", "-t", "-l", "-z", "--full-tree", "--end-of-options", name])
            .output()
            .map_err(cannot_run)?;
        if !listed.status.success() {
            return Err(format!(
                "--against: `{name}` is neither a file nor a revision of a git repository at {}; a shallow clone may need `git fetch`",
                root.display()
            ));
        }
        let entry = |line: &str| {
            let (facts, path) = line.split_once('\t')?;
            let [mode, kind, object, size] = facts.split_whitespace().collect::<Vec<_>>()[..] else { return None };
            let kind = if kind == "blob" { FileKind::File } else { FileKind::Folder };
            Some((
                root.join(path),
                TreeEntry {
                    kind,
                    is_link: mode == "120000",
                    object: object.to_owned(),
                    size: size.parse().unwrap_or(0),
                },
            ))
        };
        let entries = String::from_utf8_lossy(&listed.stdout).split('\0').filter_map(entry).collect();
        let reader = git(root)
            .args(["cat-file", "--batch"])
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .map_err(cannot_run)?;
        Ok(Self { root: root.to_owned(), entries, reader: Mutex::new(reader) })
    }

    fn blob(&self, entry: &TreeEntry) -> io::Result<Vec<u8>> {
        if entry.size > limits::FILE_BYTES {
            return Err(files::too_large());
        }
        let reader = &mut *locked(&self.reader);
        let (Some(input), Some(output)) = (&mut reader.stdin, &mut reader.stdout) else {
            return Err(io::ErrorKind::BrokenPipe.into());
        };
        writeln!(input, "{}", entry.object)?;
        let (mut output, mut header) = (BufReader::new(output), String::new());
        output.read_line(&mut header)?;
        if !header.contains(" blob ") {
            return Err(io::Error::other("git does not have its content"));
        }
        let mut bytes = vec![0; entry.size + 1];
        output.read_exact(&mut bytes)?;
        bytes.pop();
        Ok(bytes)
    }

    /// What git does not track is taken to be as it is now.
    fn is_untracked(&self, path: &Path) -> bool {
        !self.entries.contains_key(path)
            && (!path.starts_with(&self.root)
                || path == self.root.join(".git")
                || Disk.is_git_ignored(&self.root, path))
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
        let real = self.real_path(folder).unwrap_or_default();
        let below = self.entries.range(real.clone()..).take_while(|(path, _)| path.starts_with(&real));
        let mut names: Vec<_> = below
            .filter(|(path, _)| path.parent() == Some(&real))
            .map(|(path, entry)| (files::file_name(path).to_owned(), entry.kind))
            .collect();
        names.extend(Disk.list(&real).iter().filter(|(name, _)| self.is_untracked(&real.join(name))).cloned());
        names.sort_by(|left, right| left.0.cmp(&right.0));
        names.into()
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        let path = self.real_path(path)?;
        let untracked = || (path == self.root || self.is_untracked(&path)).then(|| Disk.kind(&path)).flatten();
        self.entries.get(&path).map(|entry| entry.kind).or_else(untracked)
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let link = path
                .ancestors()
                .find_map(|above| Some((above, self.entries.get(above).filter(|entry| entry.is_link)?)));
            let Some((link, entry)) = link else {
                // An untracked link must be followed too, or it could lead out of the repository unseen.
                let on_disk = self
                    .is_untracked(&path)
                    .then(|| Some((Disk.real_path(&path)?, Disk.real_path(&self.root)?)))
                    .flatten();
                return Some(on_disk.map_or(path, |(real, root)| {
                    real.strip_prefix(root).map_or(real.clone(), |inside| self.root.join(inside))
                }));
            };
            let target = String::from_utf8(self.blob(entry).ok()?).ok()?;
            path = files::normalize(&files::parent(link).join(target).join(path.strip_prefix(link).ok()?));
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

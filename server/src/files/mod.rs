//! The one way in to users' files, so that unsaved text or a git revision can stand in for the disk.

pub mod git;
pub mod versioned;

use std::io::{self, Read, Write};
use std::path::{Component, Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;

use crate::base::limits;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileKind {
    File,
    Folder,
}

/// The names in a folder, sorted. A link counts as a file, so that no walk can loop.
pub type Listing = Arc<[(String, FileKind)]>;

pub trait Files: Sync {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>>;
    fn list(&self, folder: &Path) -> Listing;
    /// What is at `path`, following links.
    fn kind(&self, path: &Path) -> Option<FileKind>;
    /// `path` with its links followed.
    fn real_path(&self, path: &Path) -> Option<PathBuf>;

    fn is_file(&self, path: &Path) -> bool {
        self.kind(path) == Some(FileKind::File)
    }

    /// The top of the git repository that holds `folder`.
    fn repository_root(&self, folder: &Path) -> Option<PathBuf> {
        folder.ancestors().find(|folder| self.kind(&folder.join(".git")).is_some()).map(Path::to_owned)
    }

    /// Whether a `.gitignore` between `root` and `path` names it.
    fn is_git_ignored(&self, root: &Path, path: &Path) -> bool {
        for folder in path.ancestors().skip(1).take_while(|folder| folder.starts_with(root)) {
            let Ok(bytes) = self.read(&folder.join(".gitignore")) else { continue };
            let mut builder = ignore::gitignore::GitignoreBuilder::new(folder);
            for line in String::from_utf8_lossy(&bytes).lines() {
                // Git skips a bad pattern too.
                let _ = builder.add_line(None, line);
            }
            let Ok(patterns) = builder.build() else { continue };
            let verdict = patterns.matched_path_or_any_parents(path, true);
            if !verdict.is_none() {
                return verdict.is_ignore();
            }
        }
        false
    }
}

pub struct Disk;

impl Files for Disk {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        // Opening a pipe or a device could wait for ever.
        if !std::fs::metadata(path)?.is_file() {
            return Err(io::Error::other("it is not a regular file"));
        }
        read_limited(std::fs::File::open(path)?)
    }

    fn list(&self, folder: &Path) -> Listing {
        let entries = std::fs::read_dir(folder).into_iter().flatten().flatten();
        let mut names: Vec<_> = entries
            .filter_map(|entry| {
                let kind = if entry.file_type().ok()?.is_dir() { FileKind::Folder } else { FileKind::File };
                Some((entry.file_name().into_string().ok()?, kind))
            })
            .collect();
        names.sort_by(|left, right| left.0.cmp(&right.0));
        names.into()
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        std::fs::metadata(path).ok().map(|found| if found.is_dir() { FileKind::Folder } else { FileKind::File })
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        path.canonicalize().ok()
    }
}

pub fn read_limited(reader: impl Read) -> io::Result<Arc<[u8]>> {
    let mut bytes = Vec::new();
    reader.take(limits::FILE_BYTES as u64 + 1).read_to_end(&mut bytes)?;
    if bytes.len() > limits::FILE_BYTES { Err(too_large()) } else { Ok(bytes.into()) }
}

pub fn too_large() -> io::Error {
    let limit = limits::describe(limits::FILE_BYTES);
    io::Error::new(io::ErrorKind::FileTooLarge, format!("it is larger than the limit of {limit}"))
}

/// Text that is not on disk, laid over what is.
pub struct Overlay<'a> {
    pub base: &'a dyn Files,
    pub texts: HashMap<PathBuf, Arc<[u8]>>,
}

impl Files for Overlay<'_> {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        match self.texts.get(path) {
            Some(text) if text.len() > limits::FILE_BYTES => Err(too_large()),
            Some(text) => Ok(text.clone()),
            None => self.base.read(path),
        }
    }

    fn list(&self, folder: &Path) -> Listing {
        let mut names = self.base.list(folder).to_vec();
        let unsaved = self.texts.keys().filter(|path| path.parent() == Some(folder));
        names.extend(unsaved.map(|path| (file_name(path).to_owned(), FileKind::File)));
        names.sort_by(|left, right| left.0.cmp(&right.0));
        names.dedup_by(|left, right| left.0 == right.0);
        names.into()
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        if self.texts.contains_key(path) { Some(FileKind::File) } else { self.base.kind(path) }
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        self.base.real_path(path)
    }
}

/// Replaces a file in one step, so that no reader and no crash sees half of it. Links and modes are kept.
pub fn write_atomically(path: &Path, bytes: &[u8]) -> io::Result<()> {
    let target = path.canonicalize().unwrap_or_else(|_| path.to_owned());
    let existing = std::fs::metadata(&target).ok();
    if existing.as_ref().is_some_and(|existing| !existing.is_file()) {
        return Err(io::Error::other("it is not a regular file"));
    }
    let mut builder = tempfile::Builder::new();
    // A new file gets what the umask allows, as it would from any other program.
    #[cfg(unix)]
    builder.permissions(std::os::unix::fs::PermissionsExt::from_mode(0o666));
    let mut temporary = builder.prefix(TEMPORARY_PREFIX).tempfile_in(parent(&target))?;
    if let Some(existing) = existing {
        temporary.as_file().set_permissions(existing.permissions())?;
    }
    temporary.as_file_mut().write_all(bytes)?;
    temporary.persist(&target).map(drop).map_err(|failure| failure.error)
}

pub const TEMPORARY_PREFIX: &str = ".pulint-tmp-";

/// Resolves `.` and `..` without asking the disk.
pub fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::CurDir => {}
            Component::ParentDir => drop(normal.pop()),
            other => normal.push(other),
        }
    }
    normal
}

/// `path` as seen from `base`, with forward slashes. Both are absolute and normal.
pub fn relative(path: &Path, base: &Path) -> String {
    let shared = path.components().zip(base.components()).take_while(|(left, right)| left == right).count();
    if shared == 0 {
        return path.display().to_string();
    }
    let up = base.components().skip(shared).map(|_| "..".into());
    let down = path.components().skip(shared).map(|part| part.as_os_str().to_string_lossy());
    let parts: Vec<_> = up.chain(down).collect();
    if parts.is_empty() { ".".to_owned() } else { parts.join("/") }
}

pub fn file_name(path: &Path) -> &str {
    path.file_name().and_then(|name| name.to_str()).unwrap_or_default()
}

pub fn parent(path: &Path) -> &Path {
    path.parent().unwrap_or(path)
}

//! A git revision's files, with those of its submodules. The working tree is never touched.

mod checkout;
mod repository;
mod top;
mod watch;

use std::collections::BTreeSet;
use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::HashMap;
pub use repository::GitError;
use repository::{Indexed, Mode, Repository, TreeEntry};
pub use top::root_of;
use top::{Top, Way};
pub use watch::Watched;

use super::paths::rebased;
use super::{Disk, FileKind, Files, Listing, file_name, gitignore, listing, normalize, parent};

/// A longer chain of links is taken for a loop.
const MOST_LINKS: usize = 16;

pub struct Revision {
    top: Top,
    /// What its name stood for when it was loaded.
    object: String,
    /// The outermost first.
    repositories: Vec<Repository>,
    entries: HashMap<PathBuf, TreeEntry>,
    names: HashMap<PathBuf, Vec<(String, FileKind)>>,
    /// The submodules whose recorded commit cannot be read, and why.
    unread: HashMap<PathBuf, String>,
    /// Where folders are today, by where they were.
    moves: HashMap<PathBuf, PathBuf>,
}

impl Revision {
    /// The revision called `name` in the repository whose top is `root`.
    pub fn load(root: &Path, name: &str) -> Result<Self, GitError> {
        let mut revision = Self {
            top: Top::new(root),
            object: String::new(),
            repositories: Vec::new(),
            entries: HashMap::default(),
            names: HashMap::default(),
            unread: HashMap::default(),
            moves: HashMap::default(),
        };
        revision.object = revision.add_repository(root, name)?;
        Ok(revision)
    }

    /// Whether `name` stands for it, as `HEAD` does until the next commit.
    pub fn is_called(&self, name: &str) -> bool {
        self.repositories[0].resolve(name).is_ok_and(|object| object == self.object)
    }

    /// Gives the object that `name` stands for.
    fn add_repository(&mut self, root: &Path, name: &str) -> Result<String, GitError> {
        let repository = Repository::at(root);
        let object = repository.resolve(name)?;
        let tree = repository.tree(&object)?;
        self.repositories.push(repository);

        for (path, entry) in tree {
            // One that is not checked out is empty on both sides.
            if entry.mode == Mode::Submodule
                && !path.is_symlink()
                && Disk.is_present(&path.join(".git"))
                && let Err(cause) = self.add_repository(&path, &entry.object)
            {
                self.unread.insert(path.clone(), cause.to_string());
            }
            self.names.entry(parent(&path).to_owned()).or_default().push((file_name(&path).to_owned(), entry.kind()));
            self.entries.insert(path, entry);
        }
        Ok(object)
    }

    pub fn root(&self) -> &Path {
        &self.top.path
    }

    /// Whether it speaks for the repository at `root`: its own, or a submodule's.
    pub fn covers(&self, root: &Path) -> bool {
        let Way::Inside(root) = self.top.way(root) else { return false };
        root == self.top.path || self.entries.get(&root).is_some_and(|entry| entry.mode == Mode::Submodule)
    }

    /// Why the submodule that holds `path` cannot be read, if there is such a one.
    pub fn obstacle(&self, path: &Path) -> Option<&str> {
        path.ancestors().find_map(|above| self.unread.get(above)).map(String::as_str)
    }

    /// The folders that hold a file of one of these names.
    pub fn folders_with(&self, names: &[&str]) -> BTreeSet<&Path> {
        self.entries.keys().filter(|path| names.contains(&file_name(path))).map(|path| parent(path)).collect()
    }

    /// What git does not track has moved with its folder, and is sought there.
    pub fn note_move(&mut self, from: &Path, to: &Path) {
        self.moves.insert(from.to_owned(), to.to_owned());
    }

    /// Whether a sparse checkout is why the file is not on disk.
    pub fn is_left_out(&self, path: &Path) -> bool {
        self.repository_of(path).indexed(path) == Some(Indexed::LeftOut)
    }

    /// Where a path of today really is, spelt as the revision's entries are.
    pub fn place_of(&self, path: &Path) -> PathBuf {
        self.top.place_of(path)
    }

    fn repository_of(&self, path: &Path) -> &Repository {
        let innermost = self.repositories.iter().rfind(|repository| path.starts_with(&repository.root));
        innermost.unwrap_or(&self.repositories[0])
    }

    fn today(&self, path: &Path) -> PathBuf {
        rebased(path, |above| self.moves.get(above).cloned()).unwrap_or_else(|| path.to_owned())
    }

    /// What git does not track is taken to be as it is now. This gives its place on disk.
    fn untracked(&self, path: &Path) -> Option<PathBuf> {
        if self.entries.contains_key(path) {
            return None;
        }
        if !path.starts_with(&self.top.path) {
            return Some(path.to_owned());
        }

        let today = self.today(path);
        if !Disk.is_present(&today) {
            return None;
        }
        let repository = self.repository_of(&today);
        let is_ignored = || {
            (Disk.is_git_ignored(&repository.root, &today) || repository.ignores(&today))
                && repository.indexed(&today).is_none()
        };
        (today == repository.root.join(".git") || is_ignored()).then_some(today)
    }

    fn is_taken_from_today(&self, path: &Path) -> bool {
        path.starts_with(self.root()) && self.untracked(path).is_some()
    }

    fn is_tracked_link(&self, path: &Path) -> bool {
        self.entries.get(path).is_some_and(|entry| entry.mode == Mode::Link)
    }

    /// `path`, with the tracked link that it starts with replaced by the link's target.
    fn follow_tracked_link(&self, link: &Path, path: &Path) -> Option<PathBuf> {
        let bytes = self.repository_of(link).blob(&self.entries.get(link)?.object).ok()?;
        let target = String::from_utf8(bytes).ok()?;
        let rest = path.strip_prefix(link).ok()?;
        Some(normalize(&parent(link).join(target).join(rest)))
    }

    fn refuse_unread(&self, path: &Path) -> io::Result<()> {
        self.obstacle(path).map_or(Ok(()), |cause| Err(io::Error::other(cause)))
    }
}

impl Files for Revision {
    fn read(&self, path: &Path) -> io::Result<Arc<[u8]>> {
        let path = self.real_path(path).ok_or(io::ErrorKind::NotFound)?;
        self.refuse_unread(&path)?;
        match self.entries.get(&path) {
            Some(entry) if entry.mode == Mode::File => {
                checkout::content(self.repository_of(&path), &entry.object, &self.today(&path))
            }
            _ => Disk.read(&self.untracked(&path).ok_or(io::ErrorKind::NotFound)?),
        }
    }

    fn list(&self, folder: &Path) -> Listing {
        self.try_list(folder).unwrap_or_default()
    }

    fn try_list(&self, folder: &Path) -> io::Result<Listing> {
        let folder = self.real_path(folder).ok_or(io::ErrorKind::NotFound)?;
        self.refuse_unread(&folder)?;
        if let Some(today) = self.untracked(&folder) {
            return Disk.try_list(&today);
        }

        let mut entries = self.names.get(&folder).cloned().unwrap_or_default();
        for (name, kind) in Disk.list(&self.today(&folder)).iter() {
            if self.untracked(&folder.join(name)).is_some() {
                entries.push((name.clone(), *kind));
            }
        }
        Ok(listing(entries))
    }

    fn is_present(&self, path: &Path) -> bool {
        self.kind(path).is_some() || self.is_tracked_link(path)
    }

    fn is_git_ignored(&self, root: &Path, path: &Path) -> bool {
        gitignore::is_ignored(self, root, path) || self.is_taken_from_today(path)
    }

    fn kind(&self, path: &Path) -> Option<FileKind> {
        let path = self.real_path(path)?;
        match self.entries.get(&path) {
            Some(entry) => Some(entry.kind()),
            None if path == self.top.path => Some(FileKind::Folder),
            None => Disk.kind(&self.untracked(&path)?),
        }
    }

    fn real_path(&self, path: &Path) -> Option<PathBuf> {
        let mut path = path.to_owned();
        for _ in 0..MOST_LINKS {
            let inside = match self.top.way(&path) {
                Way::Inside(inside) => inside,
                Way::Outside(real) => return Some(real),
            };
            // Nothing is listed below a link.
            let nearest = inside.ancestors().find_map(|above| self.entries.get_key_value(above));
            match nearest {
                Some((link, entry)) if entry.mode == Mode::Link => path = self.follow_tracked_link(link, &inside)?,
                // An untracked link must be followed too, or it could lead out of the repository unseen.
                _ => return Some(self.untracked(&inside).map_or(inside, |today| self.place_of(&today))),
            }
        }
        None
    }
}

impl TreeEntry {
    fn kind(&self) -> FileKind {
        match self.mode {
            Mode::File | Mode::Link => FileKind::File,
            Mode::Folder | Mode::Submodule => FileKind::Folder,
        }
    }
}

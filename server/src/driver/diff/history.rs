//! Which project of a revision became which of today's: by folder, and by name if it has moved.

use std::collections::{BTreeMap, BTreeSet};
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::base::{FileId, Text};
use crate::files::git::{self, GitError, Revision};
use crate::files::{self, Confined, Disk, Files};
use crate::program::locate::{self, PROJECT_FILES};
use crate::syntax::source::Source;
use crate::workspace::neighbours::Memory;
use crate::workspace::{self, Neighbours, Workspace};

/// One repository at the revision. Its folders are spelt as [`Revision::place_of`] gives them.
pub struct History {
    pub name: String,
    pub revision: Revision,
    /// Where projects are today, by where they were.
    pub moves: BTreeMap<PathBuf, PathBuf>,
    /// The folders of the projects that are nowhere today.
    pub removed: Vec<PathBuf>,
    /// The project files that git tracks against an ignore file, so that no search finds them.
    pub ignored: Vec<PathBuf>,
    memory: Arc<Memory>,
}

/// The repositories of a run, each read once.
pub struct Histories {
    name: String,
    by_root: BTreeMap<PathBuf, Result<Arc<History>, Arc<GitError>>>,
}

impl Histories {
    pub fn at(name: &str) -> Self {
        Self { name: name.to_owned(), by_root: BTreeMap::new() }
    }

    /// Readies them for another comparison, with the disk as it was. Only what git has told is kept, if it still holds.
    pub fn refresh(&mut self) {
        self.by_root.retain(|_, loaded| {
            let Some(history) = loaded.as_mut().ok().and_then(Arc::get_mut) else { return false };
            history.memory = Arc::default();
            history.revision.is_called(&history.name)
        });
    }

    /// A submodule goes by the commit that its superproject records, if that has been asked for before.
    pub fn around(&mut self, path: &Path) -> Result<Arc<History>, Arc<GitError>> {
        let root = git::root_of(path)?;
        if let Some(outer) = self.by_root.values().flatten().find(|history| history.revision.covers(&root)) {
            return Ok(outer.clone());
        }
        let load = |root: &PathBuf| Ok(Arc::new(History::load(root, &self.name)?));
        self.by_root.entry(root).or_insert_with_key(load).clone()
    }
}

impl History {
    fn load(root: &Path, name: &str) -> Result<Self, GitError> {
        let mut revision = Revision::load(root, name)?;
        let departed = departed(&revision);
        let moves = if departed.is_empty() { BTreeMap::new() } else { moves(&departed, &revision) };

        let taken: BTreeSet<&PathBuf> = moves.values().collect();
        let has_no_heir = |folder: &PathBuf| taken.contains(folder) || locate::project_file_in(folder, &Disk).is_none();
        let removed =
            departed.into_keys().filter(|folder| !moves.contains_key(folder) && has_no_heir(folder)).collect();

        for (from, to) in &moves {
            revision.note_move(from, to);
        }
        let todays = project_folders(&revision).filter_map(|folder| locate::project_file_in(folder, &Disk));
        let ignored = todays.filter(|manifest| Disk.is_git_ignored(root, manifest)).collect();
        Ok(Self { name: name.to_owned(), revision, moves, removed, ignored, memory: Arc::default() })
    }

    pub fn neighbours<'a>(&'a self, workspace: &'a Workspace) -> Neighbours<'a> {
        Neighbours::remembering(workspace, &self.revision, self.memory.clone())
    }

    /// The project file that the project in `folder` had at the revision.
    pub fn origin(&self, folder: &Path) -> Option<PathBuf> {
        let place = self.revision.place_of(folder);
        let then = match self.moves.iter().find(|(_, to)| **to == place) {
            Some((from, _)) => from,
            None if self.moves.contains_key(&place) => return None,
            // A relative path is followed from the folder as it is named, on both sides.
            None if self.revision.real_path(folder).as_ref() == Some(&place) => folder,
            None => &place,
        };
        locate::project_file_in(then, &self.revision)
    }

    /// Whether any file in a project's folder has, but for those of the projects below it.
    pub fn has_changed_files(&self, folder: &Path, old_manifest: Option<&Path>) -> bool {
        let is_other_project = |below: &Path| {
            locate::project_file_in(below, &Disk).or(locate::project_file_in(below, &self.revision)).is_some()
        };
        old_manifest.map(files::parent) != Some(folder) || !self.revision.is_unchanged(folder, &is_other_project)
    }

    /// A project's name: today's, if it has one.
    pub fn project_name(&self, folder: &Path, old_manifest: Option<&Path>, is_gone: bool) -> String {
        let now = if is_gone { None } else { name_in(folder, &Disk) };
        let name = now.or_else(|| name_in(files::parent(old_manifest?), &self.revision));
        name.as_deref().unwrap_or(files::file_name(folder)).to_owned()
    }
}

fn project_folders(revision: &Revision) -> impl Iterator<Item = &Path> {
    let is_dependency = |folder: &Path| folder.iter().any(|part| part == "node_modules");
    revision.folders_with(&PROJECT_FILES).into_iter().filter(move |folder| !is_dependency(folder))
}

/// The names of the projects whose folders hold none of that name today.
fn departed(revision: &Revision) -> BTreeMap<PathBuf, Option<Text>> {
    let mut departed = BTreeMap::new();
    for folder in project_folders(revision) {
        let Some(manifest) = locate::project_file_in(folder, revision) else { continue };
        if revision.is_unchanged(&manifest, &|_| false) {
            continue;
        }

        let name = name_in(folder, revision);
        let stays = match locate::project_file_in(folder, &Disk) {
            // A syntax error may hide the name.
            Some(_) => name_in(folder, &Disk).is_none_or(|now| name.as_ref() == Some(&now)),
            None => revision.is_left_out(&manifest),
        };
        if !stays {
            departed.insert(folder.to_owned(), name);
        }
    }
    departed
}

fn moves(departed: &BTreeMap<PathBuf, Option<Text>>, revision: &Revision) -> BTreeMap<PathBuf, PathBuf> {
    let mut arrivals = BTreeMap::<Text, BTreeSet<PathBuf>>::new();
    for manifest in workspace::manifests_below(revision.root(), &mut Vec::new()) {
        let folder = files::parent(&manifest);
        if (departed.contains_key(folder) || locate::project_file_in(folder, revision).is_none())
            && let Some(name) = name_in(folder, &Disk)
        {
            arrivals.entry(name).or_default().insert(folder.to_owned());
        }
    }

    let mut moves = BTreeMap::new();
    for (from, name) in departed {
        let Some(namesakes) = name.as_ref().and_then(|name| arrivals.get_mut(name)) else { continue };
        let shared_ending = |to: &&PathBuf| from.iter().rev().zip(to.iter().rev()).take_while(|(a, b)| a == b).count();
        // Of equally likely ones the first is taken, so that projects which move together keep their order.
        let Some(to) = namesakes.iter().rev().max_by_key(shared_ending).cloned() else { continue };
        namesakes.remove(&to);
        moves.insert(from.clone(), to);
    }
    moves
}

/// The name of the project in `folder`, whatever its runtime.
fn name_in(folder: &Path, files: &dyn Files) -> Option<Text> {
    let manifest = locate::project_file_in(folder, files)?;
    let read = Confined::around(folder, files).read(&manifest);
    Source::new(&manifest, read, FileId::default(), None).root()?.get_string("name").cloned()
}

//! Which stack's values are shown for each project.

use std::fs;
use std::path::{Path, PathBuf};

use foldhash::HashMap;
use sha2::{Digest, Sha256};

use crate::files::{self, Disk, Files};
use crate::program::{Project, Stack, locate};
use crate::store::Cache;

/// Beside the schemas, so that dropping those keeps it.
const FOLDER: &str = "chosen-stacks";

/// Its maps are by manifest.
pub struct ChosenStacks {
    /// Holds a file for each project, with the name of its stack.
    folder: Option<PathBuf>,
    chosen: HashMap<PathBuf, Option<String>>,
    /// The open stack file that was last opened or edited, since the user last chose.
    followed: HashMap<PathBuf, PathBuf>,
}

/// What has a say in the stack that a request is answered for.
pub struct StackWishes {
    followed_file: Option<PathBuf>,
    chosen: Option<String>,
}

impl StackWishes {
    /// With no wish that can be met, it is `dev`, else the first. Opening a model does not change what is shown.
    pub fn stack_among(&self, places: &[usize], project: &Project) -> Option<usize> {
        let find = |is_it: &dyn Fn(&Stack) -> bool| places.iter().copied().find(|&place| is_it(&project.stacks[place]));
        let is_followed = |stack: &Stack| self.followed_file.as_ref() == Some(&project.sources.get(stack.file).path);
        find(&|stack| is_followed(stack) && !stack.is_model())
            .or_else(|| find(&|stack| self.chosen.as_deref() == Some(&*stack.name)))
            .or_else(|| find(&|stack| *stack.name == *"dev"))
            .or_else(|| find(&|stack| !stack.is_model()))
            .or(places.first().copied())
    }
}

impl ChosenStacks {
    pub fn new(cache: &Cache) -> Self {
        let folder = cache.folder().map(|schemas| schemas.with_file_name(FOLDER));
        Self { folder, chosen: HashMap::default(), followed: HashMap::default() }
    }

    pub fn wishes(&mut self, manifest: &Path) -> StackWishes {
        if !self.chosen.contains_key(manifest) {
            self.chosen.insert(manifest.to_owned(), self.remembered(manifest));
        }
        StackWishes { followed_file: self.followed.get(manifest).cloned(), chosen: self.chosen[manifest].clone() }
    }

    /// Takes the user's choice, and keeps it for later runs.
    pub fn insert(&mut self, manifest: PathBuf, stack: String) {
        if let Some(path) = self.path_for(&manifest)
            && let Err(error) =
                fs::create_dir_all(files::parent(&path)).and_then(|()| files::write_atomically(&path, stack.as_bytes()))
        {
            tracing::warn!(%error, "cannot remember the chosen stack");
        }
        self.followed.remove(&manifest);
        self.chosen.insert(manifest, Some(stack));
    }

    /// Notes that the user has turned to a file of these projects, and says whether their stack may have changed.
    pub fn follow(&mut self, path: &Path, manifests: &[PathBuf]) -> bool {
        if locate::stack_name(files::file_name(path)).is_none() {
            return false;
        }

        let mut has_changed = false;
        for manifest in manifests {
            has_changed |= self.followed.insert(manifest.clone(), path.to_owned()).as_deref() != Some(path);
        }
        has_changed
    }

    /// As [`Self::follow`], for a file that is closed.
    pub fn leave(&mut self, path: &Path) -> bool {
        self.followed.extract_if(|_, followed| followed == path).count() > 0
    }

    fn remembered(&self, manifest: &Path) -> Option<String> {
        let bytes = Disk.read(&self.path_for(manifest)?).ok()?;
        String::from_utf8(bytes.to_vec()).ok()
    }

    fn path_for(&self, manifest: &Path) -> Option<PathBuf> {
        let digest = Sha256::digest(manifest.as_os_str().as_encoded_bytes());
        Some(self.folder.as_ref()?.join(hex::encode(digest)))
    }
}

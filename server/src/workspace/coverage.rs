//! What a run checked in full. Only there does the lack of a finding show that its fault is mended.

use std::io::ErrorKind;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use crate::diagnostics::Policy;
use crate::files;

#[derive(Default)]
pub struct Coverage {
    /// The folders whose every project is in the run.
    searched: HashSet<PathBuf>,
    /// Each file, with the policy of each project that checked it.
    checked: HashMap<PathBuf, Vec<Arc<Policy>>>,
    /// The files that some project read, but could not check in full.
    unchecked: HashSet<PathBuf>,
    /// The folders of components, where projects outside the run may have findings too.
    shared_folders: HashSet<PathBuf>,
}

impl Coverage {
    pub fn below(searched: Vec<PathBuf>) -> Self {
        Self { searched: searched.into_iter().collect(), ..Self::default() }
    }

    /// Whether the run met all that `rule` finds in `file`, for the projects below `top`.
    pub fn includes(&self, file: &Path, rule: &str, top: &Path) -> bool {
        let is_shared_beyond_run = self.shared_folders.contains(files::parent(file)) && !self.was_searched(top);
        if self.unchecked.contains(file) || is_shared_beyond_run {
            return false;
        }
        match self.checked.get(file) {
            Some(policies) => policies.iter().any(|policy| policy.looks_for(rule)),
            None => self.was_searched(file) && is_gone(file),
        }
    }

    pub fn add_checked(&mut self, file: &Path, policy: &Arc<Policy>) {
        self.checked.entry(file.to_owned()).or_default().push(policy.clone());
    }

    pub fn add_unchecked(&mut self, file: &Path) {
        self.unchecked.insert(file.to_owned());
    }

    pub fn add_shared_folder(&mut self, folder: &Path) {
        self.shared_folders.insert(folder.to_owned());
    }

    pub fn absorb(&mut self, other: Self) {
        for (file, policies) in other.checked {
            self.checked.entry(file).or_default().extend(policies);
        }
        self.unchecked.extend(other.unchecked);
        self.shared_folders.extend(other.shared_folders);
    }

    fn was_searched(&self, path: &Path) -> bool {
        path.ancestors().any(|folder| self.searched.contains(folder))
    }
}

/// A file in a folder that cannot be read is not gone.
fn is_gone(file: &Path) -> bool {
    file.symlink_metadata().is_err_and(|error| error.kind() == ErrorKind::NotFound)
}

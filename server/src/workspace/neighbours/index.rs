//! The projects of one repository, by name.

use std::collections::BTreeMap;
use std::path::{Path, PathBuf};
use std::sync::OnceLock;

use crate::base::{FileId, NameIndex, Text};
use crate::files::{self, Confined, Files};
use crate::program::locate;
use crate::syntax::source::{Source, decode_text};

#[derive(Default)]
pub struct Index {
    /// The project files, in whatever language, each with its project's name.
    pub projects: BTreeMap<PathBuf, Option<Text>>,
    pub plugins: Vec<PathBuf>,
    by_name: BTreeMap<Text, Vec<PathBuf>>,
    near_names: OnceLock<NameIndex<Text>>,
}

impl Index {
    pub fn below(top: &Path, files: &dyn Files) -> Self {
        let files = &Confined::around(top, files);
        let mut index = Self::default();
        for folder in files::folders_holding(top, files, locate::is_manifest) {
            if let Some(manifest) = locate::project_file_in(&folder, files) {
                let name = project_name(&manifest, files);
                if let Some(name) = &name {
                    index.by_name.entry(name.clone()).or_default().push(manifest.clone());
                }
                index.projects.insert(manifest, name);
            }
            index.plugins.extend(Some(folder.join(locate::PLUGIN_FILE)).filter(|plugin| files.is_file(plugin)));
        }
        tracing::debug!(?top, projects = index.projects.len(), "indexed a repository");
        index
    }

    /// The files of the projects with this name.
    pub fn named(&self, name: &str) -> &[PathBuf] {
        self.by_name.get(name).map_or(&[], Vec::as_slice)
    }

    pub fn names(&self) -> impl Iterator<Item = &Text> {
        self.by_name.keys()
    }

    /// The names that are worth comparing with `written`.
    pub fn names_like(&self, written: &str) -> Vec<&Text> {
        self.near_names.get_or_init(|| self.names().cloned().collect()).candidates(written)
    }

    /// Whether it still holds, now that the file at `path` is as in `files`.
    pub fn outlasts(&self, path: &Path, files: &dyn Files) -> bool {
        self.projects.get(path).is_none_or(|name| *name == project_name(path, files))
    }
}

/// The line that gives the name is tried alone first, since most of a project file is its program.
fn project_name(manifest: &Path, files: &dyn Files) -> Option<Text> {
    let bytes = files.read(manifest).ok()?;
    let name_in = |bytes: &[u8]| {
        let source = Source::new(manifest, Ok(bytes.into()), FileId::default(), None);
        source.root()?.get_string("name").filter(|name| !name.is_empty()).cloned()
    };
    let text = decode_text(&bytes);
    let line = text.lines().find(|line| line.starts_with("name:"));
    line.and_then(|line| name_in(line.as_bytes())).or_else(|| name_in(&bytes))
}

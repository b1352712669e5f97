//! The files that a program names.

use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::evaluator::Evaluator;
use super::{Derivation, Fact, MissingFile, Secrecy, Value};
use crate::base::{Span, names};
use crate::files;

#[derive(Clone, Copy, PartialEq)]
pub enum PathUse {
    File,
    /// A Helm chart, which the provider may also find by other means.
    Chart,
}

impl Evaluator<'_> {
    /// A file's bytes, if it lies below the repository's root, links followed, and outside `.git`.
    pub fn read_file(&mut self, path: &Value, span: Span) -> Option<Arc<[u8]>> {
        let files = self.inputs.files;
        let real = files.real_path(&self.find_file(path, PathUse::File)?)?;
        let inside = real.strip_prefix(files.real_path(&self.inputs.project.root)?).ok()?;
        if inside.components().any(|part| part.as_os_str() == ".git") {
            return None;
        }

        let bytes = files.read(&real).ok()?;
        if self.spend(bytes.len(), span) { Some(bytes) } else { None }
    }

    /// Where a path leads, if something is there. Otherwise it is noted, unless each machine may have its own.
    pub fn find_file(&mut self, written: &Value, used_as: PathUse) -> Option<PathBuf> {
        let text: &str = written.string()?;
        let (files, root) = (self.inputs.files, &self.inputs.project.root);
        let path = files::normalize(&self.working_folder()?.join(text));
        if files.kind(&path).is_some() {
            return Some(path);
        }

        let is_written_out =
            matches!(written.derivation, Derivation::Literal | Derivation::Composed { has_config: false })
                && written.secrecy == Secrecy::Public;
        let is_elsewhere = Path::new(text).is_absolute() && !path.starts_with(root);
        if !is_written_out || is_elsewhere || files.is_git_ignored(root, &path) {
            return None;
        }

        let folder = files::parent(&path);
        let listing = files.list(folder);
        let near = names::nearest(files::file_name(&path), listing.iter().map(|(name, _)| name.as_str()));
        self.facts.push(Fact::MissingFile(MissingFile {
            written: written.clone(),
            has_folder: files.kind(folder).is_some(),
            near: near.map(str::to_owned),
            used_as,
            path,
        }));
        None
    }
}

//! The files that a program names.

use std::io;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::evaluator::Evaluator;
use super::{Derivation, Fact, Failure, MissingFile, Secrecy, UnreadFile, Value};
use crate::base::Span;
use crate::files::{self, Confined, FileKind};

const HOME_PREFIXES: [&str; 2] = ["~/", "$HOME/"];

#[derive(Clone, Copy, PartialEq)]
pub enum PathUse {
    File,
    /// A Helm chart, which the provider may also find by other means.
    Chart,
}

impl Evaluator<'_> {
    /// A file's bytes, if it belongs with the project and can be read. Otherwise it is noted.
    pub fn read_file(&mut self, reader: &str, written: &Value, span: Span) -> Option<Arc<[u8]>> {
        let path = self.find_file(written, PathUse::File)?;
        if self.inputs.files.kind(&path) == Some(FileKind::Folder) {
            let is_empty = written.string()?.is_empty();
            self.refuse(reader, written, if is_empty { "the path is empty" } else { "this is a folder, not a file" });
            return None;
        }

        let project_folder = files::parent(&self.inputs.project.manifest);
        let confined = Confined::around(project_folder, self.inputs.files).with_named_folder(self.working_folder()?);

        match confined.read_below_top(&path) {
            Ok(bytes) if self.spend(bytes.len(), span) => Some(bytes),
            Ok(_) => None,
            Err(cause) => {
                self.facts.push(Fact::UnreadFile(UnreadFile { written: written.clone(), path, cause }));
                None
            }
        }
    }

    /// Notes why the built-in or function `taker` fails on a path or URL, unless that is only a guess.
    pub fn refuse(&mut self, taker: &str, written: &Value, why: &'static str) {
        if !written.is_guessed() {
            self.fail_on(written, written.span, Failure::Function(taker.into(), why));
        }
    }

    /// Where a path leads, if something is there. Otherwise it is noted, unless each machine may have its own.
    pub fn find_file(&mut self, written: &Value, used_as: PathUse) -> Option<PathBuf> {
        let text: &str = written.string()?;
        let (files, root) = (self.inputs.files, &self.inputs.project.root);
        let path = files::normalize(&self.working_folder()?.join(text));
        if files.kind(&path).is_some() {
            return Some(path);
        }

        if HOME_PREFIXES.iter().any(|home| text.starts_with(home)) && !written.is_guessed() {
            self.facts.push(Fact::HomePath(written.clone()));
            return None;
        }

        let is_written_out =
            matches!(written.derivation, Derivation::Literal | Derivation::Composed { has_config: false })
                && written.secrecy == Secrecy::Public;
        let is_elsewhere = Path::new(text).is_absolute() && !path.starts_with(root);
        if !is_written_out || is_elsewhere || files.is_git_ignored(root, &path) {
            return None;
        }

        let folder = files::parent(&path);
        if !self.listings.contains_key(folder) {
            let listing = match files.try_list(folder) {
                // The file may well be there.
                Err(cause) if cause.kind() == io::ErrorKind::PermissionDenied => {
                    self.facts.push(Fact::UnreadFile(UnreadFile { written: written.clone(), path, cause }));
                    return None;
                }
                listing => listing.unwrap_or_default(),
            };
            self.listings.insert(folder.to_owned(), listing.iter().map(|(name, _)| name.clone()).collect());
        }
        let near = self.listings[folder].nearest(files::file_name(&path));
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

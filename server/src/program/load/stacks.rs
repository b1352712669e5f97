//! Loads a project's stack files.

use std::io;
use std::path::Path;

use super::{Loader, OpenFile};
use crate::files;
use crate::program::{SkipReason, Stack, locate};
use crate::syntax::{self, Node};

impl Loader<'_> {
    pub(super) fn load_stacks(&mut self, manifest: &OpenFile, settings: &Node) {
        let project_folder = files::parent(&manifest.source.path);
        let folder = locate::stack_folder(Some(settings), project_folder);

        let listing = self.list(manifest.key_or_start("stackConfigDir"), &folder).unwrap_or_default();
        for (file_name, _) in listing.iter() {
            self.load_if_stack(&folder.join(file_name), &folder, manifest);
        }

        if self.files.real_path(&folder) != self.files.real_path(project_folder) {
            for (file_name, _) in self.files.list(project_folder).iter() {
                self.load_if_stack(&project_folder.join(file_name), &folder, manifest);
            }
        }
    }

    /// A file that is named like a stack's, but is not where Pulumi looks for that stack, draws a note.
    fn load_if_stack(&mut self, path: &Path, stack_folder: &Path, manifest: &OpenFile) {
        let Some(name) = locate::stack_name(files::file_name(path)) else { return };
        let extension = manifest.source.path.extension().unwrap_or_default();
        let sought = stack_folder.join(files::file_name(path)).with_extension(extension);
        if path != sought {
            self.skip(manifest.start(), path, SkipReason::Superseded(sought));
            return;
        }

        // To Pulumi, a stack whose file is missing has no config.
        let is_missing = self.files.is_broken_link(path);
        let file = if is_missing { self.open_skipped(path, io::ErrorKind::NotFound.into()) } else { self.open(path) };
        let mut stack = Stack::read(name, file.id, &file.source, &self.project.name, &mut self.project.problems);
        stack.is_partial |= file.is_skipped;

        let expanded: usize = stack.entries.iter().map(|entry| syntax::count_nodes(&entry.value)).sum();
        self.volume.parts += expanded.saturating_sub(file.source.document.parts);
        self.project.stacks.push(stack);
    }
}

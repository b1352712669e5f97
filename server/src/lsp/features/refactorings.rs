//! Refactorings, as code actions.

use tower_lsp::lsp_types::{self as lsp, CodeActionKind};

use super::FileContext;
use super::code_actions::is_wanted;
use crate::ide::refactor::{self, Refactoring};
use crate::lsp::convert;

/// Editors ask at every move of the cursor, and an extraction is proven by checking the project again.
const MOST_BYTES_UNASKED: usize = 64 * 1024;

impl FileContext<'_> {
    pub(super) fn refactorings(&self, range: lsp::Range, only: Option<&[CodeActionKind]>) -> Vec<lsp::CodeAction> {
        let at = self.span(range);
        let mut actions = Vec::new();
        if is_wanted(&CodeActionKind::REFACTOR_REWRITE, only)
            && let Some(moved) = refactor::move_to_secret(&self.view, at)
        {
            actions.extend(self.refactoring(moved, CodeActionKind::REFACTOR_REWRITE));
        }

        let bytes = self.view.project().sources.bytes();
        let is_worth_it = only.is_some() || !at.is_empty() || bytes <= MOST_BYTES_UNASKED;
        if is_worth_it && is_wanted(&CodeActionKind::REFACTOR_EXTRACT, only) {
            for extraction in refactor::extractions(&self.view, at) {
                actions.extend(self.refactoring(extraction, CodeActionKind::REFACTOR_EXTRACT));
            }
        }
        actions
    }

    /// `None` if the editor's text of a file may differ from ours.
    fn refactoring(&self, Refactoring { title, edits }: Refactoring, kind: CodeActionKind) -> Option<lsp::CodeAction> {
        for (source, edit) in &edits {
            if self.world.is_out_of_step(&source.path) || edit.text.contains(char::REPLACEMENT_CHARACTER) {
                return None;
            }
        }
        let edit = convert::workspace_edit(self.world, edits.iter().map(|(source, edit)| (&**source, edit.clone())));
        Some(lsp::CodeAction { title, kind: Some(kind), edit: Some(edit), ..Default::default() })
    }
}

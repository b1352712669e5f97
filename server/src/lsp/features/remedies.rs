//! The quick fixes for what only an editor has: a stack file's missing keys, and another try at a schema.

use tower_lsp::lsp_types::{self as lsp, CodeActionKind};

use super::FileContext;
use crate::diagnostics::{Diagnostic, Remedy};
use crate::ide::stack_keys;
use crate::lsp::{commands, convert};

pub const FETCH_TITLE: &str = "Fetch the missing schemas";

impl FileContext<'_> {
    pub(super) fn remedies(&self, range: lsp::Range) -> Vec<lsp::CodeAction> {
        self.fetch_schemas(range).into_iter().chain(self.add_keys()).collect()
    }

    fn fetch_schemas(&self, selection: lsp::Range) -> Option<lsp::CodeAction> {
        if self.world.workspace.store.is_offline() {
            return None;
        }

        let lines = selection.start.line..=selection.end.line;
        let diagnostic = self.view.checked.verdict.diagnostics.iter().find(|Diagnostic { finding, .. }| {
            matches!(finding.remedy, Some(Remedy::FetchSchema { .. }))
                && finding.span.file == self.file
                && lines.contains(&self.range(finding.span).start.line)
        })?;

        let command = lsp::Command::new(FETCH_TITLE.into(), commands::FETCH_SCHEMAS.into(), None);
        Some(lsp::CodeAction { command: Some(command), ..self.remedy(FETCH_TITLE, std::slice::from_ref(diagnostic)) })
    }

    /// Offered anywhere in the file, since what is missing has no place.
    fn add_keys(&self) -> Option<lsp::CodeAction> {
        let lacking = stack_keys::lacking(self.view.checked, self.file);
        let fix = stack_keys::add(&self.view, self.file, &lacking)?;
        Some(lsp::CodeAction { edit: Some(self.workspace_edit(&fix.edits)), ..self.remedy(&fix.title, &lacking) })
    }

    fn remedy(&self, title: &str, diagnostics: &[Diagnostic]) -> lsp::CodeAction {
        lsp::CodeAction {
            title: title.into(),
            kind: Some(CodeActionKind::QUICKFIX),
            diagnostics: Some(diagnostics.iter().map(|each| convert::diagnostic(self.world, each)).collect()),
            ..Default::default()
        }
    }
}

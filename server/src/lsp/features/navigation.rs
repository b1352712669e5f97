//! Following a name: definitions, references, highlights, links and rename.

use tower_lsp::lsp_types as lsp;

use super::FileContext;
use crate::ide::links::links;
use crate::ide::navigate::definitions;
use crate::ide::rename::{self, RenameError};
use crate::ide::symbol::{Occurrence, Role, Symbol};

impl FileContext<'_> {
    pub fn definitions(&self, position: lsp::Position) -> lsp::GotoDefinitionResponse {
        let spans = definitions(&self.view, self.at(position));
        lsp::GotoDefinitionResponse::Array(spans.into_iter().filter_map(|span| self.location(span)).collect())
    }

    pub fn references(&self, position: lsp::Position, wanted: lsp::ReferenceContext) -> Option<Vec<lsp::Location>> {
        let mut occurrences = self.occurrences(position)?;
        if !wanted.include_declaration {
            occurrences.retain(|each| each.role != Role::Declaration);
        }
        Some(occurrences.iter().filter_map(|each| self.location(each.span)).collect())
    }

    pub fn highlights(&self, position: lsp::Position) -> Option<Vec<lsp::DocumentHighlight>> {
        let mut highlights = Vec::new();
        for Occurrence { span, role } in self.occurrences(position)? {
            let kind = match role {
                Role::Reference => lsp::DocumentHighlightKind::READ,
                Role::Declaration | Role::StackKey => lsp::DocumentHighlightKind::WRITE,
            };
            if span.file == self.file {
                highlights.push(lsp::DocumentHighlight { range: self.range(span), kind: Some(kind) });
            }
        }
        Some(highlights)
    }

    pub fn links(&self) -> Vec<lsp::DocumentLink> {
        let mut converted = Vec::new();
        for (span, path) in links(&self.view, self.file) {
            let target = self.job.world.uri(&path);
            converted.push(lsp::DocumentLink { range: self.range(span), target, tooltip: None, data: None });
        }
        converted
    }

    pub fn prepare_rename(&self, position: lsp::Position) -> Result<lsp::PrepareRenameResponse, RenameError> {
        let symbol = rename::prepare(&self.view, self.at(position))?;
        Ok(lsp::PrepareRenameResponse::Range(self.range(symbol.span)))
    }

    pub fn rename(&self, position: lsp::Position, new_name: &str) -> Result<lsp::WorkspaceEdit, RenameError> {
        let edits = rename::rename(&self.view, self.at(position), new_name)?;
        Ok(self.workspace_edit(&edits))
    }

    fn occurrences(&self, position: lsp::Position) -> Option<Vec<Occurrence>> {
        Some(Symbol::at(&self.view, self.at(position))?.occurrences(&self.view))
    }
}

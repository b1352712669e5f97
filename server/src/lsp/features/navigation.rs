//! Following a name: definitions, references, highlights, links and rename.

use tower_lsp::lsp_types as lsp;

use super::FileContext;
use crate::ide::links::links;
use crate::ide::navigate::definitions;
use crate::ide::ports::Port;
use crate::ide::rename::{self, RenameError};
use crate::ide::stack_outputs::{self, Place, StackOutput};
use crate::ide::symbol::{Occurrence, Role, Symbol};
use crate::lsp::convert;
use crate::syntax::edit::Edit;

impl FileContext<'_> {
    pub fn definitions(&self, position: lsp::Position) -> lsp::GotoDefinitionResponse {
        if let Some(place) = stack_outputs::definition(&self.view, self.at(position)) {
            return lsp::GotoDefinitionResponse::Array(self.location_of(&place).into_iter().collect());
        }
        let spans = definitions(&self.view, self.at(position));
        lsp::GotoDefinitionResponse::Array(spans.into_iter().filter_map(|span| self.location(span)).collect())
    }

    pub fn references(&self, position: lsp::Position, wanted: lsp::ReferenceContext) -> Option<Vec<lsp::Location>> {
        if let Some(output) = self.stack_output(position) {
            let declaration = Some(&output.declaration).filter(|_| wanted.include_declaration);
            let reads = output.reads(&self.view);
            return Some(declaration.into_iter().chain(&reads).filter_map(|place| self.location_of(place)).collect());
        }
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
            let target = self.world.uri(&path);
            converted.push(lsp::DocumentLink { range: self.range(span), target, tooltip: None, data: None });
        }
        converted
    }

    pub fn prepare_rename(&self, position: lsp::Position) -> Result<lsp::PrepareRenameResponse, RenameError> {
        if let Some(output) = self.stack_output(position) {
            return Ok(lsp::PrepareRenameResponse::Range(self.range(output.span)));
        }
        if let Some(port) = Port::at(&self.view, self.at(position)) {
            return Ok(lsp::PrepareRenameResponse::Range(self.range(port.span)));
        }
        let symbol = rename::prepare(&self.view, self.at(position))?;
        Ok(lsp::PrepareRenameResponse::Range(self.range(symbol.span)))
    }

    pub fn rename(&self, position: lsp::Position, new_name: &str) -> Result<lsp::WorkspaceEdit, RenameError> {
        if let Some(output) = self.stack_output(position) {
            return self.write_at(&output.rename(&self.view, new_name)?, new_name);
        }
        if let Some(port) = Port::at(&self.view, self.at(position)) {
            return self.write_at(&port.rename(&self.view, new_name)?, new_name);
        }
        let edits = rename::rename(&self.view, self.at(position), new_name)?;
        Ok(self.workspace_edit(&edits))
    }

    fn stack_output(&self, position: lsp::Position) -> Option<StackOutput> {
        StackOutput::at(&self.view, self.at(position))
    }

    fn location_of(&self, place: &Place) -> Option<lsp::Location> {
        convert::location_in(self.world, &place.source, place.span)
    }

    fn write_at(&self, places: &[Place], text: &str) -> Result<lsp::WorkspaceEdit, RenameError> {
        if places.iter().any(|place| self.world.is_out_of_step(&place.source.path)) {
            return Err(RenameError::OutOfStep);
        }
        let edits = places.iter().map(|place| (&*place.source, Edit::new(place.span, text)));
        Ok(convert::workspace_edit(self.world, edits))
    }

    fn occurrences(&self, position: lsp::Position) -> Option<Vec<Occurrence>> {
        Some(Symbol::at(&self.view, self.at(position))?.occurrences(&self.view))
    }
}

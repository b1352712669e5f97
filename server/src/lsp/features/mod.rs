//! The answers of `ide`, in LSP's types.

mod code_actions;
mod completion;
mod hover;
mod navigation;
mod refactorings;
mod remedies;
mod semantic_tokens;
mod symbols;

pub use code_actions::FIX_ALL;
pub use completion::{CompletionDocs, completion_of_runtime};
pub use remedies::FETCH_TITLE;
pub use semantic_tokens::TOKEN_TYPES;
pub use symbols::workspace_symbols;
use tower_lsp::lsp_types as lsp;

use super::client_support::ClientSupport;
use super::convert;
use super::job::Job;
use super::snapshot::Snapshot;
use super::world::World;
use crate::base::{FileId, Span};
use crate::ide::View;
use crate::syntax::edit::Edit;

/// The file that a request is about, in its checked project.
pub struct FileContext<'a> {
    pub job: &'a Job,
    /// As it is now. The job's may hold older text of other projects.
    pub world: &'a World,
    pub snapshot: &'a Snapshot,
    pub view: View<'a>,
    pub file: FileId,
}

impl FileContext<'_> {
    fn support(&self) -> &ClientSupport {
        &self.world.client_support
    }

    fn at(&self, position: lsp::Position) -> Span {
        self.span(lsp::Range::new(position, position))
    }

    fn span(&self, range: lsp::Range) -> Span {
        convert::span(self.view.source(self.file), self.file, range)
    }

    fn range(&self, span: Span) -> lsp::Range {
        convert::range(self.view.source(span.file), span)
    }

    fn location(&self, span: Span) -> Option<lsp::Location> {
        convert::location(self.world, &self.view.project().sources, span)
    }

    fn workspace_edit(&self, edits: &[Edit]) -> lsp::WorkspaceEdit {
        convert::workspace_edit(self.world, edits.iter().map(|edit| (self.view.source(edit.span.file), edit.clone())))
    }
}

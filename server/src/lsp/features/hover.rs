//! Hover and inlay hints.

use tower_lsp::lsp_types as lsp;

use super::FileContext;
use crate::ide::components::component_at;
use crate::ide::hover::hover;
use crate::ide::inlay_hints::inlay_hints;

impl FileContext<'_> {
    pub fn hover(&self, position: lsp::Position) -> Option<lsp::Hover> {
        let (span, mut markdown) = hover(&self.view, self.at(position))?;
        markdown.extend(self.link_to_component(position));
        let contents = lsp::HoverContents::Markup(self.support().hover_markup.render(markdown));
        Some(lsp::Hover { contents, range: Some(self.range(span)) })
    }

    fn link_to_component(&self, position: lsp::Position) -> Option<String> {
        let lsp::Location { uri, range } = self.location(component_at(&self.view, self.at(position))?)?;
        let target = uri.as_str().replace('(', "%28").replace(')', "%29");
        Some(format!("\n\n[Source]({target}#L{})", range.start.line + 1))
    }

    pub fn inlay_hints(&self, range: lsp::Range) -> Vec<lsp::InlayHint> {
        let mut hints = Vec::new();
        for (span, label) in inlay_hints(&self.view, self.span(range)) {
            hints.push(lsp::InlayHint {
                position: self.range(span).end,
                label: label.into(),
                kind: None,
                text_edits: None,
                tooltip: None,
                padding_left: Some(true),
                padding_right: None,
                data: None,
            });
        }
        hints
    }
}

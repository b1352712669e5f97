//! Semantic tokens, each placed from the one before it.

use tower_lsp::lsp_types::{self as lsp, SemanticTokenType};

use super::FileContext;
use crate::ide::semantic_tokens::semantic_tokens;

/// In the order of [`TokenKind`](crate::ide::semantic_tokens::TokenKind).
pub const TOKEN_TYPES: [SemanticTokenType; 7] = [
    SemanticTokenType::KEYWORD,
    SemanticTokenType::NAMESPACE,
    SemanticTokenType::PARAMETER,
    SemanticTokenType::VARIABLE,
    SemanticTokenType::CLASS,
    SemanticTokenType::PROPERTY,
    SemanticTokenType::NUMBER,
];

impl FileContext<'_> {
    pub fn semantic_tokens(&self) -> lsp::SemanticTokens {
        let mut data = Vec::new();
        let mut previous = lsp::Position::default();
        for (span, kind) in semantic_tokens(&self.view, self.file) {
            let lsp::Range { start, end } = self.range(span);
            if start.line != end.line || start == end {
                continue;
            }

            let legend = &self.support().token_types;
            let Some(token_type) = legend.iter().position(|known| *known == TOKEN_TYPES[kind as usize]) else {
                continue;
            };

            let from_column = if start.line == previous.line { previous.character } else { 0 };
            data.push(lsp::SemanticToken {
                delta_line: start.line - previous.line,
                delta_start: start.character - from_column,
                length: end.character - start.character,
                token_type: token_type as u32,
                token_modifiers_bitset: 0,
            });
            previous = start;
        }
        lsp::SemanticTokens { result_id: None, data }
    }
}

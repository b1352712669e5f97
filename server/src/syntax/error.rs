//! What can be wrong with YAML text.

use crate::base::limits::{FILE_PARTS, NESTING};
use crate::base::{Span, Text};

#[derive(Clone, Debug, PartialEq)]
pub struct SyntaxError {
    pub span: Span,
    pub cause: Cause,
}

#[derive(Clone, Debug, PartialEq, thiserror::Error)]
pub enum Cause {
    /// libyaml's own words.
    #[error("{0}")]
    Parser(Text),
    #[error("this `{0}` is never closed")]
    Unclosed(char),
    #[error("this line is not indented like the lines around it")]
    Indentation,
    #[error("expected `key: value` here")]
    ExpectedKey,
    #[error("expected a list item, starting with `- `")]
    ExpectedItem,
    #[error("this is not an escape sequence that Pulumi's YAML parser knows")]
    UnknownEscape,
    #[error("control character U+{:04X} is not allowed", u32::from(*.0))]
    ControlCharacter(char),
    #[error("`?` ends an unquoted value inside `[...]` or `{{...}}`")]
    QuestionMarkInFlow,
    #[error("only a comment may follow `|` or `>` on its line")]
    BlockScalarHeader,
    #[error("the first line of a block scalar cannot start with a tab")]
    TabInBlockScalar,
    #[error("Pulumi's YAML parser takes only `%YAML 1.1` and `%TAG`, before `---`")]
    Directive,
    #[error("nested more than {} levels deep", NESTING)]
    TooDeep,
    #[error("this file is past the limit of {} entries, items, comments and references", FILE_PARTS)]
    TooManyParts,
    /// Valid YAML that tree-sitter could not read.
    #[error("pulint cannot read this unusual form of YAML")]
    Unreadable,
}

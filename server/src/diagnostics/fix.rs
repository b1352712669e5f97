//! What mends a finding.

use serde_json::Value as Json;

use crate::base::Span;
use crate::syntax::edit::Edit;

#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    pub safety: Safety,
    pub edits: Vec<Edit>,
}

/// In the order of how much the user must allow.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Safety {
    /// It keeps what the author meant beyond doubt.
    Safe,
    /// It guesses at what the author meant.
    Unsafe,
}

impl Fix {
    pub fn new(title: impl Into<String>, safety: Safety, edits: Vec<Edit>) -> Self {
        Self { title: title.into(), safety, edits }
    }

    pub fn replace(span: Span, text: &str, safety: Safety) -> Self {
        Self::new(format!("Write `{text}`"), safety, vec![Edit::new(span, text)])
    }

    /// Makes a string of the scalar at `span`, whose text is `written`.
    pub fn quote(span: Span, written: &str) -> Self {
        Self::new("Put it in quotes", Safety::Safe, vec![Edit::new(span, Json::from(written).to_string())])
    }

    /// Turns the `${` at the start of `span` into text.
    pub fn escape_dollar(span: Span) -> Self {
        Self::new("Write `$${`, for plain text", Safety::Unsafe, vec![Edit::insert(span, span.start as usize, "$")])
    }

    pub fn is_safe(&self) -> bool {
        self.safety == Safety::Safe
    }
}

impl Safety {
    /// Only a change of case, `_` or `-` is beyond doubt.
    pub fn of_respelling(written: &str, right: &str) -> Self {
        if crate::base::names::same_but_for_casing(written, right) { Self::Safe } else { Self::Unsafe }
    }
}

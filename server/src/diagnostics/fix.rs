//! What mends a finding.

use serde_json::Value as Json;

use crate::base::Span;
use crate::syntax::edit::Edit;

#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    /// Whether it keeps what the author meant beyond doubt.
    pub is_safe: bool,
    pub edits: Vec<Edit>,
}

impl Fix {
    pub fn replace(span: Span, text: &str, is_safe: bool) -> Self {
        Self { title: format!("Write `{text}`"), is_safe, edits: vec![Edit::new(span, text)] }
    }

    pub fn quote(span: Span, text: &str, is_safe: bool) -> Self {
        Self { title: "Put it in quotes".into(), is_safe, edits: vec![Edit::new(span, Json::from(text).to_string())] }
    }
}

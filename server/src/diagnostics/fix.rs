//! What mends a finding.

use crate::base::{Span, names};
use crate::syntax::edit::{Claim, Edit, Effect};
use crate::syntax::scalar;
use crate::syntax::source::Source;

#[derive(Clone, Debug)]
pub struct Fix {
    pub title: String,
    pub safety: Safety,
    pub edits: Vec<Edit>,
    /// What the edits do to the tree. The fix loop applies them only if they do just that.
    pub effect: Effect,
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
        Self { title: title.into(), safety, edits, effect: Effect::Reword }
    }

    pub fn with_effect(self, effect: Effect) -> Self {
        Self { effect, ..self }
    }

    pub fn replace(span: Span, text: &str, safety: Safety) -> Self {
        Self::new(format!("Write `{text}`"), safety, vec![Edit::new(span, text)])
    }

    /// Writes `right` at `span`, unless it is too unlike `written` for anyone to be sure that it was meant.
    pub fn of_slip(span: Span, written: &str, right: &str) -> Option<Self> {
        if names::is_slip(written, right) { Some(Self::replace(span, right, Safety::Unsafe)) } else { None }
    }

    /// Makes a string of the plain text at `span`. Quotes do not undo a tag, and an anchor shares its value.
    pub fn quote(source: &Source, span: Span) -> Option<Self> {
        let written = source.text.get(span.range())?;
        let is_plain = !written.is_empty() && !written.starts_with(['"', '\'', '[', '{', '!', '&', '*', '|', '>']);
        if !is_plain || written.contains(['\n', '\r']) || ends_in_tag_or_anchor(&source.text[..span.start as usize]) {
            return None;
        }

        let edit = Edit::new(span, scalar::quote(written));
        Some(Self::new("Put it in quotes", Safety::Safe, vec![edit]).with_effect(Effect::Quote))
    }

    /// Turns the `${` at the start of `span` into text.
    pub fn escape_dollar(span: Span) -> Self {
        Self::new("Write `$${`, for plain text", Safety::Unsafe, vec![Edit::insert(span, span.start as usize, "$")])
    }

    pub fn is_safe(&self) -> bool {
        self.safety == Safety::Safe
    }

    pub fn claim(&self) -> Claim<'_> {
        Claim { edits: &self.edits, effect: &self.effect }
    }
}

fn ends_in_tag_or_anchor(text: &str) -> bool {
    let mut words = text.trim_end().rsplit([' ', '\t', '\n', '\r', '[', '{', ',']);
    words.next().is_some_and(|last| last.starts_with(['!', '&']))
}

impl Safety {
    /// Only a change of case, `_` or `-` is beyond doubt.
    pub fn of_respelling(written: &str, right: &str) -> Self {
        if names::same_but_for_casing(written, right) { Self::Safe } else { Self::Unsafe }
    }
}

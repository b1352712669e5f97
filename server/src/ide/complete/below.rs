//! Completion on the line below a key that has no value yet.
//!
//! VS Code does not indent after a colon, so these items indent the line themselves.

use super::cursor::Cursor;
use super::lists::has_content;
use super::{Completions, Indentation, complete_word};
use crate::base::Span;
use crate::ide::expect::Walker;
use crate::syntax::indent_of;

/// What may begin the key's value, if the cursor's word stands under the key, and not further in.
pub(super) fn first_children(walker: &Walker, at: Span) -> Option<Completions> {
    let source = walker.view.source(at.file);
    let line = source.line_at(at.start);
    let before = source.text.get(line.start..at.start as usize)?;
    let column = indent_of(before);

    let above = source.text[..line.start].lines().rfind(|line| !line.trim_start().starts_with('#'))?;
    let above = above.split(" #").next()?.trim_end();
    let key = above.trim_start_matches([' ', '-']);
    let key_column = above.len() - key.len();
    let is_under_key = (indent_of(above)..=key_column).contains(&column);
    if !key.ends_with(':') || !is_under_key || before[column..].contains(' ') {
        return None;
    }

    // Lines further in are the key's children already.
    let next = source.text[line.end..].lines().find(|line| has_content(line));
    if next.is_some_and(|next| indent_of(next) > key_column) {
        return None;
    }

    let deeper = key_column + source.indent_width();
    let mut children = complete_word(walker, &Cursor::after_lead(walker.view, at, &" ".repeat(deeper))?)?;
    for item in &mut children.items {
        item.indentation = Some(Indentation { span: at.at(line.start..line.start), blanks: deeper - column });
    }
    Some(children).filter(|children| !children.items.is_empty())
}

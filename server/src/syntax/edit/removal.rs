//! Taking an entry out of a mapping.

use super::{Edit, Effect};
use crate::base::Span;
use crate::syntax::source::Source;
use crate::syntax::{Node, Step};

/// Removes the lines of the entry with this key, and its section if it is alone there. `None` where more than the
/// entry would go: a neighbour on its line, a comment, or an anchor.
pub fn remove_entry(source: &Source, key: Span) -> Option<(Edit, Effect)> {
    let (mapping, entry) = match source.steps_to(key)[..] {
        [.., Step::Entry(outer, section), Step::Entry(inner, _)] if inner.entries.len() == 1 => (outer, section),
        [.., Step::Entry(mapping, entry)] => (mapping, entry),
        _ => return None,
    };

    let span = entry.span();
    let lines = source.line_at(span.start).start..source.next_line(span.end.saturating_sub(1));
    let comments = &source.document.comments;
    let next_comment = comments.get(comments.partition_point(|comment| (comment.start as usize) < lines.start));
    let holds_comment = next_comment.is_some_and(|comment| (comment.start as usize) < lines.end);
    if mapping.flow || holds_comment || has_anchor(&entry.key) || has_anchor(&entry.value) {
        return None;
    }
    Some((Edit::new(span.at(lines), ""), Effect::Remove { key: entry.key.span }))
}

fn has_anchor(node: &Node) -> bool {
    node.anchor.is_some() || node.children().any(has_anchor)
}

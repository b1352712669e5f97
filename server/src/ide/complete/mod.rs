//! Completion. Outside `${...}`, a stand-in at the cursor makes the text parse, and the tree tells what is expected.

mod cursor;
mod item;
mod keys;
mod reference;
mod snippet;
mod stacks;
mod token;
mod values;

use cursor::{Cursor, STAND_IN};
pub use item::{Item, ItemKind};
use reference::OpenReference;

use super::View;
use super::expect::Walker;
use crate::base::Span;
use crate::syntax::{Layout, Node};

#[derive(Default)]
pub struct Completions {
    /// What an item replaces.
    pub span: Span,
    /// The best first.
    pub items: Vec<Item>,
    /// The items were chosen for this text, and must be asked for again when it changes.
    pub chosen_for: Option<String>,
}

pub fn complete(view: &View, at: Span) -> Option<Completions> {
    if is_in_comment(view, at) {
        return None;
    }

    let walker = Walker::new(view, at);
    if !walker.is_in_stack_file()
        && let Some(open) = OpenReference::at(view, at)
    {
        return reference::complete(&walker, &open);
    }
    complete_word(&walker, &Cursor::new(view, at)?)
}

fn is_in_comment(view: &View, at: Span) -> bool {
    let comments = &view.source(at.file).document.comments;
    comments.iter().any(|comment| comment.start < at.start && at.start <= comment.end)
}

/// Completes the key or the value that the cursor is in.
fn complete_word(walker: &Walker, cursor: &Cursor) -> Option<Completions> {
    let steps = cursor.steps();
    let (&last, above) = steps.split_last()?;
    let completer = Completer {
        view: walker.view,
        walker,
        cursor,
        layout: if last.is_flow() { Layout::Flow } else { Layout::Block },
        holder: above.last().map_or(&cursor.root, |step| step.node()),
    };

    if last.key() == Some(STAND_IN) {
        if completer.is_key_finished() {
            return None;
        }
        return Some(completer.keys(walker.follow(&cursor.root, above), above.last().copied()));
    }

    // A stack's name may have `${...}` around the word.
    let text = last.node().string().filter(|text| text.contains(STAND_IN))?;
    if let Some(offered) = completer.in_stack_reference(&steps) {
        return Some(offered);
    }
    if &**text != STAND_IN {
        return None;
    }
    Some(completer.values(&walker.follow(&cursor.root, &steps)))
}

/// Makes the items for the key or the value at the cursor.
struct Completer<'a> {
    view: &'a View<'a>,
    walker: &'a Walker<'a>,
    cursor: &'a Cursor,
    /// The mapping or list that the cursor's key or value is in.
    holder: &'a Node,
    /// How the holder is written.
    layout: Layout,
}

impl Completer<'_> {
    fn offer(&self, items: Vec<Item>) -> Completions {
        Completions { span: self.cursor.word, items, chosen_for: None }
    }

    fn is_in_flow(&self) -> bool {
        matches!(self.layout, Layout::Flow)
    }

    fn is_absent(&self, key: &str) -> bool {
        self.holder.entry(key).is_none()
    }
}

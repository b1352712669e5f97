//! Completion. Outside `${...}`, a stand-in at the cursor makes the text parse, and the tree tells what is expected.

mod below;
mod cursor;
mod item;
mod keys;
mod lists;
mod literals;
mod ranking;
mod reference;
mod search;
mod shape;
mod snippet;
mod stacks;
mod start;
mod supplier;
mod token;
mod values;

use cursor::{Cursor, STAND_IN};
pub use item::{Indentation, Item, ItemKind};
use lists::NewLine;
use reference::OpenReference;
pub use start::complete_runtime;

use super::View;
use super::expect::Walker;
use crate::base::Span;
use crate::syntax::{Layout, Node, Step};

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

    let line = NewLine::at(&walker, at);
    if let Some(completions) = line.as_ref().and_then(NewLine::amid_list) {
        return Some(completions);
    }

    let mut in_place = Cursor::new(view, at).and_then(|cursor| complete_word(&walker, &cursor));
    if let Some(mut children) = below::first_children(&walker, at) {
        children.items.extend(in_place.into_iter().flat_map(|siblings| siblings.items));
        in_place = Some(children);
    }
    let Some(line) = line else { return in_place };
    let next_items = line.next_items();
    let mut completions =
        in_place.unwrap_or_else(|| Completions { span: line.word(), items: line.more_fields(), chosen_for: None });

    // Neovim does not narrow a list by punctuation.
    if view.project().sources.text(line.word()) == "-" {
        completions.items.retain(|item| item.label.starts_with('-'));
    }

    // Under a dash, the next item is what is most likely wanted.
    let (in_line, moved): (Vec<_>, Vec<_>) = next_items.into_iter().partition(|item| item.indentation.is_none());
    completions.items.splice(0..0, in_line);
    completions.items.extend(moved);
    Some(completions)
}

fn is_in_comment(view: &View, at: Span) -> bool {
    let comments = &view.source(at.file).document.comments;
    comments.iter().any(|comment| comment.start < at.start && at.start <= comment.end)
}

/// Completes the key or the value that the cursor is in.
fn complete_word(walker: &Walker, cursor: &Cursor) -> Option<Completions> {
    let steps = cursor.steps();
    let completer = Completer::new(walker, cursor, &steps)?;
    let expect = walker.follow(&cursor.root, completer.way);
    let last = steps.last()?;
    if last.key() == Some(STAND_IN) {
        return if completer.is_key_finished() { None } else { Some(completer.keys(&expect)) };
    }

    // A stack's name may have `${...}` around the word.
    let text = last.node().string().filter(|text| text.contains(STAND_IN))?;
    if let Some(offered) = completer.in_stack_reference(&steps) {
        return Some(offered);
    }
    match text.strip_suffix(STAND_IN)? {
        "" => Some(completer.values(&expect)),
        before => Some(completer.offer(completer.property_paths(before, &expect)?)),
    }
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
    /// The way to the value at the cursor; for a key, to its mapping.
    way: &'a [Step<'a>],
    /// Whether the cursor is at a key that has neither colon nor value yet.
    lacks_value: bool,
}

impl<'a> Completer<'a> {
    /// `steps` lead to the stand-in.
    fn new(walker: &'a Walker<'a>, cursor: &'a Cursor, steps: &'a [Step<'a>]) -> Option<Self> {
        let (&last, above) = steps.split_last()?;
        let is_key = last.key() == Some(STAND_IN);
        Some(Self {
            view: walker.view,
            walker,
            cursor,
            layout: if last.is_flow() { Layout::Flow } else { Layout::Block },
            holder: above.last().map_or(&cursor.root, |step| step.node()),
            way: if is_key { above } else { steps },
            lacks_value: is_key && !cursor.has_colon && last.node().is_null(),
        })
    }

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

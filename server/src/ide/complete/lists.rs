//! Completion on a new line below a list's item: the next item, or more fields of this one.
//!
//! Editors leave the cursor under the dash or under the fields, so these items set the line's indentation themselves.

use super::cursor::{Cursor, STAND_IN};
use super::shape::Shape;
use super::snippet::DASH;
use super::{Completer, Completions, Indentation, Item, ItemKind, complete_word};
use crate::base::Span;
use crate::ide::expect::{Expect, Walker};
use crate::syntax::{Step, indent_of};

/// The columns of an item that the cursor's line may continue or follow.
struct OpenItem {
    dash: usize,
    content: usize,
}

/// A line that holds nothing but the word at the cursor.
pub(super) struct NewLine<'a> {
    walker: &'a Walker<'a>,
    at: Span,
    start: usize,
    column: usize,
    /// The indentation of the next line that has content.
    next_indent: usize,
    is_above_item: bool,
    /// The innermost first.
    open: Vec<OpenItem>,
}

impl<'a> NewLine<'a> {
    pub fn at(walker: &'a Walker<'a>, at: Span) -> Option<Self> {
        let source = walker.view.source(at.file);
        let line = source.line_at(at.start);
        let before = source.text.get(line.start..at.start as usize)?;
        let word = before.trim_start_matches(' ');
        if word.contains([' ', ':']) || !source.text.get(at.start as usize..line.end)?.trim().is_empty() {
            return None;
        }

        let column = before.len() - word.len();
        let mut open = open_items(&source.text[..line.start]);
        open.retain(|item| item.dash <= column);
        let next = source.text[line.end..].lines().find(|line| has_content(line)).unwrap_or_default();
        let is_above_item = next.split_whitespace().next() == Some("-");
        Some(Self { walker, at, start: line.start, column, next_indent: indent_of(next), is_above_item, open })
    }

    /// What is typed on it.
    pub fn word(&self) -> Span {
        self.at.at(self.start + self.column..self.at.start as usize)
    }

    /// All that a blank line above an item can take. A key in its column would take the rest of the list for itself.
    pub fn amid_list(&self) -> Option<Completions> {
        if !self.is_above_item || self.column > self.next_indent || !self.word().is_empty() {
            return None;
        }

        let mut items = vec![self.next_item(self.next_indent)?];
        items.extend(self.more_fields());
        Some(Completions { span: self.word(), items, chosen_for: None })
    }

    /// A next item for each list that is open.
    pub fn next_items(&self) -> Vec<Item> {
        let ended = self.open.iter().filter(|item| self.next_indent <= item.dash);
        ended.filter_map(|item| self.next_item(item.dash)).collect()
    }

    fn next_item(&self, dash: usize) -> Option<Item> {
        let cursor = Cursor::after_lead(self.walker.view, self.at, &format!("{:dash$}{DASH}", ""))?;
        let steps = cursor.steps();
        let [.., list, Step::Item { flow: false, .. }, last] = steps[..] else { return None };
        if last.key() != Some(STAND_IN) {
            return None;
        }

        let expect = self.walker.follow(&cursor.root, &steps[..steps.len() - 1]);
        let item = Completer::new(self.walker, &cursor, &steps)?.list_item(list.key(), &expect);
        Some(Item { indentation: self.indentation(dash), ..item })
    }

    /// The keys that the innermost item with fields lacks.
    pub fn more_fields(&self) -> Vec<Item> {
        let unended = self.open.iter().filter(|item| self.next_indent <= item.content);
        unended.filter_map(|item| self.fields_at(item.content)).find(|items| !items.is_empty()).unwrap_or_default()
    }

    fn fields_at(&self, column: usize) -> Option<Vec<Item>> {
        let cursor = Cursor::after_lead(self.walker.view, self.at, &" ".repeat(column))?;
        let mut items = complete_word(self.walker, &cursor)?.items;
        for item in &mut items {
            item.indentation = self.indentation(column);
        }
        Some(items)
    }

    /// What moves the cursor's word to a column. It stays clear of the word, as the protocol demands.
    fn indentation(&self, column: usize) -> Option<Indentation> {
        let span = self.at.at(self.start..self.start + self.column.saturating_sub(column));
        (column != self.column).then(|| Indentation { span, blanks: column.saturating_sub(self.column) })
    }
}

impl Completer<'_> {
    /// A new item of the list under a key, of which `expect` is expected.
    pub(super) fn list_item(&self, key: Option<&str>, expect: &Expect) -> Item {
        let shape = match expect {
            Expect::Value(ty) => Shape::of_type(ty, self.view.schemas),
            _ => Shape::Hole,
        };
        Item {
            text: DASH.into(),
            snippet: Some(self.list_item_snippet(&shape)),
            leads_on: shape.leads_on(),
            ..Item::new(item_label(key), ItemKind::Outline)
        }
    }
}

pub(super) fn item_label(key: Option<&str>) -> String {
    format!("{DASH}item of {}", key.unwrap_or("the list"))
}

/// The items that are not closed at the end of `text`, the innermost first.
fn open_items(text: &str) -> Vec<OpenItem> {
    let mut open = Vec::new();
    let mut least = usize::MAX;
    for line in text.lines().rev().filter(|line| has_content(line)) {
        let indent = indent_of(line);
        if indent < least {
            let outer_ones = open.len();
            let mut dash = indent;
            while dash < least && line[dash..].split(' ').next() == Some("-") {
                let content = dash + 1 + indent_of(&line[dash + 1..]);
                open.insert(outer_ones, OpenItem { dash, content });
                dash = content;
            }
            least = indent;
        }
        if least == 0 {
            break;
        }
    }
    open
}

pub(super) fn has_content(line: &str) -> bool {
    !line.trim().is_empty() && !line.trim_start().starts_with('#')
}

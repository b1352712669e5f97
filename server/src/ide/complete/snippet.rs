//! Writes a shape as a snippet, with a stop for the cursor at each hole.
//!
//! Editors put the leading blanks of the cursor's line before each later line, so columns count from the end of those.

use super::cursor::Cursor;
use super::shape::Shape;
use super::{Completer, Completions, Item, complete_word};
use crate::syntax::{Layout, scalar};

pub(super) const DASH: &str = "- ";

impl Completer<'_> {
    /// An item as a key: with its colon, and the outline of its value if it has none yet.
    pub(super) fn as_key(&self, mut item: Item, value: &Shape) -> Item {
        if self.cursor.has_colon || self.cursor.is_quoted() {
            return item;
        }

        let is_below = value.is_collection() && !self.is_in_flow();
        if value.is_collection() && self.lacks_value {
            let mut writer = self.writer(&item.text, value);
            writer.after_key(value, self.key_column());
            item.snippet = Some(writer.text);
        }
        item.text.push_str(if is_below { ":" } else { ": " });
        if let Shape::Fixed(text) = value
            && self.lacks_value
        {
            item.text.push_str(text);
        }
        Item { leads_on: self.lacks_value && value.leads_on(), ..item }
    }

    /// An item that writes a shape at the cursor, below the key if one stands before it.
    pub(super) fn as_outline(&self, item: Item, shape: &Shape) -> Item {
        let mut writer = self.writer("", shape);
        if self.is_in_flow() || self.cursor.starts_line {
            writer.value(shape, self.key_column());
        } else {
            writer.below(shape, self.key_column());
        }
        Item { snippet: Some(writer.text), leads_on: shape.leads_on(), ..item }
    }

    /// An item that writes a value, and after it one more entry of the mapping.
    pub(super) fn with_next_entry(&self, item: Item, key: &str, value: &Shape) -> Item {
        let has_room = self.is_in_flow() || (self.cursor.ends_line && !self.cursor.starts_line);
        if !has_room || self.cursor.is_quoted() {
            return item;
        }

        let mut writer = self.writer(&item.text, value);
        writer.separate(self.key_column());
        writer.text.push_str(key);
        writer.after_key(value, self.key_column());
        Item { snippet: Some(writer.text), leads_on: value.leads_on(), ..item }
    }

    /// A whole item of a list, from its dash on.
    pub(super) fn list_item_snippet(&self, shape: &Shape) -> String {
        let mut writer = self.writer(DASH, shape);
        writer.value(shape, DASH.len());
        writer.text
    }

    /// A function is a key, so one that is typed after another key goes on the line below that.
    pub(super) fn functions_below(&self) -> Option<Completions> {
        if self.is_in_flow() || self.cursor.is_quoted() || !self.cursor.ends_line {
            return None;
        }

        let lead = &self.cursor.lead;
        let margin = " ".repeat(self.key_column() + self.view.source(self.cursor.word.file).indent_width());
        let blanks = &lead[..lead.len() - lead.trim_start().len()];
        let typed_end = self.cursor.word.start as usize + self.cursor.typed.len();
        let at = self.cursor.word.at(typed_end..typed_end);
        let below = Cursor::after_lead(self.view, at, &format!("{lead}\n{blanks}{margin}"))?;

        let mut completions = complete_word(self.walker, &below)?;
        for item in &mut completions.items {
            let snippet = item.snippet.take().unwrap_or_else(|| escape(&item.text));
            item.snippet = Some(format!("\n{snippet}").replace('\n', &format!("\n{margin}")));
            item.text = format!("{{{}: }}", item.label.trim_end_matches(':'));
        }
        Some(completions)
    }

    /// The width of the dashes that start the line, which editors do not count as indentation.
    fn key_column(&self) -> usize {
        let lead = self.cursor.lead.trim_start();
        let mut rest = lead;
        while let Some(after_dash) = rest.strip_prefix(DASH) {
            rest = after_dash.trim_start();
        }
        lead.len() - rest.len()
    }

    fn writer(&self, start: &str, shape: &Shape) -> Writer {
        let indent = self.view.source(self.cursor.word.file).indent_width();
        Writer { text: escape(start), layout: self.layout, indent, stops: 0, last_stop: shape.count_stops() }
    }
}

struct Writer {
    text: String,
    layout: Layout,
    indent: usize,
    /// How many are written.
    stops: usize,
    last_stop: usize,
}

impl Writer {
    /// The colon of a key that starts at `column`, and its value.
    fn after_key(&mut self, shape: &Shape, column: usize) {
        self.text.push(':');
        if shape.is_collection() && self.layout == Layout::Block {
            self.below(shape, column);
        } else {
            self.text.push(' ');
            self.value(shape, column);
        }
    }

    fn below(&mut self, shape: &Shape, key_column: usize) {
        self.separate(key_column + self.indent);
        self.value(shape, key_column + self.indent);
    }

    /// A value that starts here, at `column`.
    fn value(&mut self, shape: &Shape, column: usize) {
        let (open, close) = match (self.layout, shape) {
            (Layout::Flow, Shape::List(_)) => ("[", "]"),
            (Layout::Flow, Shape::Names | Shape::Fields(_)) => ("{", "}"),
            _ => ("", ""),
        };

        self.text.push_str(open);
        match shape {
            Shape::Fields(fields) if !fields.is_empty() => {
                for (index, (name, field)) in fields.iter().enumerate() {
                    if index > 0 {
                        self.separate(column);
                    }
                    self.text.push_str(&escape(&scalar::write(name, self.layout)));
                    self.after_key(field, column);
                }
            }
            Shape::List(items) => self.items(items, column),
            Shape::Fixed(text) => self.text.push_str(&escape(text)),
            Shape::Preset(text) => {
                self.stops += 1;
                self.text.push_str(&format!("${{{}:{}}}", self.stops, escape(text)));
            }
            _ => {
                // The last stop ends the snippet, so that Tab is the user's again.
                self.stops += 1;
                self.text.push_str(&format!("${}", if self.stops == self.last_stop { 0 } else { self.stops }));
            }
        }
        self.text.push_str(close);
    }

    fn items(&mut self, items: &[Shape], column: usize) {
        for (index, item) in items.iter().enumerate() {
            if index > 0 {
                self.separate(column);
            }
            if self.layout == Layout::Block {
                self.text.push_str(DASH);
            }
            self.value(item, column + DASH.len());
        }
    }

    /// Leads to the next entry or item, which starts at `column`.
    fn separate(&mut self, column: usize) {
        match self.layout {
            Layout::Block => self.text.push_str(&format!("\n{:column$}", "")),
            Layout::Flow => self.text.push_str(", "),
        }
    }
}

pub(super) fn escape(text: &str) -> String {
    text.replace('\\', "\\\\").replace('$', "\\$").replace('}', "\\}")
}

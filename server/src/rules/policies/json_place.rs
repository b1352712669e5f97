//! Where a part of a policy is, in JSON whose parts have no spans of their own, such as a file's.

use std::collections::BTreeMap;
use std::rc::Rc;

use serde_json::value::RawValue;

use crate::analysis::Value;
use crate::syntax::LineIndex;

/// Deeper keys are the user's own words.
const NAMED_LEVELS: usize = 3;

#[derive(Clone)]
pub struct JsonPlace<'a> {
    whole: &'a str,
    lines: Rc<LineIndex>,
    /// A slice of `whole`.
    part: &'a str,
    depth: usize,
    /// As in `Statement[0].Effect`.
    pub path: String,
}

impl<'a> JsonPlace<'a> {
    pub fn of_whole(text: &'a str) -> Self {
        Self { whole: text, lines: Rc::new(LineIndex::new(text)), part: text, depth: 0, path: String::new() }
    }

    /// The line on which the part starts, counted from 1. `None` for the whole.
    pub fn line(&self) -> Option<usize> {
        let offset = self.part.as_ptr().addr() - self.whole.as_ptr().addr();
        (self.depth > 0).then(|| self.lines.line_of(offset) + 1)
    }

    /// Those of the items or fields of `value`, which was parsed from this part.
    pub fn children(&self, value: &Value) -> Option<Vec<Self>> {
        if value.fields().is_empty() {
            let items: Vec<&RawValue> = serde_json::from_str(self.part).ok()?;
            return Some(
                items.into_iter().zip(0..).map(|(item, index)| self.child(item, &format!("[{index}]"))).collect(),
            );
        }

        let fields: BTreeMap<String, &RawValue> = serde_json::from_str(self.part).ok()?;
        let dot = if self.depth == 0 { "" } else { "." };
        let names = value.fields().iter().map(|field| &*field.name);
        names.map(|name| Some(self.child(fields.get(name)?, &format!("{dot}{name}")))).collect()
    }

    fn child(&self, part: &'a RawValue, step: &str) -> Self {
        let mut child = Self { part: part.get(), depth: self.depth + 1, ..self.clone() };
        if self.depth < NAMED_LEVELS {
            child.path.push_str(step);
        }
        child
    }
}

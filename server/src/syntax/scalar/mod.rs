//! Scalars: their text, their type as yaml.v3 resolves it, and the way back from text to source.

mod block;
mod inline;
mod resolve;
mod write;

use std::ops::Range;
use std::sync::Arc;

use serde_json::Value as Json;

pub(super) use self::block::decode_block;
pub(super) use self::inline::decode_inline;
pub use self::resolve::{resolve, timestamp};
pub use self::write::{quote, write};
use crate::base::{Span, Text, limits};

#[derive(Clone, Debug)]
pub struct Scalar {
    pub text: Text,
    pub value: ScalarValue,
    pub style: Style,
    /// Wherever `text` and the source drift apart, in order. Behind a thin pointer, since few scalars have any.
    shifts: Option<Arc<Vec<Shift>>>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum ScalarValue {
    Null,
    Bool(bool),
    Integer(i64),
    Float(f64),
    /// A date, which stays a string in a program but not in a stack file.
    Timestamp,
    String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Style {
    Plain,
    SingleQuoted,
    DoubleQuoted,
    Block,
}

/// How the collection around a value is written.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Layout {
    Block,
    /// Inside `[...]` or `{...}`.
    Flow,
}

impl Scalar {
    pub(super) fn null() -> Self {
        Self { text: Text::default(), value: ScalarValue::Null, style: Style::Plain, shifts: None }
    }

    /// A string that is not written anywhere, so that every part of it is located at the end of its node.
    pub fn computed(text: &str) -> Self {
        let shifts = Some(Arc::new(vec![Shift { text: 0, source: limits::FILE_BYTES as u32 }]));
        Self { text: text.into(), value: ScalarValue::String, style: Style::DoubleQuoted, shifts }
    }

    pub fn is_string(&self) -> bool {
        matches!(self.value, ScalarValue::String | ScalarValue::Timestamp)
    }

    /// Where a range of the text stands in the source, given the span of the whole scalar.
    pub fn locate(&self, whole: Span, range: Range<usize>) -> Span {
        let shifts = self.shifts.as_deref().map_or(&[][..], Vec::as_slice);
        let is_quoted = matches!(self.style, Style::SingleQuoted | Style::DoubleQuoted);
        let opening = Shift { text: 0, source: u32::from(is_quoted) };
        let in_source = |offset: usize, shifts_passed: usize| {
            let shift = shifts[..shifts_passed].last().unwrap_or(&opening);
            (whole.start + shift.apply(offset as u32)).min(whole.end)
        };

        // A shift right at the end of the range belongs to the text after it.
        let start = in_source(range.start, shifts.partition_point(|shift| shift.text as usize <= range.start));
        let end = in_source(range.end, shifts.partition_point(|shift| (shift.text as usize) < range.end));
        Span { start, end: end.max(start), ..whole }
    }

    pub(super) fn to_json(&self) -> Json {
        match self.value {
            ScalarValue::Null => Json::Null,
            ScalarValue::Bool(value) => value.into(),
            ScalarValue::Integer(value) => value.into(),
            ScalarValue::Float(value) => value.into(),
            ScalarValue::String | ScalarValue::Timestamp => (*self.text).into(),
        }
    }
}

/// One place, as an offset in a scalar's text and as an offset in its source.
#[derive(Clone, Copy, Debug)]
struct Shift {
    text: u32,
    source: u32,
}

impl Shift {
    /// The offset in the source of a later offset in the text.
    fn apply(self, offset: u32) -> u32 {
        self.source + (offset - self.text)
    }
}

/// Text being decoded, with the source offset of each piece.
#[derive(Default)]
struct ScalarBuilder {
    text: String,
    shifts: Vec<Shift>,
}

impl ScalarBuilder {
    fn push(&mut self, piece: &str, source_offset: usize) {
        if piece.is_empty() {
            return;
        }

        let here = Shift { text: self.text.len() as u32, source: source_offset as u32 };
        if self.shifts.last().is_none_or(|last| last.apply(here.text) != here.source) {
            self.shifts.push(here);
        }
        self.text.push_str(piece);
    }

    fn push_breaks(&mut self, breaks: usize, source_offset: usize) {
        self.push(&"\n".repeat(breaks), source_offset);
    }

    /// One line break folds to a space, and several to one fewer.
    fn push_folded_breaks(&mut self, breaks: usize, source_offset: usize) {
        if breaks == 1 {
            self.push(" ", source_offset);
        } else {
            self.push_breaks(breaks - 1, source_offset);
        }
    }

    fn finish(self, style: Style) -> Scalar {
        Scalar { text: self.text.into(), value: ScalarValue::String, style, shifts: Some(self.shifts.into()) }
    }
}

//! JSON that is written in a string, as a tree whose parts know their places.

use std::fmt;
use std::ops::Range;

use serde::de::{Deserialize, Deserializer, MapAccess, Visitor};
use serde_json::value::RawValue;

use super::evaluator::Evaluator;
use super::value::{VALUE_WEIGHT, derive_unknown};
use super::{Derivation, Extent, Fact, FieldValue, Value, ValueKind};
use crate::base::{Span, limits};
use crate::schema::Type;
use crate::syntax::interpolation::{self, Piece};
use crate::syntax::{JsonLexer, Scalar};

impl Evaluator<'_> {
    /// Gives a string its document, if it is a JSON object or list. `start` is its first text, and `parts` are the
    /// values of its text and references in turn.
    pub fn with_written_document(&mut self, string: Value, start: &str, parts: &[Value]) -> Value {
        if !start.trim_start().starts_with(['{', '[']) {
            return string;
        }
        let steps = self.inputs.project.sources.get(string.span.file).steps_to(string.span);
        let node = steps.last().map(|step| step.node()).filter(|node| node.span == string.span);
        let Some(scalar) = node.and_then(|node| node.scalar()) else { return string };
        let Some(skeleton) = Skeleton::new(scalar, string.span, parts) else { return string };
        let Ok(root) = serde_json::from_str::<&RawValue>(&skeleton.text) else { return string };

        let size = skeleton.size();
        if size > limits::VALUE_BYTES || skeleton.depth > limits::NESTING || !self.budget.admit_document(size) {
            self.facts.push(Fact::DocumentTooLarge(string.span));
            return string;
        }
        let Some(document) = self.decode(&skeleton, root) else { return string };

        // Documents that are spliced into each other share their parts, but whoever walks them pays for each.
        let summary = document.summary();
        let string = string.with_secrecy(summary.secrecy);
        if summary.size > limits::VALUE_BYTES || summary.depth > limits::VALUE_NESTING {
            self.facts.push(Fact::DocumentTooLarge(string.span));
            return string;
        }
        string.with_document(document)
    }

    fn decode(&mut self, skeleton: &Skeleton, json: &RawValue) -> Option<Value> {
        let range = skeleton.range_of(json);
        let span = skeleton.locate(range.clone());
        let kind = match json.get().as_bytes().first()? {
            b'"' => return self.decode_string(skeleton, range),
            b'[' => {
                let items: Vec<&RawValue> = serde_json::from_str(json.get()).ok()?;
                ValueKind::list(items.into_iter().map(|item| self.decode(skeleton, item)).collect::<Option<_>>()?)
            }
            b'{' => self.decode_object(skeleton, json)?,
            _ => {
                return match skeleton.holes_in(range) {
                    [hole] => spliced(hole.value),
                    _ => Some(Value::from_json(&serde_json::from_str(json.get()).ok()?, span, &Derivation::Literal)),
                };
            }
        };
        Some(Value::new(kind, span, Derivation::Literal))
    }

    fn decode_object(&mut self, skeleton: &Skeleton, json: &RawValue) -> Option<ValueKind> {
        let Members(members) = serde_json::from_str(json.get()).ok()?;
        let mut fields = Vec::new();
        let mut extent = Extent::Complete;
        for (key, value) in members {
            let key = self.decode(skeleton, key)?;
            let value = self.decode(skeleton, value)?;
            match key.string() {
                Some(name) => fields.push(FieldValue { name: name.clone(), key: key.span, value }),
                None => extent = Extent::Open,
            }
        }
        Some(ValueKind::object(fields, extent))
    }

    /// `quoted` includes the quotes; the value's place does not.
    fn decode_string(&mut self, skeleton: &Skeleton, quoted: Range<usize>) -> Option<Value> {
        let inside = quoted.start + 1..quoted.end - 1;
        let span = skeleton.locate(inside.clone());
        let text = |range: Range<usize>| {
            let text: String =
                serde_json::from_str(&format!("\"{}\"", skeleton.text[range].replace("$$", "$"))).ok()?;
            Some(Value::new(ValueKind::String(text.into()), span, Derivation::Literal))
        };

        let value = match skeleton.holes_in(inside.clone()) {
            [] => text(inside)?,
            [hole] if hole.range == inside && (hole.value.string().is_some() || hole.value.is_unknown()) => {
                hole.value.clone()
            }
            holes => {
                let mut parts = Vec::new();
                let mut at = inside.start;
                for hole in holes {
                    parts.extend([text(at..hole.range.start)?, hole.value.clone()]);
                    at = hole.range.end;
                }
                parts.push(text(at..inside.end)?);
                self.concatenate(&parts, "", &parts, span)
            }
        };
        Some(self.withhold_if_flagged(value))
    }
}

/// What a `${...}` outside any JSON string adds to the tree. `None` if its text is not one JSON value.
fn spliced(value: &Value) -> Option<Value> {
    let spliced = match (value.document(), &value.kind) {
        (Some(document), _) => document.clone().via(value.span),
        (None, ValueKind::Bool(_) | ValueKind::Number(_)) => value.clone(),
        (None, ValueKind::String(text)) => {
            Value::from_json(&serde_json::from_str(text).ok()?, value.span, &value.derivation)
        }
        (None, ValueKind::Unknown(_)) => derive_unknown(Type::Any, std::slice::from_ref(value), value.span),
        _ => return None,
    };
    Some(spliced.with_secrecy(value.secrecy).inheriting(value.handover()))
}

/// A scalar's text with filler of the same length for each `${...}`, so that it parses and its offsets hold.
struct Skeleton<'a> {
    text: String,
    holes: Vec<Hole<'a>>,
    depth: usize,
    scalar: &'a Scalar,
    span: Span,
}

struct Hole<'a> {
    range: Range<usize>,
    value: &'a Value,
}

impl<'a> Skeleton<'a> {
    fn new(scalar: &'a Scalar, span: Span, parts: &'a [Value]) -> Option<Self> {
        let mut skeleton = Self { text: String::new(), holes: Vec::new(), depth: 0, scalar, span };
        let mut lexer = JsonLexer::default();
        for (piece, value) in interpolation::parse(&scalar.text).ok()?.into_iter().zip(parts) {
            let Piece::Access { range, .. } = piece else { continue };
            let before = &scalar.text[skeleton.text.len()..range.start];
            lexer.read(before);
            skeleton.text.push_str(before);
            skeleton.text.push_str(if lexer.is_in_string { "xxxx" } else { "null" });
            skeleton.text.push_str(&" ".repeat(range.end.checked_sub(skeleton.text.len())?));
            skeleton.holes.push(Hole { range, value });
        }

        let rest = &scalar.text[skeleton.text.len()..];
        lexer.read(rest);
        skeleton.text.push_str(rest);
        skeleton.depth = lexer.deepest;
        Some(skeleton)
    }

    /// About what its tree will take, with the text of its holes parsed too.
    fn size(&self) -> usize {
        let unparsed = self.holes.iter().filter(|hole| hole.value.document().is_none());
        let texts = unparsed.filter_map(|hole| hole.value.string().map(|text| &**text)).chain([&*self.text]);
        texts.map(|text| text.matches([',', '[', '{']).count() * VALUE_WEIGHT).sum()
    }

    /// `json` borrows from the skeleton's text.
    fn range_of(&self, json: &RawValue) -> Range<usize> {
        let start = json.get().as_ptr().addr() - self.text.as_ptr().addr();
        start..start + json.get().len()
    }

    fn locate(&self, range: Range<usize>) -> Span {
        self.scalar.locate(self.span, range)
    }

    fn holes_in(&self, range: Range<usize>) -> &[Hole<'a>] {
        let first = self.holes.partition_point(|hole| hole.range.start < range.start);
        let last = self.holes.partition_point(|hole| hole.range.start < range.end);
        &self.holes[first..last]
    }
}

/// An object's keys and values, unparsed and in order.
struct Members<'a>(Vec<(&'a RawValue, &'a RawValue)>);

impl<'a> Deserialize<'a> for Members<'a> {
    fn deserialize<D: Deserializer<'a>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Members(Vec::new()))
    }
}

impl<'a> Visitor<'a> for Members<'a> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: MapAccess<'a>>(mut self, mut map: A) -> Result<Self, A::Error> {
        while let Some(member) = map.next_entry()? {
            self.0.push(member);
        }
        Ok(self)
    }
}

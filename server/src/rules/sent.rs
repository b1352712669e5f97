//! Finding one's way in what is sent.

use std::borrow::Cow;
use std::iter;
use std::sync::Arc;

use serde_json::Value as Json;

use super::Context;
use crate::analysis::{Fit, Instance, Outcome, SentPart, Sink, SinkKind, Value, ValueKind, go};
use crate::diagnostics::{Fix, Mistake, Safety};
use crate::knowledge::first_step;
use crate::schema::{Member, ObjectType, Type};
use crate::syntax::{Layout, scalar};

/// A part of an input, argument or output, and where it was met.
#[derive(Clone, Copy)]
pub struct Sent<'a> {
    pub outcome: &'a Outcome<'a>,
    pub sink: &'a Sink,
    pub part: &'a SentPart,
}

/// A resource that the program makes, in one stack and one use of its component.
#[derive(Clone, Copy)]
pub struct Resource<'a> {
    pub instance: &'a Instance,
    pub member: &'a Member,
    pub inputs: Sent<'a>,
}

/// Whether a property is set.
#[derive(Clone, Copy)]
pub enum Presence<'a> {
    Set(Sent<'a>),
    Unset,
    /// It is empty, or may come to nothing, or a misspelt key may be meant as it.
    Unclear,
}

impl<'a> Resource<'a> {
    pub(super) fn of(outcome: &'a Outcome<'a>) -> Option<Self> {
        let instance = outcome.evaluated.instance.as_deref().filter(|instance| !instance.handle.is_read)?;
        let sink = outcome.evaluated.sinks.iter().find(|sink| matches!(sink.kind, SinkKind::Resource))?;
        Some(Self { instance, member: sink.member()?, inputs: Sent { outcome, sink, part: &sink.parts[0] } })
    }

    /// Its token in the short form, as in `aws:s3:Bucket`.
    pub fn kind(&self) -> &'a str {
        &self.member.short_token
    }
}

impl<'a> Sent<'a> {
    /// The part as the subject of a sentence.
    pub fn title(&self) -> String {
        let path = self.sink.path(self.part);
        if !path.is_empty() {
            return format!("`{path}`");
        }
        if self.sink.is_output() {
            return format!("output `{}`", self.outcome.declaration.name);
        }
        format!("`{}`", self.sink.subject.as_ref().map_or("the resource", |subject| &subject.token.text))
    }

    pub fn parent(&self) -> Option<Self> {
        Some(Self { part: &self.sink.parts[self.part.parent?], ..*self })
    }

    /// Whether the value is written where it is sent. A fix to it then changes nothing else.
    pub fn is_written_in_place(&self) -> bool {
        self.part.site == self.part.value.origin()
    }

    /// A fault of its key.
    pub fn key_mistake(&self) -> Mistake {
        Mistake { span: self.part.key_site(), detail: self.sink.path(self.part) }
    }

    pub fn value(self) -> &'a Value {
        &self.part.value
    }

    /// A known string, number or boolean, as text. What is guessed of another resource's output is not known.
    pub fn text(self) -> Option<Cow<'a, str>> {
        match &self.value().kind {
            _ if self.is_guessed_or_faulty() => None,
            ValueKind::String(text) => Some(Cow::Borrowed(text)),
            ValueKind::Number(number) => Some(number.to_string().into()),
            ValueKind::Bool(_) => Some(go::printed(&self.value().reveal()?).into()),
            _ => None,
        }
    }

    /// A known number, or a string of one.
    pub fn number(self) -> Option<f64> {
        let number = match self.value().kind {
            ValueKind::Number(number) if !self.is_guessed_or_faulty() => number,
            _ => self.text()?.parse().ok()?,
        };
        if number.is_finite() { Some(number) } else { None }
    }

    fn is_guessed_or_faulty(self) -> bool {
        self.part.is_faulty() || self.value().read_from().is_some()
    }

    /// The type that it is held against, if it is an object of the schema.
    pub fn object(self) -> Option<&'a Arc<ObjectType>> {
        match (&self.part.expected, &self.value().kind) {
            (Type::Object(object), ValueKind::Object(_)) if self.value().ty().is_none() => Some(object),
            _ => None,
        }
    }

    /// Its items or fields.
    pub fn children(self) -> impl Iterator<Item = Self> {
        let index = self.sink.parts.element_offset(self.part).unwrap_or_default();
        let mut within = &self.sink.parts[index + 1..][..self.part.descendants as usize];
        iter::from_fn(move || {
            let (part, rest) = within.split_first()?;
            within = &rest[part.descendants as usize..];
            Some(Self { part, ..self })
        })
    }

    pub fn child(self, name: &str) -> Option<Self> {
        self.value().get(name)?;
        self.children().find(|child| child.part.name().is_some_and(|own| **own == *name))
    }

    /// What a path such as `ingress.fromPort` leads to. Lists on the way are passed through, and `*` is any key.
    pub fn select(self, path: &str) -> Vec<Self> {
        let mut found = Vec::new();
        self.select_into(path, &mut found);
        found
    }

    fn select_into(self, path: &str, found: &mut Vec<Self>) {
        if path.is_empty() {
            found.push(self);
        } else if self.is_list() {
            self.children().for_each(|item| item.select_among_children(path, found));
        } else {
            self.select_among_children(path, found);
        }
    }

    fn select_among_children(self, path: &str, found: &mut Vec<Self>) {
        let (name, rest) = first_step(path);
        if name == "*" {
            self.children().for_each(|child| child.select_into(rest, found));
        } else if let Some(child) = self.child(name) {
            child.select_into(rest, found);
        }
    }

    fn is_list(self) -> bool {
        matches!(self.value().kind, ValueKind::List(_))
    }

    /// A list's items, or else the part itself.
    pub fn each(self) -> Vec<Self> {
        if self.is_list() { self.children().collect() } else { vec![self] }
    }

    /// Whether a path is set. Of a list on the way, the first item counts.
    pub fn presence(self, path: &str) -> Presence<'a> {
        let holder = if self.is_list() { self.children().next() } else { Some(self) };
        let Some(holder) = holder else { return Presence::Unset };

        let (name, rest) = first_step(path);
        match holder.child(name) {
            Some(child) if child.value().is_null() => Presence::Unset,
            Some(child) if !rest.is_empty() => child.presence(rest),
            Some(child) if child.is_surely_set() => Presence::Set(child),
            None if !holder.may_hide_keys() => Presence::Unset,
            _ => Presence::Unclear,
        }
    }

    fn may_hide_keys(self) -> bool {
        let value = self.value();
        let is_written_out = matches!(value.kind, ValueKind::Object(_)) && value.ty().is_none();
        !is_written_out
            || value.is_open_object()
            || self.children().any(|child| matches!(child.part.fit, Fit::Stranger(..)))
    }

    fn is_surely_set(self) -> bool {
        let value = self.value();
        match &value.kind {
            _ if matches!(self.part.fit, Fit::Stranger(..)) => false,
            ValueKind::String(text) => !text.is_empty(),
            ValueKind::List(_) => !value.items().is_empty(),
            ValueKind::Unknown(_) => {
                let is_sure_output = value.attribute().is_some_and(|attribute| attribute.resource().is_some())
                    && value.schema_type().is_some_and(|ty| !ty.may_be_absent && ty.ty.is_scalar());
                is_sure_output || value.pieces().is_some()
            }
            _ => true,
        }
    }

    /// Writes another string in its place, if it is written there.
    pub fn rewrite(self, context: &Context, right: &str, safety: Safety) -> Option<Fix> {
        if !self.is_written_in_place() {
            return None;
        }
        rewrite(context, self.value(), right, safety)
    }
}

/// Writes another string in the place of one that is written out, keeping double quotes.
pub fn rewrite(context: &Context, value: &Value, right: &str, safety: Safety) -> Option<Fix> {
    let origin = value.origin();
    if *context.unquoted(origin) != **value.string()? {
        return None;
    }
    let text = if context.text(origin).starts_with('"') {
        Json::from(right).to_string()
    } else {
        scalar::write(right, Layout::Flow)
    };
    Some(Fix::replace(origin, &text, safety))
}

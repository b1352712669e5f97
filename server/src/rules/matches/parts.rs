//! Following the paths of `knowledge::matching`, and knowing when something may be hidden.

use std::borrow::Cow;

use foldhash::HashMap;

use crate::analysis::{Fit, Value, ValueKind};
use crate::base::{Span, names};
use crate::diagnostics::{Finding, Fix, Safety};
use crate::knowledge::first_step;
use crate::rules::{Context, Report, Sent};

/// The last step of a path that leads to a map's keys.
const KEYS: &str = "#";

/// A part of a resource's inputs, or of a JSON document in them.
#[derive(Clone, Copy)]
pub struct Part<'a> {
    pub value: &'a Value,
    /// The part itself, or the string that holds its document.
    sent: Sent<'a>,
    /// Set if it stands for the key that it is under.
    key: Option<&'a str>,
}

/// What some paths lead to.
pub struct Found<'a> {
    pub parts: Vec<Part<'a>>,
    /// Whether there can be no others.
    pub is_whole: bool,
}

impl<'a> From<Sent<'a>> for Part<'a> {
    fn from(sent: Sent<'a>) -> Self {
        Self { value: sent.value(), sent, key: None }
    }
}

impl<'a> Part<'a> {
    pub fn find(self, paths: &[&str]) -> Found<'a> {
        let mut found = Found { parts: Vec::new(), is_whole: true };
        for path in paths {
            match path.strip_prefix('/') {
                Some(path) => Self::from(Sent { part: &self.sent.sink.parts[0], ..self.sent }).walk(path, &mut found),
                None => self.walk(path, &mut found),
            }
        }
        found
    }

    pub fn first(self, path: &str) -> Option<Self> {
        self.find(&[path]).parts.first().copied()
    }

    fn walk(self, path: &str, found: &mut Found<'a>) {
        if self.value.is_null() {
            return;
        }
        if let Some(document) = self.value.document().filter(|document| document.is_collection()) {
            return Self { value: document, ..self }.walk(path, found);
        }
        // What is guessed of another resource's output is not known.
        let is_guessed = self.value.read_from().is_some();
        if matches!(self.value.kind, ValueKind::List(_)) && !is_guessed {
            for item in self.children() {
                item.walk(path, found);
            }
            return;
        }

        if path.is_empty() {
            found.parts.push(self);
        } else if matches!(self.value.kind, ValueKind::Object(_)) && !is_guessed {
            self.walk_fields(path, found);
        } else {
            found.is_whole = false;
        }
    }

    fn walk_fields(self, path: &str, found: &mut Found<'a>) {
        let (name, rest) = first_step(path);
        if name == KEYS {
            found.is_whole &= !self.value.is_open_object();
            found.parts.extend(self.keys());
            return;
        }

        match self.child(name) {
            Some(child) => child.walk(rest, found),
            None => found.is_whole &= !self.may_hide(name),
        }
    }

    fn keys(self) -> impl Iterator<Item = Self> {
        let sent = self.sent.children().filter(|_| !self.is_in_document());
        let by_name: HashMap<&str, Sent> = sent.filter_map(|child| Some((&**child.part.name()?, child))).collect();
        self.value.fields().iter().map(move |field| {
            let child = by_name.get(&*field.name).map_or(Self { value: &field.value, ..self }, |&sent| sent.into());
            Self { key: Some(&field.name), ..child }
        })
    }

    /// Whether it may have a key that cannot be seen, or one that is meant as this one.
    fn may_hide(self, name: &str) -> bool {
        if self.value.is_open_object() {
            return true;
        }
        if !self.is_in_document() && self.sent.object().is_some() {
            return self.sent.children().any(|child| matches!(child.part.fit, Fit::Stranger(..)));
        }
        names::nearest(name, self.value.fields().iter().map(|field| &*field.name)).is_some()
    }

    fn children(self) -> Vec<Self> {
        if self.is_in_document() {
            return self.value.children().map(|value| Self { value, ..self }).collect();
        }
        self.sent.children().map(Self::from).collect()
    }

    pub fn child(self, name: &str) -> Option<Self> {
        let value = self.value.get(name)?;
        // Below a type that takes anything, nothing is taken apart.
        let sent = if self.is_in_document() { None } else { self.sent.child(name) };
        Some(sent.map_or(Self { value, ..self }, Self::from))
    }

    fn is_in_document(self) -> bool {
        !std::ptr::eq(self.value, self.sent.value())
    }

    /// The name that it is, if that is known.
    pub fn name(self) -> Option<Cow<'a, str>> {
        match self.key {
            Some(key) => Some(key.into()),
            None => self.text(),
        }
    }

    pub fn text(self) -> Option<Cow<'a, str>> {
        match &self.value.kind {
            _ if !self.is_in_document() => self.sent.text(),
            _ if self.value.read_from().is_some() => None,
            ValueKind::String(text) => Some(Cow::Borrowed(text)),
            ValueKind::Number(number) => Some(number.to_string().into()),
            _ => None,
        }
    }

    /// Its name, if that may be printed.
    pub fn shown(self, context: &Context) -> Option<String> {
        match self.key {
            Some(key) => Some(key.to_owned()),
            None => context.quote(self.value),
        }
    }

    /// As the subject of a sentence: its name, else its path.
    pub fn title(self, context: &Context) -> String {
        self.shown(context).map_or_else(|| self.sent.title(), |name| format!("`{name}`"))
    }

    /// Where it is written.
    pub fn origin(self) -> Span {
        if self.key.is_some() { self.sent.part.key_site() } else { self.value.origin() }
    }

    pub fn report(self, report: &mut Report, message: String) -> &mut Finding {
        if self.is_in_document() {
            return report.add_in(self.sent.outcome, self.value.site(None), message).trace(self.value);
        }
        report.about_value(self.sent, message)
    }

    pub fn report_key(self, report: &mut Report, message: String) -> &mut Finding {
        report.about_key(self.sent, message)
    }

    /// Writes another name in its place, if it is written there.
    pub fn rewrite(self, context: &Context, right: &str) -> Option<Fix> {
        if self.is_in_document() { None } else { self.sent.rewrite(context, right, Safety::Unsafe) }
    }
}

impl<'a> Found<'a> {
    /// The names, if all are known.
    pub fn names(&self) -> Option<Vec<Cow<'a, str>>> {
        if !self.is_whole {
            return None;
        }
        self.parts.iter().map(|part| part.name()).collect()
    }

    /// Whether there is certainly nothing.
    pub fn is_nothing(&self) -> bool {
        self.is_whole && self.parts.is_empty()
    }
}

/// Tells spaces of names apart: equal ones are the same space. `None` if it is not known.
pub fn space(holder: Part, path: &str) -> Option<String> {
    let found = holder.find(&[path]);
    let Some(part) = found.parts.first() else { return if found.is_whole { Some(String::new()) } else { None } };
    match part.value.string() {
        Some(text) => Some(text.to_string()),
        None => Some(format!("${{{}}}", part.value.attribute()?.resource()?.key)),
    }
}

//! A part of a policy, and how to report on it.

use super::json_place::JsonPlace;
use crate::analysis::{Derivation, FieldValue, Secrecy, Value, ValueKind};
use crate::base::Span;
use crate::diagnostics::{Finding, Fix, Safety};
use crate::rules::{Context, Report, Sent};

#[derive(Clone)]
pub struct Node<'a> {
    pub value: &'a Value,
    field: Option<&'a FieldValue>,
    /// The input that holds the whole policy.
    input: Sent<'a>,
    /// The same part as the schema sees it, where it is not in a string.
    sent: Option<Sent<'a>>,
    place: Option<JsonPlace<'a>>,
    /// Its own, or that of anything that holds it.
    secrecy: Secrecy,
}

/// A known string in a policy: a value or a key.
pub struct Word<'a> {
    pub text: &'a str,
    node: Node<'a>,
    key: Option<Span>,
}

impl<'a> Node<'a> {
    pub fn of_input(input: Sent<'a>) -> Self {
        Self { sent: Some(input), ..Self::of_document(input, input.value()) }
    }

    pub fn of_document(input: Sent<'a>, value: &'a Value) -> Self {
        Self { value, field: None, input, sent: None, place: None, secrecy: input.part.secrecy }
    }

    pub fn of_parsed(input: Sent<'a>, value: &'a Value) -> Self {
        Self { place: input.value().string().map(|text| JsonPlace::of_whole(text)), ..Self::of_document(input, value) }
    }

    /// Whether there is something to judge: it is known, and the schema has found no fault with it.
    pub fn is_judged(&self) -> bool {
        !self.value.is_unknown() && !self.value.is_null() && self.value.read_from().is_none() && !self.is_faulty()
    }

    fn is_faulty(&self) -> bool {
        self.sent.is_some_and(|sent| sent.part.is_faulty())
    }

    pub fn is_object(&self) -> bool {
        matches!(self.value.kind, ValueKind::Object(_))
    }

    pub fn is_list(&self) -> bool {
        matches!(self.value.kind, ValueKind::List(_))
    }

    /// Whether it is given as an object, which the provider encodes.
    pub fn is_unencoded(&self) -> bool {
        self.sent.is_some()
    }

    pub fn fields(&self) -> Vec<Self> {
        if self.is_object() { self.children() } else { Vec::new() }
    }

    pub fn get(&self, name: &str) -> Option<Self> {
        self.value.field(name)?;
        self.fields().into_iter().find(|child| child.name() == name)
    }

    /// A list's items, or else the part itself.
    pub fn each(&self) -> Vec<Self> {
        if self.is_list() { self.children() } else { vec![self.clone()] }
    }

    fn children(&self) -> Vec<Self> {
        if self.value.read_from().is_some() {
            return Vec::new();
        }

        let mut sent = self.sent.into_iter().flat_map(Sent::children);
        let mut places = self.place.as_ref().and_then(|place| place.children(self.value)).into_iter().flatten();
        let mut children = Vec::new();
        for (index, value) in self.value.children().enumerate() {
            let field = self.value.fields().get(index);
            let secrecy = self.secrecy.max(value.secrecy);
            children.push(Self { value, field, input: self.input, sent: sent.next(), place: places.next(), secrecy });
        }
        children
    }

    pub fn name(&self) -> &'a str {
        self.field.map_or("", |field| &field.name)
    }

    pub fn word(&self) -> Option<Word<'a>> {
        let text = self.value.string().filter(|_| self.is_judged())?;
        Some(Word { text, node: self.clone(), key: None })
    }

    pub fn key(&self) -> Option<Word<'a>> {
        let field = self.field.filter(|_| !self.is_faulty())?;
        Some(Word { text: &field.name, node: self.clone(), key: Some(field.key) })
    }

    /// A finding about its value.
    pub fn report<'r>(&self, report: &'r mut Report, message: impl Into<String>) -> &'r mut Finding {
        let site = self.value.site(self.field.map(|field| field.key));
        self.report_at(report, site, message.into()).trace(self.value)
    }

    fn report_at<'r>(&self, report: &'r mut Report, span: Span, mut message: String) -> &'r mut Finding {
        if let Some(place) = self.place_in_text() {
            message.push_str(&format!(", at {place}"));
        }

        let whole = self.input.value();
        let finding = report.add_in(self.input.outcome, span, message).caused_by_part_of(self.value, whole);
        if whole.has_travelled() && !whole.span.contains(span) {
            finding.related(self.input.part.site, "the policy is used here");
        }
        finding
    }

    /// As in "`Statement[0].Effect` on line 4 of the JSON".
    fn place_in_text(&self) -> Option<String> {
        let place = self.place.as_ref()?;
        let (line, path) = (place.line()?, &place.path);
        let is_plain = path.bytes().all(|byte| byte.is_ascii_alphanumeric() || b".[]".contains(&byte));
        if self.secrecy == Secrecy::Public && self.input.value().derivation == Derivation::External && is_plain {
            return Some(format!("`{path}` on line {line} of the JSON"));
        }
        Some(format!("line {line} of the JSON"))
    }
}

impl Word<'_> {
    pub fn report<'r>(&self, report: &'r mut Report, message: impl Into<String>) -> &'r mut Finding {
        match self.key {
            Some(key) => self.node.report_at(report, key, message.into()),
            None => self.node.report(report, message),
        }
    }

    /// The word in backticks, if it may be repeated, or else `stand_in`.
    pub fn shown(&self, context: &Context, stand_in: &str) -> String {
        self.quote(context, self.text).map_or(stand_in.into(), |text| format!("`{text}`"))
    }

    fn quote(&self, context: &Context, text: &str) -> Option<String> {
        let value = Value::new(ValueKind::String(text.into()), self.origin(), Derivation::Literal);
        context.quote(&value.with_secrecy(self.node.secrecy))
    }

    /// Says what was meant, with a fix, unless that would give a secret away.
    pub fn suggest(&self, context: &Context, finding: &mut Finding, right: &str) {
        let is_public = self.quote(context, "").is_some();
        if is_public {
            finding.suggest(Some(right)).fix(self.rewrite(context, right, Safety::Unsafe));
        }
    }

    /// Writes another word in its place, if it is written there.
    pub fn rewrite(&self, context: &Context, right: &str, safety: Safety) -> Option<Fix> {
        let origin = self.origin();
        let is_in_place = self.key.is_some() || !self.node.value.has_travelled();
        if !is_in_place || self.text.is_empty() || context.unquoted(origin) != self.text {
            return None;
        }
        Some(Fix::replace(origin, &context.text(origin).replacen(self.text, right, 1), safety))
    }

    fn origin(&self) -> Span {
        self.key.unwrap_or_else(|| self.node.value.origin())
    }
}

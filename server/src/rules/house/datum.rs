//! A value as a house rule sees it. What is secret is as unknown here as what only a cloud knows.

use foldhash::HashMap;
use serde_json::Value as Json;

use crate::analysis::{Fit, Supplier, Value, ValueKind, go};
use crate::base::{Span, Text};
use crate::diagnostics::Finding;
use crate::rules::{Context, Sent};
use crate::schema::Type;
use crate::syntax::interpolation::Accessor;

pub struct Datum<'a> {
    pub content: Content<'a>,
    /// Whether it may come to null, so that the engine drops its key.
    pub may_be_absent: bool,
    /// From the top of the inputs or options.
    pub path: String,
    pub value: Value,
    /// The part that it is, where the evaluator has taken the value apart.
    pub sent: Option<Sent<'a>>,
    /// Where to report it, and its key.
    pub site: Span,
    pub key_site: Span,
    /// Whether a reference brought its parts, so that they are reported at its own site.
    is_reference: bool,
    /// The nearest value, of itself and those that hold it, that a component's caller gave.
    handed_over: Option<Value>,
}

pub enum Content<'a> {
    Unknown,
    /// As it is written, and then as the provider reads it, if that differs: `4410` for a tag, or `"22"` for a port.
    Scalar(Vec<Json>),
    List(Vec<Datum<'a>>),
    Object(Object<'a>),
}

#[derive(Default)]
pub struct Object<'a> {
    pub fields: Vec<(Text, Datum<'a>)>,
    /// Whether it may have more fields.
    pub is_open: bool,
    by_name: HashMap<Text, usize>,
}

impl<'a> Datum<'a> {
    /// An empty mapping that stands for all of a resource's inputs or options.
    pub fn whole(value: &Value, site: Span) -> Self {
        Self {
            content: Content::Object(Object::default()),
            may_be_absent: false,
            path: String::new(),
            value: value.clone(),
            sent: None,
            site,
            key_site: site,
            is_reference: value.has_travelled(),
            handed_over: value.handover().map(|_| value.clone()),
        }
    }

    /// `inputs` has what the runtime adds to what is `sent`.
    pub fn of_inputs(inputs: &Value, sent: Sent<'a>, context: &Context) -> Self {
        let mut whole = Self { sent: Some(sent), ..Self::whole(inputs, sent.part.site) };
        if is_hidden(sent.value(), Some(sent), context) {
            whole.content = Content::Unknown;
        } else if !inputs.is_null() {
            whole.content = whole.read_content(context);
        }
        if sent.value().is_open_object() {
            whole.open();
        }
        whole
    }

    /// An item or field of this one.
    pub fn part(
        &self,
        step: Accessor,
        key: Option<Span>,
        value: &Value,
        sent: Option<Sent<'a>>,
        context: &Context,
    ) -> Self {
        let site = if self.is_reference { self.site } else { value.site(key) };
        let mut part = Self {
            content: Content::Unknown,
            may_be_absent: may_be_null(value),
            path: step.after(&self.path),
            value: value.clone(),
            sent,
            site,
            key_site: key.filter(|_| !self.is_reference).unwrap_or(site),
            is_reference: self.is_reference || value.has_travelled(),
            handed_over: if value.handover().is_some() { Some(value.clone()) } else { self.handed_over.clone() },
        };
        if !is_hidden(value, sent, context) {
            part.content = part.read_content(context);
        }
        part
    }

    /// A field that is not written in this one, and is reported at it.
    pub fn supplied_field(&mut self, name: &str, value: &Value, context: &Context) -> Self {
        let was_reference = std::mem::replace(&mut self.is_reference, true);
        let field = self.part(Accessor::of(name), None, value, None, context);
        self.is_reference = was_reference;
        Self { handed_over: None, ..field }
    }

    fn read_content(&self, context: &Context) -> Content<'a> {
        let parts = self.sent.into_iter().flat_map(Sent::children);
        match &self.value.kind {
            ValueKind::List(list) => {
                let mut parts = parts.fuse();
                let item = |(index, item)| self.part(Accessor::Index(index), None, item, parts.next(), context);
                Content::List((0..).zip(&list.items).map(item).collect())
            }
            ValueKind::Object(written) => {
                let parts: HashMap<&Text, Sent> = parts.filter_map(|sent| Some((sent.part.name()?, sent))).collect();
                // A key that the type does not have may be meant as one that is missing.
                let has_stranger = parts.values().any(|sent| matches!(sent.part.fit, Fit::Stranger(..)));
                let mut object = Object { is_open: has_stranger || self.value.is_open_object(), ..Object::default() };

                for field in written.fields.iter().filter(|field| !is_dropped(&field.value, context)) {
                    let sent = parts.get(&field.name).copied();
                    let datum = self.part(Accessor::of(&field.name), Some(field.key), &field.value, sent, context);
                    object.insert(&field.name, datum);
                }
                Content::Object(object)
            }
            ValueKind::Resource(handle) if self.sent.is_none() => Content::Scalar(vec![Json::from(&*handle.key)]),
            _ => match self.value.reveal() {
                Some(written) => {
                    let read = self.sent.and_then(|sent| converted(&written, &sent.part.expected));
                    Content::Scalar([written].into_iter().chain(read).collect())
                }
                None => Content::Unknown,
            },
        }
    }

    /// A key's name, for a schema that is about names.
    pub fn name_of(field: &Self, name: &str) -> Self {
        Self { content: Content::Scalar(vec![name.into()]), ..Self::whole(&field.value, field.key_site) }
    }

    pub fn is_whole(&self) -> bool {
        self.path.is_empty()
    }

    pub fn object(&mut self) -> Option<&mut Object<'a>> {
        if let Content::Object(object) = &mut self.content { Some(object) } else { None }
    }

    pub fn open(&mut self) {
        if let Some(object) = self.object() {
            object.is_open = true;
        }
    }

    /// How many values it is, with its parts.
    pub fn size(&self) -> usize {
        match &self.content {
            Content::List(items) => 1 + items.iter().map(Self::size).sum::<usize>(),
            Content::Object(object) => 1 + object.fields.iter().map(|(_, field)| field.size()).sum::<usize>(),
            Content::Unknown | Content::Scalar(_) => 1,
        }
    }

    /// If a component's caller gave it, the finding goes there.
    pub fn blame(&self, finding: &mut Finding) {
        if let Some(whole) = &self.handed_over {
            finding.caused_by_part_of(&self.value, whole);
        }
    }
}

impl<'a> Object<'a> {
    pub fn get(&self, name: &str) -> Option<&Datum<'a>> {
        self.by_name.get(name).map(|&place| &self.fields[place].1)
    }

    pub fn get_mut(&mut self, name: &str) -> Option<&mut Datum<'a>> {
        self.by_name.get(name).map(|&place| &mut self.fields[place].1)
    }

    /// A name that it has already keeps its value.
    pub fn insert(&mut self, name: &str, datum: Datum<'a>) {
        if !self.by_name.contains_key(name) {
            self.by_name.insert(name.into(), self.fields.len());
            self.fields.push((name.into(), datum));
        }
    }
}

/// Whether its content is unknown, secret, only guessed, or of a type that has been reported as wrong.
pub fn is_hidden(value: &Value, sent: Option<Sent>, context: &Context) -> bool {
    let is_hidden_by_schema = sent.is_some_and(|Sent { part, .. }| {
        matches!(part.fit, Fit::Mismatch(_) | Fit::Stranger(..))
            || part.property.as_ref().is_some_and(|property| property.is_secret)
    });
    is_hidden_by_schema || value.is_unknown() || is_guess(value) || context.is_secret(value)
}

fn is_guess(value: &Value) -> bool {
    value.is_guessed() && value.read_from().is_some()
}

/// The engine leaves out a key whose value is null.
fn is_dropped(value: &Value, context: &Context) -> bool {
    value.is_null() && !is_hidden(value, None, context)
}

fn may_be_null(value: &Value) -> bool {
    let Some(unknown) = value.as_unknown() else { return value.is_null() };
    let is_encrypted = matches!(unknown.awaits.of, Supplier::EncryptedConfig { .. }) && unknown.awaits.path.is_empty();
    let is_sure = value.schema_type().is_some_and(|typed| !typed.may_be_absent && !matches!(typed.ty, Type::Any));
    !is_sure && !is_encrypted && value.pieces().is_none()
}

fn converted(written: &Json, expected: &Type) -> Option<Json> {
    match (written, expected) {
        (Json::Number(_) | Json::Bool(_), Type::String) => Some(go::printed(written).into()),
        (Json::String(text), Type::Integer | Type::Number) => go::json_number(text.parse().ok()?),
        (Json::String(text), Type::Bool) => go::parse_bool(text).map(Json::from),
        _ => None,
    }
}

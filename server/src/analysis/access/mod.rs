//! References, and reading a field or an item of a value.

mod described;
mod probe;

use std::path::Path;
use std::sync::Arc;

pub use probe::Probe;

use super::evaluator::Evaluator;
use super::value::{Certainty, SchemaType, derive};
use super::{
    Attribute, Derivation, Export, Extent, Fact, Failure, FieldValue, Handle, Miss, Missed, Secrecy, Supplier, Value,
    ValueKind, dropped_secrets,
};
use crate::base::{Span, Text};
use crate::files;
use crate::program::{Declaration, Reference, Segment, Target};
use crate::schema::{Property, Type, token};
use crate::syntax::interpolation::Accessor;

/// A value, and the schema's property that it was last read through.
pub struct Receiver {
    pub value: Value,
    pub property: Option<Arc<Property>>,
}

/// How an access is written, for the checks that depend on it.
#[derive(Clone, Copy)]
pub struct Access<'a> {
    pub segment: &'a Segment,
    /// What is read from its result in turn.
    pub next: Option<&'a Accessor>,
    /// The text before the segment, made only if it is needed.
    pub before: &'a dyn Fn() -> String,
    /// Whether the engine's checker looks at it.
    pub is_whole: bool,
}

impl Evaluator<'_> {
    pub fn reference(&mut self, reference: &Arc<Reference>) -> Value {
        let mut value = self.root(&reference.root.text, reference.span);
        let mut reads_output = false;
        let mut is_checked = reference.is_whole;
        // The engine's checker knows the fields of a default that the runtime evaluates.
        let key = self.template.declaration(&reference.root.text).and_then(Declaration::config);
        let may_be_unset = reference.is_whole && key.is_none_or(|key| key.default.is_none());
        for (index, segment) in reference.path.iter().enumerate() {
            reads_output |= value.resource().is_some();
            let next = reference.path.get(index + 1).map(|next| &next.accessor);
            let access = Access { segment, next, before: &|| reference.prefix(index), is_whole: is_checked };
            // The engine's checker stops at a key of a map that is written with a dot.
            is_checked &= !matches!((value.ty(), &segment.accessor), (Some(Type::Map(_)), Accessor::Name(_)));

            value = if may_be_unset && next.is_none() && is_unset(&value, &segment.accessor) {
                self.note_miss(&value, access, Miss::Unset);
                derive(ValueKind::Null, &[], segment.span).with_secrecy(value.secrecy).inheriting(value.handover())
            } else {
                self.step(&value, access).value
            };
        }

        if reads_output {
            value = dropped_secrets::read_whole(value, reference, self.inputs.schemas);
        }
        value.via(reference.span)
    }

    fn root(&mut self, name: &Text, span: Span) -> Value {
        let value = match self.template.resolve(name) {
            Target::Pulumi => self.pulumi_object(span),
            Target::Declaration(index) => match &self.results[index] {
                Some(result) => result.value.clone(),
                None => Value::unknown(Type::Any, Supplier::Cycle(name.clone()), span),
            },
            Target::Outside(key) => match self.supplied(&key, span) {
                Some(value) => value,
                None => Value::unknown(Type::Any, Supplier::Config(key), span),
            },
        };
        value.with_inner_secrets()
    }

    fn pulumi_object(&self, span: Span) -> Value {
        let project = self.inputs.project;
        let text_of = |path: &Path| Text::from(path.to_string_lossy());
        let fields = [
            ("stack", self.stack_name().cloned()),
            ("project", Some(project.name.clone()).filter(|name| !name.contains("${"))),
            ("organization", None),
            ("cwd", self.working_folder().map(text_of)),
            ("rootDirectory", Some(text_of(files::parent(&project.manifest)))),
        ];

        let field = |(name, text): (&str, Option<Text>)| {
            let value = match text {
                Some(text) if self.is_run_by_program() => {
                    Value::new(ValueKind::String(text), span, Derivation::Composed { has_config: false })
                }
                _ => Value::unknown(Type::String, Attribute::from(Supplier::Pulumi).then(Accessor::of(name)), span),
            };
            FieldValue { name: name.into(), key: span, value }
        };
        Value::new(ValueKind::object(fields.map(field).into(), Extent::Complete), span, Derivation::Literal)
    }

    pub fn step(&mut self, receiver: &Value, access: Access) -> Receiver {
        let read = if let Some(handle) = receiver.resource() {
            self.resource_output(handle, receiver, access)
        } else if let Some(value) = self.exported_part(receiver, access) {
            Ok(Receiver { value, property: None })
        } else if let Some(schema_type) = receiver.schema_type() {
            self.typed_step(receiver, schema_type, access)
        } else {
            self.plain_step(receiver, access).map(|value| Receiver { value, property: None })
        };

        let Receiver { value, property } = read.unwrap_or_else(|miss| {
            self.note_miss(receiver, access, miss);
            Receiver { value: Value::faulty(access.segment.span), property: None }
        });
        Receiver { value: value.with_secrecy(receiver.secrecy).inheriting(receiver.handover()), property }
    }

    fn note_miss(&mut self, receiver: &Value, access: Access, miss: Miss) {
        let before = (access.before)();
        self.facts.push(Fact::Missed(Missed {
            receiver: receiver.clone(),
            before,
            segment: access.segment.clone(),
            miss,
        }));
    }

    fn plain_step(&mut self, receiver: &Value, access: Access) -> Result<Value, Miss> {
        let Segment { accessor, span } = access.segment;
        if let Some(child) = child(receiver, accessor) {
            return Ok(child.clone());
        }

        match (&receiver.kind, accessor) {
            (ValueKind::List(list), &Accessor::Index(index)) => {
                Ok(self.fail_on(receiver, *span, Failure::OutOfRange { index, length: list.items.len() }))
            }
            (ValueKind::Object(object), Accessor::Name(_) | Accessor::Quoted(_)) => match object.extent {
                Extent::Open => Ok(Value::unknown(Type::Any, as_written(access).then(accessor.clone()), *span)),
                Extent::Complete => Err(Miss::NotInValue),
            },
            _ => Err(Miss::WrongKind(receiver.static_type())),
        }
    }

    fn typed_step(&mut self, receiver: &Value, outer: &SchemaType, access: Access) -> Result<Receiver, Miss> {
        let Segment { accessor, span } = access.segment;
        let described = self.describe(&outer.ty, receiver, access)?;
        self.note_read_into_answer(receiver, access.segment);
        let content = if is_complete(receiver, accessor) {
            Some(self.plain_step(receiver, access)?)
        } else if matches!(accessor, Accessor::Index(..0)) {
            Some(self.fail(*span, Failure::FractionalIndex))
        } else {
            child(receiver, accessor).cloned()
        };

        let attribute = receiver.attribute().cloned().unwrap_or_else(|| as_written(access)).then(accessor.clone());
        let is_of_function = receiver.read_from().is_some_and(Attribute::is_of_function);
        let exposes = match receiver.exposes() {
            None if is_of_function && described.is_secret() => Some(attribute.clone()),
            inherited => inherited.cloned(),
        };
        let secrecy = if !described.is_secret() || receiver.dropped_secrets().is_some() {
            Secrecy::Public
        } else if is_of_function {
            Secrecy::Withheld
        } else {
            Secrecy::Secret
        };

        let may_be_absent = outer.may_be_absent || described.is_optional();
        let schema_type = SchemaType { ty: described.ty, may_be_absent, ..outer.clone() };
        let dropped =
            dropped_secrets::narrow(receiver, &schema_type, described.property.as_deref(), self.inputs.schemas);
        let value = described_value(content, schema_type, attribute, *span)
            .with_read_from(receiver.read_from().map(|read_from| read_from.then(accessor.clone())))
            .with_exposure(exposes)
            .with_dropped_secrets(dropped)
            .with_secrecy(secrecy);
        Ok(Receiver { value, property: described.property })
    }

    /// A resource's output: mocked, else what its component exports, else the input of that name, else unknown.
    fn resource_output(&mut self, handle: &Arc<Handle>, receiver: &Value, access: Access) -> Result<Receiver, Miss> {
        let Segment { accessor, span } = access.segment;
        let name = accessor.name().map_or("", |name| name);
        let described = self.describe(&receiver.static_type(), receiver, access)?;

        // A resource that was handed to a component is not among that component's own.
        let result = self.results.get(handle.declaration).and_then(Option::as_ref);
        let instance = result.and_then(|result| result.instance.as_deref()).filter(|own| own.handle.key == handle.key);
        let mocked = instance.and_then(|instance| instance.mock.as_ref()?.get(name));
        let content = mocked.cloned().or_else(|| instance?.echo(name));
        let is_secret = described.is_secret() || instance.is_some_and(|instance| instance.marks_secret(name));

        let schema_type = SchemaType {
            may_be_absent: described.is_optional(),
            ty: if matches!(name, "id" | "urn") { Type::String } else { described.ty },
            binding: handle.binding.clone(),
            certainty: if mocked.is_some() { Certainty::Answer } else { Certainty::Guess },
        };
        let attribute = Attribute::from(Supplier::Resource(handle.clone())).then(accessor.clone());
        let mut value = described_value(content, schema_type, attribute.clone(), *span)
            .with_read_from(Some(attribute))
            .with_secrecy(if is_secret { Secrecy::Secret } else { Secrecy::Public });
        if name == "outputs"
            && &*handle.token == token::STACK_REFERENCE
            && let Some(stack) = instance.and(result).and_then(|own| own.stack_references().next_back()?.exports())
        {
            value = value.with_export(Export::all_of(stack));
        }
        Ok(Receiver { value, property: described.property })
    }
}

pub(super) fn child<'a>(value: &'a Value, accessor: &Accessor) -> Option<&'a Value> {
    match accessor {
        Accessor::Index(index) => value.items().get(usize::try_from(*index).ok()?),
        Accessor::Name(name) | Accessor::Quoted(name) => value.get(name),
    }
}

/// Whether it is data that lacks the field. The engine's checker knows nothing of such an object's fields.
fn is_unset(value: &Value, accessor: &Accessor) -> bool {
    let is_data = match value.ty() {
        Some(ty) => matches!(ty, Type::Any),
        None => value.is_from_config() || value.export().is_some(),
    };
    is_data
        && matches!(value.kind, ValueKind::Object(_))
        && is_complete(value, accessor)
        && accessor.name().is_some_and(|name| value.get(name).is_none())
}

fn as_written(access: Access) -> Attribute {
    Supplier::OpenObject((access.before)().into()).into()
}

/// Whether what a typed value lacks is truly absent. A mock may be partial, but its lists are as long as it says.
fn is_complete(value: &Value, accessor: &Accessor) -> bool {
    if value.is_guessed() {
        return false;
    }
    match (&value.kind, accessor) {
        (ValueKind::Object(object), _) => {
            object.extent == Extent::Complete && value.read_from().and_then(Attribute::resource).is_none()
        }
        (ValueKind::List(_), Accessor::Index(_)) => true,
        _ => false,
    }
}

/// `content`, or an unknown, as the value of an `attribute` that a schema describes.
pub fn described_value(content: Option<Value>, schema_type: SchemaType, attribute: Attribute, span: Span) -> Value {
    let Some(content) = content else {
        return Value::new(ValueKind::unknown(attribute), span, Derivation::External).with_type(schema_type);
    };

    // An output that passes on another output waits for that one.
    let is_output = content.read_from().is_some();
    let mut kind = content.kind;
    if let ValueKind::Unknown(unknown) = &mut kind
        && !is_output
    {
        let awaits = attribute.standing_for(&unknown.awaits);
        Arc::make_mut(unknown).awaits = awaits;
    }
    Value::new(kind, span, Derivation::External).with_type(schema_type).with_secrecy(content.secrecy)
}

//! References, and reading a field or an item of a value.

use std::sync::Arc;

use super::evaluator::Evaluator;
use super::value::Typed;
use super::{
    Catalog, Derivation, Fact, Failure, FieldValue, Handle, Inputs, Instance, Miss, Provenance, Run, Secrecy, Value,
    ValueKind, dropped_secrets,
};
use crate::base::{Span, Text};
use crate::files;
use crate::program::{Reference, Segment, Target};
use crate::schema::{ObjectType, Property, Schemas, Type};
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
    /// The text before the segment, made only if it is needed.
    pub before: &'a dyn Fn() -> String,
    /// Whether the engine's checker looks at it.
    pub is_whole: bool,
}

/// Reads any `${...}` at the end of a run, for the editor.
pub struct Probe<'a>(Evaluator<'a>);

impl<'a> Probe<'a> {
    pub fn new(inputs: Inputs<'a>, catalog: &'a Catalog, run: &'a Run) -> Self {
        let mut evaluator =
            Evaluator::new(inputs, catalog, &run.template, run.stack.map(|stack| &inputs.project.stacks[stack]));
        evaluator.results.clone_from(&run.results);
        Self(evaluator)
    }

    pub fn read(&mut self, root: &Text, path: &[Segment]) -> Receiver {
        let value = self.0.root(root, Span::default());
        path.iter().fold(Receiver { value, property: None }, |receiver, segment| {
            self.0.step(&receiver.value, Access { segment, before: &String::new, is_whole: false })
        })
    }
}

impl Evaluator<'_> {
    pub fn reference(&mut self, reference: &Arc<Reference>) -> Value {
        let mut value = self.root(&reference.root.text, reference.span);
        let mut reads_output = false;
        for (index, segment) in reference.path.iter().enumerate() {
            reads_output |= matches!(value.kind, ValueKind::Resource(_));
            value = self
                .step(&value, Access { segment, before: &|| reference.prefix(index), is_whole: reference.is_whole })
                .value;
        }
        if reads_output { dropped_secrets::read_whole(value, reference, self.inputs.schemas) } else { value }
            .via(reference.span)
    }

    fn root(&mut self, name: &Text, span: Span) -> Value {
        let value = match self.template.resolve(name) {
            Target::Pulumi => return self.pulumi_object(span),
            Target::Declaration(index) => match &self.results[index] {
                Some(result) => result.value.clone(),
                None => Value::unknown(Type::Any, format!("{name}, which depends on itself"), span),
            },
            Target::Outside(key) => {
                self.supplied(&key, span).unwrap_or_else(|| Value::unknown(Type::Any, format!("config {key}"), span))
            }
        };
        // The runtime waits for all of a collection at once, so one secret in it marks whatever is read.
        if value.summary().secrecy == Secrecy::Secret { value.with_secrecy(Secrecy::Secret) } else { value }
    }

    fn pulumi_object(&self, span: Span) -> Value {
        let project = self.inputs.project;
        let is_program = self.template.component.is_none() || self.caller.is_some();
        let stack = self.stack.map(|stack| stack.name.clone()).or(self.inputs.scenario.stack_name.clone());
        let folder = |path: &std::path::Path| Some(Text::from(path.to_string_lossy()));
        let fields = [
            ("stack", stack.filter(|_| is_program)),
            ("project", Some(project.name.clone()).filter(|name| is_program && !name.contains("${"))),
            ("organization", None),
            ("cwd", self.working_folder().and_then(folder)),
            ("rootDirectory", folder(files::parent(&project.manifest)).filter(|_| is_program)),
        ];
        let field = |(name, text): (&str, Option<Text>)| {
            let known =
                text.map(|text| Value::new(ValueKind::String(text), span, Derivation::Composed { has_config: false }));
            FieldValue {
                name: name.into(),
                key: span,
                value: known.unwrap_or_else(|| Value::unknown(Type::String, format!("pulumi.{name}"), span)),
            }
        };
        Value::new(ValueKind::object(fields.into_iter().map(field).collect(), false), span, Derivation::Literal)
    }

    pub fn step(&mut self, receiver: &Value, access: Access) -> Receiver {
        let read = match (&receiver.kind, &receiver.typed) {
            (ValueKind::Resource(handle), _) => self.output(handle, receiver, access),
            (_, Some(typed)) => self.typed_step(receiver, typed, access),
            (_, None) => self.plain_step(receiver, access).map(|value| Receiver { value, property: None }),
        };
        let Receiver { value, property } = read.unwrap_or_else(|miss| {
            let (before, segment) = ((access.before)(), access.segment.clone());
            self.facts.push(Fact::Missed {
                receiver: receiver.clone(),
                before,
                segment,
                miss,
                is_whole: access.is_whole,
            });
            Receiver { value: Value::faulty(access.segment.span), property: None }
        });
        Receiver { value: value.with_secrecy(receiver.secrecy), property }
    }

    fn plain_step(&mut self, receiver: &Value, access: Access) -> Result<Value, Miss> {
        let Segment { accessor, span } = access.segment;
        match (&receiver.kind, accessor) {
            (ValueKind::List(list), &Accessor::Index(index)) => {
                let item = usize::try_from(index).ok().and_then(|index| list.items.get(index)).cloned();
                Ok(item.unwrap_or_else(|| self.fail(*span, Failure::OutOfRange { index, length: list.items.len() })))
            }
            (ValueKind::Object(object), Accessor::Name(name) | Accessor::Quoted(name)) => match receiver.get(name) {
                Some(value) => Ok(value.clone()),
                None if object.is_open => Ok(Value::unknown(Type::Any, accessor.after(&(access.before)()), *span)),
                None => Err(Miss::NotInValue),
            },
            _ => Err(Miss::WrongKind(receiver.static_type())),
        }
    }

    fn typed_step(&mut self, receiver: &Value, typed: &Typed, access: Access) -> Result<Receiver, Miss> {
        let accessor = &access.segment.accessor;
        let (ty, property) = self.type_step(&typed.ty, receiver, access)?;
        // A computed answer is complete. A mock may be partial, but a list of its is as long as it says.
        let is_complete = typed.is_answer
            && match (&receiver.kind, accessor) {
                (ValueKind::Object(object), _) => !object.is_open && typed.provenance != Provenance::Resource,
                (ValueKind::List(_), Accessor::Index(_)) => true,
                _ => false,
            };
        let content = match accessor {
            _ if is_complete => Some(self.plain_step(receiver, access)?),
            Accessor::Index(index) => {
                usize::try_from(*index).ok().and_then(|index| receiver.items().get(index)).cloned()
            }
            Accessor::Name(name) | Accessor::Quoted(name) => receiver.get(name).cloned(),
        };
        let is_secret = property.as_ref().is_some_and(|property| property.is_secret);
        let path: Text = accessor.after(&typed.path).into();
        let is_exposed = is_secret && typed.provenance == Provenance::Invoke;
        let child = Typed {
            exposes: typed.exposes.clone().or_else(|| is_exposed.then(|| path.clone())),
            may_be_absent: typed.may_be_absent || property.as_ref().is_some_and(|property| !property.is_required),
            loss: typed
                .loss
                .as_ref()
                .and_then(|loss| dropped_secrets::narrow(loss, typed, &ty, property.as_deref(), self.inputs.schemas)),
            ty,
            path,
            ..typed.clone()
        };
        let secrecy = match typed.provenance {
            _ if !is_secret || typed.loss.is_some() => Secrecy::Public,
            Provenance::Invoke => Secrecy::Withheld,
            _ => Secrecy::Secret,
        };
        Ok(Receiver { value: with_type(content, child, access.segment.span).with_secrecy(secrecy), property })
    }

    fn type_step(
        &mut self,
        ty: &Type,
        receiver: &Value,
        access: Access,
    ) -> Result<(Type, Option<Arc<Property>>), Miss> {
        let alternatives = ty.alternatives(self.inputs.schemas);
        let mut steps = alternatives.iter().map(|alternative| match (alternative, &access.segment.accessor) {
            (Type::Any, _) => Ok((Type::Any, None)),
            (Type::List(item), Accessor::Index(_)) | (Type::Map(item), Accessor::Name(_) | Accessor::Quoted(_)) => {
                Ok(((**item).clone(), None))
            }
            (Type::Resource(member), Accessor::Name(name))
                if &**name == "urn" || (&**name == "id" && !member.is_component) =>
            {
                Ok((Type::String, None))
            }
            (Type::Resource(member), _) => {
                self.property(&member.output_fields().cloned().unwrap_or_default(), receiver, access)
            }
            (Type::Object(object), _) => self.property(object, receiver, access),
            (other, _) => Err(Miss::WrongKind(other.clone())),
        });
        let first = steps.next().unwrap_or(Ok((Type::Any, None)));
        steps.fold(first, |best, next| match (best, next) {
            (Ok((one, _)), Ok((other, _))) if one.to_string() != other.to_string() => Ok((Type::Any, None)),
            (best @ Ok(_), _) | (best @ Err(Miss::NotInType(_)), Err(_)) => best,
            (_, next) => next,
        })
    }

    fn property(
        &mut self,
        object: &Arc<ObjectType>,
        receiver: &Value,
        access: Access,
    ) -> Result<(Type, Option<Arc<Property>>), Miss> {
        let accessor = &access.segment.accessor;
        let Some(name) = accessor.name() else { return Err(Miss::WrongKind(Type::Object(object.clone()))) };
        let exact = object.property(name);
        let property = exact.or_else(|| object.snake_case_twin(name)).ok_or_else(|| Miss::NotInType(object.clone()))?;
        if access.is_whole && matches!(accessor, Accessor::Quoted(_)) {
            return Err(Miss::NeedsDot);
        }
        if object.is_left_in_snake_case(&property.name) {
            let (span, is_camel) = (access.segment.span, exact.is_none());
            let (name, binding) = (property.name.clone(), receiver.binding().cloned());
            self.facts.push(Fact::SnakeCase { span, name, is_camel, is_refused: is_camel && access.is_whole, binding });
        }
        Ok((property.ty.clone(), Some(property.clone())))
    }

    /// A resource's output: mocked, else what its component exports, else the input of that name, else unknown.
    fn output(&mut self, handle: &Arc<Handle>, receiver: &Value, access: Access) -> Result<Receiver, Miss> {
        let (ty, property) = self.type_step(&receiver.static_type(), receiver, access)?;
        let Segment { accessor, span } = access.segment;
        let name = accessor.name().map_or("", |name| name);
        let result = self.results.get(handle.declaration).cloned().flatten();
        let instance = result
            .as_ref()
            .and_then(|result| result.instance.as_deref())
            .filter(|instance| instance.handle.key == handle.key);
        let answer = instance.and_then(|instance| instance.mock.as_ref()?.get(name));
        let content = answer.cloned().or_else(|| instance?.echo(name));
        let is_marked = instance.is_some_and(|instance| instance.marks_secret(name));
        let typed = Typed {
            ty: if matches!(name, "id" | "urn") { Type::String } else { ty },
            // The name, unlike the key, outlives a rename.
            path: accessor.after(&handle.name).into(),
            provenance: Provenance::Resource,
            binding: handle.binding.clone(),
            is_answer: answer.is_some(),
            may_be_absent: property.as_ref().is_some_and(|property| !property.is_required),
            ..Typed::default()
        };
        let is_secret = is_marked || property.as_ref().is_some_and(|property| property.is_secret);
        let value =
            with_type(content, typed, *span).with_secrecy(if is_secret { Secrecy::Secret } else { Secrecy::Public });
        Ok(Receiver { value, property })
    }
}

/// `content`, or an unknown, as the value of something that a schema describes.
pub fn with_type(content: Option<Value>, mut typed: Typed, span: Span) -> Value {
    let Some(content) = content else {
        return Value::new(ValueKind::Unknown(None), span, Derivation::External).with_type(typed);
    };
    if content.is_unknown() && content.provenance() != Provenance::Other {
        typed.path = content.waits_for().cloned().unwrap_or(typed.path);
    }
    Value::new(content.kind, span, Derivation::External).with_type(typed).with_secrecy(content.secrecy)
}

impl Instance {
    fn echo(&self, name: &str) -> Option<Value> {
        match (&self.expansion, name) {
            (Some((_, outputs)), _) => outputs.get(name).cloned(),
            (None, "id") => self.read.clone(),
            (None, "urn") => None,
            (None, _) => self
                .inputs
                .get(name)
                .filter(|input| !input.is_null())
                .map(|input| input.clone().with_secrecy(self.inputs.secrecy)),
        }
    }

    pub fn option(&self, name: &str) -> Option<&Value> {
        self.options.iter().find(|(word, _)| word.name == name).map(|(_, value)| value)
    }

    fn marks_secret(&self, output: &str) -> bool {
        self.option("additionalSecretOutputs")
            .is_some_and(|names| names.items().iter().any(|name| name.string().is_some_and(|name| **name == *output)))
    }
}

impl Type {
    /// The object type that a value of this type has fields by.
    pub fn fields(&self, schemas: &dyn Schemas) -> Vec<Arc<ObjectType>> {
        let fields = |alternative| match alternative {
            Self::Object(object) => Some(object),
            Self::Resource(member) => member.output_fields().cloned(),
            _ => None,
        };
        self.alternatives(schemas).into_iter().filter_map(fields).collect()
    }
}

//! Reading another stack's outputs. A value that crosses is built anew, so that it holds no place of the other project.

use std::sync::Arc;

use super::{Export, Exports};
use crate::analysis::access::{Access, child};
use crate::analysis::evaluator::Evaluator;
use crate::analysis::{
    Attribute, Derivation, Extent, Fact, FieldValue, SchemaType, Secrecy, Supplier, Value, ValueKind,
};
use crate::base::{Span, Text};
use crate::program::Segment;
use crate::schema::{Schemas, Type};
use crate::syntax::interpolation::Accessor;

/// A read of an output, whether or not the stack exports it.
#[derive(Clone)]
pub struct OutputRead {
    pub name: Text,
    pub span: Span,
    /// Whether the text at `span` is just the name.
    pub is_written_out: bool,
    pub stack: Arc<Exports>,
}

impl OutputRead {
    pub fn is_missing(&self) -> bool {
        self.stack.outputs.get(&self.name).is_none() && !self.stack.outputs.is_open_object()
    }
}

impl Export {
    /// A reference's `outputs`.
    pub fn all_of(stack: &Arc<Exports>) -> Self {
        Self { stack: stack.clone(), content: stack.outputs.clone() }
    }

    /// Whether it is a reference's `outputs`, and not one of them.
    pub fn is_all(&self) -> bool {
        match (&self.content.kind, &self.stack.outputs.kind) {
            (ValueKind::Object(own), ValueKind::Object(all)) => Arc::ptr_eq(own, all),
            _ => false,
        }
    }

    /// The export that it passes on from a third stack, else itself.
    pub fn origin(&self) -> &Self {
        self.content.export().map_or(self, |earlier| earlier.origin())
    }
}

impl Evaluator<'_> {
    /// `fn::stackReference`
    pub fn stack_output(&mut self, stack: &Value, output: &Value, span: Span) -> Value {
        let awaits = Attribute::from(Supplier::Stack(stack.string().cloned().unwrap_or_default()));
        let exports = self.refer_to(stack);
        let name = output.string().filter(|_| output.secrecy == Secrecy::Public);
        let read = exports.zip(name).and_then(|(exports, name)| {
            let content = self.output_named(&exports, name, output.span)?;
            self.import(Export { stack: exports, content }, &awaits, output.span)
        });
        read.map_or_else(|| Value::unknown(Type::Any, awaits, span), |value| value.via(span))
    }

    /// The part of another stack's value that `access` reads, unless the receiver has it: a mock comes first.
    pub fn exported_part(&mut self, receiver: &Value, access: Access) -> Option<Value> {
        let Segment { accessor, span } = access.segment;
        let export = receiver.export().filter(|_| child(receiver, accessor).is_none())?.origin();
        let attribute = receiver.attribute()?.then(accessor.clone());

        let part = if export.is_all() {
            Export { stack: export.stack.clone(), content: self.output_named(&export.stack, accessor.name()?, *span)? }
        } else {
            let Export { stack, content } = export;
            Export { stack: stack.clone(), content: child(content, accessor)?.clone().with_secrecy(receiver.secrecy) }
        };

        // Building a whole collection for each read of one of its entries would take quadratic time.
        if access.next.and_then(|next| child(&part.content, next)).is_some_and(|entry| !entry.is_null()) {
            let secrecy = part.content.summary().secrecy;
            return Some(Value::unknown(Type::Any, attribute, *span).with_secrecy(secrecy).with_export(part));
        }
        self.import(part, &attribute, *span)
    }

    fn output_named(&mut self, stack: &Arc<Exports>, name: &Text, span: Span) -> Option<Value> {
        let written = self.inputs.project.sources.text(span);
        let is_written_out = !name.is_empty() && *written.trim_matches(['"', '\'']) == **name;
        let quotes = u32::from(is_written_out && written.len() == name.len() + 2);
        let span = Span { start: span.start + quotes, end: span.end - quotes, ..span };
        self.facts.push(Fact::OutputRead(OutputRead {
            name: name.clone(),
            span,
            is_written_out,
            stack: stack.clone(),
        }));
        stack.outputs.get(name).cloned()
    }

    fn import(&mut self, export: Export, attribute: &Attribute, span: Span) -> Option<Value> {
        if export.content.is_null() || !self.spend(export.content.summary().size, span) {
            return None;
        }
        Some(Importer { schemas: self.inputs.schemas, stack: &export.stack, span }.value(&export.content, attribute))
    }
}

struct Importer<'a> {
    schemas: &'a dyn Schemas,
    stack: &'a Arc<Exports>,
    span: Span,
}

impl Importer<'_> {
    /// What is secret, or not known in full, is an unknown that awaits `attribute`.
    fn value(&self, content: &Value, attribute: &Attribute) -> Value {
        let summary = content.summary();
        let is_guess = content.is_guessed() && content.read_from().is_some();
        let is_known = !summary.has_unknown && summary.secrecy == Secrecy::Public;
        let known =
            if is_known && !(is_guess && content.is_collection()) { self.kind(content, attribute) } else { None };

        let is_certain = known.is_some() && !is_guess;
        let kind = known.unwrap_or_else(|| ValueKind::unknown(attribute.clone()));
        let mut value = Value::new(kind, self.span, Derivation::External).with_secrecy(summary.secrecy);
        if !is_certain {
            value = value.with_type(SchemaType::of(self.type_of(content))).with_read_from(Some(attribute.clone()));
        }
        value.with_export(Export { stack: self.stack.clone(), content: content.clone() })
    }

    fn kind(&self, content: &Value, attribute: &Attribute) -> Option<ValueKind> {
        match &content.kind {
            ValueKind::List(list) => {
                let item = |(index, item)| self.value(item, &attribute.then(Accessor::Index(index)));
                Some(ValueKind::list((0..).zip(&list.items).map(item).collect()))
            }
            ValueKind::Object(object) if object.extent == Extent::Complete => {
                let field = |FieldValue { name, value, .. }: &FieldValue| FieldValue {
                    name: name.clone(),
                    key: self.span,
                    value: self.value(value, &attribute.then(Accessor::of(name))),
                };
                Some(ValueKind::object(object.fields.iter().map(field).collect(), Extent::Complete))
            }
            ValueKind::Null | ValueKind::Bool(_) | ValueKind::Number(_) | ValueKind::String(_) => {
                Some(content.kind.clone())
            }
            ValueKind::Object(_) | ValueKind::Blob(..) | ValueKind::Resource(_) | ValueKind::Unknown(_) => None,
        }
    }

    fn type_of(&self, content: &Value) -> Type {
        if content.ty().is_some() || content.items().is_empty() {
            return self.plain_type(&content.static_type());
        }
        let types: Vec<Type> = content.items().iter().map(|item| self.type_of(item)).collect();
        let first = types[0].to_string();
        Type::list_of(if types.iter().all(|ty| ty.to_string() == first) { types[0].clone() } else { Type::Any })
    }

    /// An output is stored as plain data, so it keeps its shape and loses the schema's names.
    fn plain_type(&self, ty: &Type) -> Type {
        match ty.resolve(self.schemas) {
            scalar @ (Type::Bool | Type::Integer | Type::Number | Type::String) => scalar,
            Type::Enum(values) => self.plain_type(&values.base),
            Type::List(item) => Type::list_of(self.plain_type(&item)),
            Type::Map(item) => Type::Map(Arc::new(self.plain_type(&item))),
            Type::Object(_) => Type::Map(Arc::default()),
            _ => Type::Any,
        }
    }
}

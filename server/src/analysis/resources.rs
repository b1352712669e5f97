//! Resources: their inputs as they would be sent.

use std::sync::Arc;

use super::evaluator::Evaluator;
use super::{Derivation, FieldValue, Handle, Instance, Secrecy, SinkKind, Strictness, Value, ValueKind};
use crate::base::Text;
use crate::program::{Declaration, Resource, TokenUse};
use crate::schema::{Member, ObjectType, Type};

impl Evaluator<'_> {
    pub fn resource(&mut self, index: usize, declaration: &Declaration, resource: &Resource) -> Arc<Instance> {
        let subject =
            TokenUse::of_resource(resource).map(|node| self.catalog.subject(self.template, node, self.inputs.schemas));
        let member = subject.as_ref().and_then(|subject| subject.member()).cloned();
        let own_name = resource.name.as_ref().map_or(&declaration.name, |name| &name.text);
        let (key, name): (Text, Text) = match self.caller.map(|caller| caller.handle) {
            Some(owner) => {
                (format!("{}/{}", owner.key, declaration.name).into(), format!("{}-{own_name}", owner.name).into())
            }
            None => (declaration.name.clone(), own_name.clone()),
        };
        let written = resource.token.as_ref().map(|token| token.text.clone()).unwrap_or_default();
        let token = member.as_ref().map_or(written, |member| member.token.clone());
        let binding = subject.as_ref().and_then(|subject| subject.binding.clone());
        let plugin = subject.as_ref().and_then(|subject| subject.plugin);
        let handle = Arc::new(Handle { key, name, token, member: member.clone(), binding, declaration: index });

        let given = if resource.is_read() { &resource.get_state } else { &resource.properties };
        let inputs = match given {
            Some(expr) => self.expr(expr),
            None => Value::new(ValueKind::object(Vec::new(), false), declaration.key, Derivation::Literal),
        };
        let (expected, strictness) = match member.as_deref() {
            None => (Type::Any, Strictness::Partial),
            Some(member) if resource.is_read() => (member.outputs.clone(), Strictness::Partial),
            Some(member) if resource.is_partial || (given.is_none() && member.is_provider()) => {
                (Type::Object(member.inputs.clone()), Strictness::Partial)
            }
            Some(member) => (
                Type::Object(member.inputs.clone()),
                if given.is_some() { Strictness::Engine } else { Strictness::Unchecked },
            ),
        };
        let inputs = self.send(SinkKind::Resource, subject, inputs, &expected, declaration.key, strictness);
        self.find_chart(&handle, &inputs);
        let inputs = match &member {
            Some(member) => as_sent(inputs, member, &declaration.name),
            None => inputs,
        };
        let options = self.options(&resource.options);
        let parent = options.iter().find_map(|(word, value)| match &value.kind {
            ValueKind::Resource(parent) if word.name == "parent" => Some(parent.key.clone()),
            _ => None,
        });
        Arc::new(Instance {
            read: resource.get_id.as_ref().map(|id| self.read_id(id)),
            parent: parent.or_else(|| self.caller.map(|caller| caller.handle.key.clone())),
            mock: self.inputs.scenario.mocks.outputs_of(&handle).cloned(),
            expansion: plugin.and_then(|plugin| self.expand(plugin, &handle, &inputs, declaration.key)),
            handle,
            inputs,
            options,
        })
    }

    fn find_chart(&mut self, handle: &Handle, inputs: &Value) {
        let is_local =
            |chart: &&Value| chart.string().is_some_and(|path| path.starts_with("./") || path.starts_with("../"));
        if let Some(chart) =
            inputs.get("chart").filter(is_local).filter(|_| handle.token.starts_with("kubernetes:helm.sh/"))
        {
            self.find_file(chart, true);
        }
    }
}

/// The inputs with what the runtime adds: the schema's constants and secret marks.
fn as_sent(mut inputs: Value, member: &Member, key: &Text) -> Value {
    let span = inputs.span;
    let field = |name: &Text, value| FieldValue { name: name.clone(), key: span, value };
    let mut fields = match inputs.waits_for().filter(|_| inputs.is_unknown()) {
        Some(path) => member
            .inputs
            .properties
            .iter()
            .map(|each| field(&each.name, Value::unknown(each.ty.clone(), path.clone(), span)))
            .collect(),
        None => inputs.fields().to_vec(),
    };
    for field in &mut fields {
        if member.inputs.property(&field.name).is_some_and(|property| property.is_secret) {
            field.value.secrecy = Secrecy::Secret;
        }
    }
    for property in member.output_fields().map_or(&[][..], |outputs: &Arc<ObjectType>| &outputs.properties) {
        if let Some(constant) = &property.constant {
            fields.retain(|field| field.name != property.name);
            fields.push(field(&property.name, Value::from_json(constant, span, &Derivation::External)));
        }
    }
    if &*member.token == "pulumi:pulumi:StackReference" && inputs.get("name").is_none() {
        fields.push(field(&"name".into(), Value::new(ValueKind::String(key.clone()), span, Derivation::Literal)));
    }
    inputs.kind = ValueKind::object(fields, false);
    inputs
}

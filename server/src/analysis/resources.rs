//! Resources: their inputs as they would be sent.

use std::sync::{Arc, OnceLock};

use super::components::Expansion;
use super::evaluator::{Evaluator, Recipient};
use super::options::drop_ignored_aliases;
use super::state::Present;
use super::{
    Derivation, Extent, FieldValue, Handle, PathUse, Secrecy, Sink, SinkKind, Strictness, Subject, Value, ValueKind,
};
use crate::base::{Span, Text};
use crate::knowledge::providers;
use crate::program::language::Keyword;
use crate::program::{Declaration, Resource, TokenUse};
use crate::schema::request::package_of;
use crate::schema::{Member, Type, token};

/// A resource as the engine would register it.
pub struct Instance {
    pub handle: Arc<Handle>,
    pub inputs: Value,
    pub options: Vec<(&'static Keyword, Value)>,
    /// The places of the aliases that the runtime passes over, which `options` therefore lacks.
    pub ignored_aliases: Vec<Span>,
    /// The `defaultProvider` that it is given.
    pub default_provider: Option<Arc<Handle>>,
    /// The id, for a resource that is read and not created.
    pub read: Option<Value>,
    /// The parent's key.
    pub parent: Option<Text>,
    pub mock: Option<Value>,
    /// For a component written in YAML.
    pub expansion: Option<Expansion>,
    /// Whether it may exist already, with other values for the inputs whose changes it ignores.
    is_redeployed: bool,
}

impl Evaluator<'_> {
    pub fn resource(&mut self, index: usize, declaration: &Declaration, resource: &Resource) -> Arc<Instance> {
        let subject =
            TokenUse::of_resource(resource).map(|node| self.catalog.subject(self.template, node, self.inputs.schemas));
        let plugin = subject.as_ref().and_then(|subject| subject.plugin);
        let handle = Arc::new(self.handle(index, declaration, resource, subject.as_ref()));

        let mut inputs = self.send_inputs(declaration, resource, subject);
        let misfits = match (plugin, self.sinks.last()) {
            (Some(_), Some(sink)) => misfits(sink),
            _ => Vec::new(),
        };
        if let Some(chart) = providers::local_chart_input(&handle.token).and_then(|name| inputs.get(name))
            && chart.string().is_some_and(|path| path.starts_with("./") || path.starts_with("../"))
        {
            self.find_file(chart, PathUse::Chart);
        }
        if resource.is_read() && resource.get_id.is_none() {
            // With no id the runtime creates the resource, and never looks at the state.
            inputs.kind = ValueKind::empty_object();
        }
        if let Some(member) = &handle.member {
            inputs = as_sent(inputs, member, &declaration.name);
        }

        let mut options = self.options(&resource.options);
        let aliases = options.iter_mut().find(|(option, _)| option.name == "aliases");
        let ignored_aliases = match (resource.options.get("aliases"), aliases) {
            (Some(written), Some((_, aliases))) => drop_ignored_aliases(written, aliases),
            _ => Vec::new(),
        };

        let own_parent = options.iter().find(|(option, _)| option.name == "parent");
        let parent = match own_parent.and_then(|(_, parent)| parent.resource()) {
            Some(parent) => Some(parent.key.clone()),
            None => self.caller.map(|caller| caller.handle.key.clone()),
        };

        let read = resource.get_id.as_ref().map(|id| self.read_id(id));
        let present = Present {
            handle: &handle,
            inputs: &inputs,
            options: &options,
            read: read.as_ref(),
            is_expanded: plugin.is_some(),
            span: declaration.key,
        };
        let mock = self.inputs.scenario.mocks.of_resource(&handle).map(|mock| mock.value.clone());

        Arc::new(Instance {
            mock: mock.or_else(|| self.recall(&present)),
            read,
            expansion: plugin.and_then(|plugin| self.expand(plugin, &handle, &inputs, &misfits, declaration.key)),
            default_provider: self.default_provider(resource),
            is_redeployed: self.is_compared(),
            ignored_aliases,
            parent,
            handle,
            inputs,
            options,
        })
    }

    fn default_provider(&self, resource: &Resource) -> Option<Arc<Handle>> {
        if resource.options.get("provider").is_some() {
            return None;
        }
        let provider = self.template.provider_of(TokenUse::of_resource(resource)?)?;
        let result = self.results[*self.template.names.get(&provider.name)?].as_ref()?;
        result.value.resource().cloned()
    }

    fn handle(
        &self,
        index: usize,
        declaration: &Declaration,
        resource: &Resource,
        subject: Option<&Subject>,
    ) -> Handle {
        let mut key = declaration.name.clone();
        let mut name = resource.name.as_ref().map_or(&declaration.name, |name| &name.text).clone();
        if let Some(caller) = self.caller {
            key = format!("{}/{key}", caller.handle.key).into();
            name = format!("{}-{name}", caller.handle.name).into();
        }

        let member = subject.and_then(Subject::member).cloned();
        let token = match &member {
            Some(member) => member.token.clone(),
            None => resource.token.as_ref().map(|token| token.text.clone()).unwrap_or_default(),
        };
        let binding = subject.and_then(|subject| subject.binding.clone());
        Handle {
            key,
            name,
            token,
            member,
            binding,
            declaration: index,
            is_read: resource.is_read(),
            identity: OnceLock::new(),
        }
    }

    fn send_inputs(&mut self, declaration: &Declaration, resource: &Resource, subject: Option<Subject>) -> Value {
        let given = if resource.is_read() { &resource.get_state } else { &resource.properties };
        let inputs = match given {
            Some(expr) => self.expr(expr),
            None => Value::new(ValueKind::empty_object(), declaration.key, Derivation::Literal),
        };

        let member = subject.as_ref().and_then(Subject::member);
        let expected = match member {
            None => Type::Any,
            Some(member) if resource.is_read() => member.outputs.clone(),
            Some(member) => Type::Object(member.inputs.clone()),
        };
        let strictness = match member {
            _ if resource.is_read() || resource.is_partial => Strictness::Partial,
            Some(_) if given.is_some() => Strictness::Engine,
            Some(member) if !member.is_provider() => Strictness::Unchecked,
            _ => Strictness::Partial,
        };
        self.send(inputs, Recipient { kind: SinkKind::Resource, subject, expected, strictness, site: declaration.key })
    }
}

impl Instance {
    pub fn option(&self, name: &str) -> Option<&Value> {
        self.options.iter().find(|(option, _)| option.name == name).map(|(_, value)| value)
    }

    /// The `provider` that the engine does not apply to it, since that is of another package.
    pub fn foreign_provider(&self) -> Option<&Value> {
        let member = self.handle.member.as_ref().filter(|member| !member.is_component && !member.is_provider())?;
        let option = self.option("provider")?;
        let package = option.resource()?.token.strip_prefix(token::PROVIDER_PREFIX)?;
        if package == package_of(&member.token) { None } else { Some(option) }
    }

    /// Its options by name, but for a provider that the engine ignores.
    pub fn applied_options(&self) -> impl Iterator<Item = (&'static str, &Value)> {
        let has_foreign_provider = self.foreign_provider().is_some();
        let options = self.options.iter().map(|(option, value)| (option.name, value));
        options.filter(move |(name, _)| *name != "provider" || !has_foreign_provider)
    }

    /// What an output will probably be, going by the program alone.
    pub(super) fn echo(&self, name: &str) -> Option<Value> {
        if let Some(expansion) = &self.expansion {
            return expansion.outputs.get(name).cloned();
        }
        match name {
            "id" => self.read.clone(),
            "urn" => None,
            _ if self.is_redeployed && self.ignores_changes_in(name) => None,
            _ => {
                let input = self.inputs.get(name).filter(|input| !input.is_null())?;
                Some(input.clone().with_secrecy(self.inputs.secrecy))
            }
        }
    }

    /// Whether `ignoreChanges` names an input, or a part of it.
    fn ignores_changes_in(&self, input: &str) -> bool {
        let paths = self.option("ignoreChanges").map_or(&[][..], Value::items);
        let mut roots = paths.iter().filter_map(|path| path.string()?.split(['.', '[']).next());
        roots.any(|root| root == input || root == "*") && self.inputs.get(input).is_some()
    }

    pub(super) fn marks_secret(&self, output: &str) -> bool {
        let marked = self.option("additionalSecretOutputs").map_or(&[][..], Value::items);
        marked.iter().filter_map(Value::string).any(|name| **name == *output)
    }
}

/// The names of the inputs that hold a fault.
fn misfits(sink: &Sink) -> Vec<Text> {
    let faulty = sink.parts.iter().filter(|part| part.is_faulty());
    let inputs = faulty.filter_map(|part| sink.ancestry(part).find(|holder| holder.parent == Some(0)));
    let mut names: Vec<Text> = inputs.filter_map(|input| input.name().cloned()).collect();
    names.dedup();
    names
}

/// The inputs with what the runtime adds: the schema's constants and secret marks.
fn as_sent(mut inputs: Value, member: &Member, key: &Text) -> Value {
    let span = inputs.span;
    let field = |name: &Text, value| FieldValue { name: name.clone(), key: span, value };
    let mut fields = inputs.fields().to_vec();
    if let Some(unknown) = inputs.as_unknown() {
        for property in &member.inputs.properties {
            fields.push(field(&property.name, Value::unknown(property.ty.clone(), unknown.awaits.clone(), span)));
        }
    }

    for field in &mut fields {
        if member.inputs.property(&field.name).is_some_and(|property| property.is_secret) {
            field.value.secrecy = Secrecy::Secret;
        }
    }
    for property in member.output_fields().iter().flat_map(|outputs| &outputs.properties) {
        if let Some(constant) = &property.constant {
            fields.retain(|field| field.name != property.name);
            fields.push(field(&property.name, Value::from_json(constant, span, &Derivation::External)));
        }
    }
    if &*member.token == token::STACK_REFERENCE && inputs.get("name").is_none() {
        fields.push(field(&"name".into(), Value::new(ValueKind::String(key.clone()), span, Derivation::Literal)));
    }

    inputs.kind = ValueKind::object(fields, Extent::Complete);
    inputs
}

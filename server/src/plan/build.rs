//! An evaluated program as a plan.

use serde_json::{Map, Value as Json, json};

use super::{Plan, PlannedInvoke, PlannedResource, dependencies, markers};
use crate::analysis::{Instance, Lineage, Run, Secrecy, Sink, SinkKind, Value, ValueKind, go};
use crate::diagnostics::masking::Redactor;
use crate::program::{Body, Project};
use crate::schema::token;

pub fn plan(project: &Project, run: Option<&Run>, redactor: &Redactor) -> Plan {
    let mut plan = Plan::default();
    let Some(run) = run else { return plan };
    let writer = Writer { project, redactor };
    writer.resources(run, &mut plan.resources);

    for (resource, lineage) in plan.resources.iter_mut().zip(planned_lineages(run)) {
        let is_provider = resource.token.starts_with(token::PROVIDER_PREFIX);
        resource.provider = lineage.provider().filter(|_| !is_provider).map(|provider| provider.key.to_string());
    }

    for (declaration, result) in run.template.declarations.iter().zip(&run.results) {
        let Some(result) = result else { continue };
        if matches!(declaration.body, Body::Output(_)) && !result.value.is_null() {
            plan.outputs.insert(declaration.name.to_string(), writer.value(&result.value));
        }
        plan.invokes.extend(result.sinks.iter().filter_map(|sink| writer.call(sink)));
    }
    plan
}

/// One value as a plan would hold it.
pub fn shown(value: &Value, project: &Project, redactor: &Redactor) -> Json {
    Writer { project, redactor }.value(value)
}

struct Writer<'a> {
    project: &'a Project,
    redactor: &'a Redactor,
}

impl Writer<'_> {
    fn resources(&self, run: &Run, out: &mut Vec<PlannedResource>) {
        let reached = dependencies::of_resources(run);
        for &index in &run.template.order {
            let Some(own) = run.instance(index).filter(|own| !own.handle.token.is_empty()) else { continue };
            let others = reached[index].iter().filter(|&&other| other != index);
            let dependencies = others.filter_map(|&other| Some(run.instance(other)?.handle.key.to_string()));
            out.push(PlannedResource { dependencies: dependencies.collect(), ..self.resource(own) });
            if let Some(expansion) = &own.expansion {
                self.resources(&expansion.run, out);
            }
        }
    }

    fn resource(&self, instance: &Instance) -> PlannedResource {
        let handle = &instance.handle;
        let options = instance.applied_options().map(|(name, value)| (name.to_owned(), self.value(value)));
        PlannedResource {
            key: handle.key.to_string(),
            name: handle.name.to_string(),
            token: handle.token.to_string(),
            parent: instance.parent.as_deref().map(str::to_owned),
            inputs: self.inputs(&instance.inputs),
            options: options.collect(),
            dependencies: Vec::new(),
            read: instance.read.as_ref().map(|id| self.value(id)),
            provider: None,
        }
    }

    fn inputs(&self, inputs: &Value) -> Map<String, Json> {
        if inputs.is_unknown()
            && let Json::Object(marker) = self.value(inputs)
        {
            return marker;
        }
        set_inputs(inputs).map(|(name, input)| (name.to_owned(), self.value(&input))).collect()
    }

    fn call(&self, sink: &Sink) -> Option<PlannedInvoke> {
        let (node, function) = call_of(sink, self.project)?;
        Some(PlannedInvoke { node, function, arguments: self.value(sink.value()) })
    }

    fn value(&self, value: &Value) -> Json {
        if value.secrecy == Secrecy::Secret {
            return markers::secret();
        }
        if is_withheld(value, self.redactor) {
            return markers::withheld();
        }

        match &value.kind {
            ValueKind::List(list) => list.items.iter().map(|item| self.value(item)).collect(),
            ValueKind::Object(_) => set_fields(value).map(|(name, field)| (name, self.value(field))).collect(),
            ValueKind::Resource(handle) => markers::resource(&handle.name),
            ValueKind::Unknown(unknown) => markers::unknown(unknown),
            ValueKind::Blob(builtin, argument) => {
                let (marker, field) = markers::of_blob(*builtin);
                json!({ marker: { field: self.value(argument) } })
            }
            ValueKind::Null | ValueKind::Bool(_) | ValueKind::Number(_) | ValueKind::String(_) => scalar(value),
        }
    }
}

/// Those of a plan's resources, in its order. A resource with no type is in no plan.
pub(super) fn planned_lineages(run: &Run) -> impl Iterator<Item = Lineage<'_>> {
    run.lineages().into_iter().filter(|lineage| !lineage.instance.handle.token.is_empty())
}

/// The engine drops a null from a map, though not from a list.
pub(super) fn set_fields(object: &Value) -> impl Iterator<Item = (&str, &Value)> {
    object.fields().iter().filter(|field| !field.value.is_null()).map(|field| (&*field.name, &field.value))
}

/// Where all of a resource's inputs are secret, each is so on its own.
pub(super) fn set_inputs(inputs: &Value) -> impl Iterator<Item = (&str, Value)> {
    set_fields(inputs).map(|(name, input)| (name, input.clone().with_secrecy(inputs.secrecy)))
}

/// An invoke's path in the program, and its function.
pub(super) fn call_of(sink: &Sink, project: &Project) -> Option<(String, String)> {
    let SinkKind::Invoke(invoke) = &sink.kind else { return None };
    let path = project.sources.get(invoke.key.file).root()?.path_to(invoke.key);
    let node = path.rsplit_once(".fn::").map_or(path.as_str(), |(owner, _)| owner);
    Some((node.to_owned(), sink.member().map_or(&invoke.token.text, |member| &member.token).to_string()))
}

/// Whether a value must not be shown, though the engine would not mark it.
pub(super) fn is_withheld(value: &Value, redactor: &Redactor) -> bool {
    match (value.secrecy, value.string(), value.pieces()) {
        (Secrecy::Secret, ..) => false,
        (Secrecy::Withheld, _, pieces) => pieces.is_some() || !value.is_unknown(),
        (Secrecy::Public, Some(text), _) => redactor.finds_in(text),
        (Secrecy::Public, None, pieces) => pieces.is_some_and(|pieces| redactor.finds_in(&pieces.to_string())),
    }
}

pub(super) fn scalar(value: &Value) -> Json {
    match value.kind {
        ValueKind::Number(number) => go::json_number(number).unwrap_or_else(|| go::float(number).into()),
        _ => value.reveal().unwrap_or_default(),
    }
}

//! An evaluated program as a plan.

use std::collections::BTreeSet;
use std::rc::Rc;

use serde_json::{Map, Value as Json, json};

use super::{Plan, PlannedInvoke, PlannedResource, WITHHELD};
use crate::analysis::{Instance, Run, Secrecy, Sink, SinkKind, Supplier, Value, ValueKind, go};
use crate::diagnostics::masking::Redactor;
use crate::program::language::Builtin;
use crate::program::{Body, Project};

/// How a plan holds a secret.
#[derive(Clone, Copy, PartialEq)]
pub enum Secrets {
    Hidden,
    /// With a hash by which a change shows. Such a plan is only compared, and never printed.
    Fingerprinted,
    /// In clear, for making that hash.
    Revealed,
}

pub fn plan(project: &Project, run: Option<&Run>, redactor: &Redactor, secrets: Secrets) -> Plan {
    let mut plan = Plan::default();
    let Some(run) = run else { return plan };
    let writer = Writer { project, redactor, secrets };
    writer.resources(run, &mut plan.resources);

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
    Writer { project, redactor, secrets: Secrets::Hidden }.value(value)
}

struct Writer<'a> {
    project: &'a Project,
    redactor: &'a Redactor,
    secrets: Secrets,
}

impl Writer<'_> {
    fn resources(&self, run: &Run, out: &mut Vec<PlannedResource>) {
        // For each declaration, the resources that it reaches through variables alone.
        let mut reached: Vec<Rc<BTreeSet<usize>>> = vec![Rc::default(); run.results.len()];
        for &index in &run.template.order {
            let mut all = Rc::<BTreeSet<usize>>::default();
            for &other in &run.template.declarations[index].dependencies {
                if run.instance(other).is_some() {
                    Rc::make_mut(&mut all).insert(other);
                } else if all.is_empty() {
                    all = reached[other].clone();
                } else {
                    Rc::make_mut(&mut all).extend(reached[other].iter());
                }
            }
            reached[index] = all;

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
        let has_foreign_provider = instance.foreign_provider().is_some();
        let applied = instance.options.iter().filter(|(option, _)| option.name != "provider" || !has_foreign_provider);
        let options = applied.map(|(option, value)| (option.name.to_owned(), self.value(value)));
        PlannedResource {
            key: handle.key.to_string(),
            name: handle.name.to_string(),
            token: handle.token.to_string(),
            parent: instance.parent.as_deref().map(str::to_owned),
            inputs: self.inputs(&instance.inputs),
            options: options.collect(),
            dependencies: Vec::new(),
            read: instance.read.as_ref().map(|id| self.value(id)),
            schema: handle.binding.as_ref().and_then(|binding| binding.package().cloned()).zip(handle.member.clone()),
        }
    }

    fn inputs(&self, inputs: &Value) -> Map<String, Json> {
        if inputs.is_unknown()
            && let Json::Object(marker) = self.value(inputs)
        {
            return marker;
        }
        let set = inputs.fields().iter().filter(|field| !field.value.is_null());
        set.map(|field| (field.name.to_string(), self.value(&field.value.clone().with_secrecy(inputs.secrecy))))
            .collect()
    }

    fn call(&self, sink: &Sink) -> Option<PlannedInvoke> {
        let SinkKind::Invoke(invoke) = &sink.kind else { return None };
        let path = self.project.sources.get(invoke.key.file).root()?.path_to(invoke.key);
        Some(PlannedInvoke {
            node: path.rsplit_once(".fn::").map_or(path.as_str(), |(owner, _)| owner).to_owned(),
            function: sink.member().map_or(&invoke.token.text, |member| &member.token).to_string(),
            arguments: self.value(sink.value()),
        })
    }

    fn value(&self, value: &Value) -> Json {
        if self.secrets != Secrets::Revealed
            && let Some(mut hidden) = self.hidden(value)
        {
            if self.secrets == Secrets::Fingerprinted {
                hidden["fingerprint"] = self.fingerprint(value).into();
            }
            return hidden;
        }

        match &value.kind {
            ValueKind::List(list) => list.items.iter().map(|item| self.value(item)).collect(),
            ValueKind::Object(object) => {
                // The engine drops a null from a map, though not from a list.
                let set = object.fields.iter().filter(|field| !field.value.is_null());
                set.map(|field| (&*field.name, self.value(&field.value))).collect()
            }
            ValueKind::Resource(handle) => json!({"$resource": handle.name}),
            ValueKind::Unknown(unknown) => match &unknown.pieces {
                Some(pieces) => json!({"$unknown": unknown.awaits.to_string(), "text": pieces.to_string()}),
                None => json!({"$unknown": unknown.awaits.to_string()}),
            },
            ValueKind::Blob(builtin, argument) => {
                let marker = if builtin.makes_asset() { "$asset" } else { "$archive" };
                let field = match builtin {
                    Builtin::StringAsset => "text",
                    Builtin::RemoteAsset | Builtin::RemoteArchive => "uri",
                    Builtin::AssetArchive => "assets",
                    _ => "path",
                };
                json!({ marker: { field: self.value(argument) } })
            }
            ValueKind::Number(number) => go::json_number(*number).unwrap_or_else(|| go::float(*number).into()),
            ValueKind::Null | ValueKind::Bool(_) | ValueKind::String(_) => value.reveal().unwrap_or_default(),
        }
    }

    /// For a value with nothing encrypted in it, this is the fingerprint of what a plan would hold if it were no secret.
    fn fingerprint(&self, value: &Value) -> u64 {
        let mut encrypted = Vec::new();
        ciphertexts(value, &mut encrypted);
        super::fingerprint(&Writer { secrets: Secrets::Revealed, ..*self }.value(value), &encrypted)
    }

    /// The marker that stands for a value which must not be shown.
    fn hidden(&self, value: &Value) -> Option<Json> {
        let is_withheld = match (value.secrecy, value.string(), value.pieces()) {
            (Secrecy::Secret, ..) => return Some(json!({"$secret": true})),
            (Secrecy::Withheld, _, pieces) => pieces.is_some() || !value.is_unknown(),
            (Secrecy::Public, Some(text), _) => self.redactor.finds_in(text),
            (Secrecy::Public, None, pieces) => pieces.is_some_and(|pieces| self.redactor.finds_in(&pieces.to_string())),
        };
        if is_withheld { Some(json!({"$unknown": WITHHELD})) } else { None }
    }
}

/// An encrypted value is known by its ciphertext.
fn ciphertexts<'a>(value: &'a Value, all: &mut Vec<&'a str>) {
    for attribute in value.as_unknown().into_iter().flat_map(|unknown| unknown.awaited()) {
        if let Supplier::EncryptedConfig { ciphertext, .. } = &attribute.of {
            all.push(ciphertext);
        }
    }
    if let ValueKind::Blob(_, argument) = &value.kind {
        ciphertexts(argument, all);
    }
    for child in value.children().filter(|child| child.summary().has_unknown) {
        ciphertexts(child, all);
    }
}

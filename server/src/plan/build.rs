//! An evaluated program as a plan.

use std::collections::BTreeSet;
use std::hash::{DefaultHasher, Hash, Hasher};
use std::rc::Rc;

use serde_json::{Map, Value as Json, json};

use super::{Call, Plan, Resource};
use crate::analysis::{Instance, Run, Secrecy, SinkKind, Value, ValueKind, go};
use crate::diagnostics::masking::Redactor;
use crate::program::language::Builtin;
use crate::program::{Body, Project};
use crate::schema::token;

const WITHHELD: &str = "withheld, since it is a secret in clear";

pub fn plan(project: &Project, run: Option<&Run>, redactor: &Redactor, fingerprints: bool) -> Plan {
    let (writer, mut plan) = (Writer { project, redactor, fingerprints }, Plan::default());
    let Some(run) = run else { return plan };
    writer.resources(run, &mut plan.resources);
    for (declaration, result) in run.template.declarations.iter().zip(&run.results) {
        let Some(result) = result else { continue };
        if matches!(declaration.body, Body::Output(_)) {
            plan.outputs.insert(declaration.name.to_string(), writer.value(&result.value));
        }
        for sink in &result.sinks {
            let SinkKind::Invoke(invoke) = &sink.kind else { continue };
            let node =
                project.sources.get(invoke.key.file).root().map(|root| root.path_to(invoke.key)).unwrap_or_default();
            let node = node.rsplit_once(".fn::").map_or(node.as_str(), |(owner, _)| owner).to_owned();
            let function = sink.member().map_or(&invoke.token.text, |member| &member.token).to_string();
            plan.invokes.push(Call { node, function, arguments: writer.value(sink.value()) });
        }
    }
    plan
}

/// One value as a plan would hold it.
pub fn shown(value: &Value, project: &Project, redactor: &Redactor) -> Json {
    Writer { project, redactor, fingerprints: false }.value(value)
}

struct Writer<'a> {
    project: &'a Project,
    redactor: &'a Redactor,
    fingerprints: bool,
}

impl Writer<'_> {
    fn resources(&self, run: &Run, out: &mut Vec<Resource>) {
        let instance = |index: usize| run.results[index].as_ref().and_then(|result| result.instance.as_deref());
        // For each declaration, the resources that it reaches through variables alone.
        let mut reached: Vec<Rc<BTreeSet<usize>>> = vec![Rc::default(); run.results.len()];
        for &index in &run.template.order {
            let mut all = Rc::<BTreeSet<usize>>::default();
            for &other in &run.template.declarations[index].dependencies {
                match instance(other) {
                    Some(_) => drop(Rc::make_mut(&mut all).insert(other)),
                    None if all.is_empty() => all = reached[other].clone(),
                    None => Rc::make_mut(&mut all).extend(reached[other].iter()),
                }
            }
            if let Some(own) = instance(index).filter(|own| !own.handle.token.is_empty()) {
                let dependencies = all
                    .iter()
                    .filter(|&&other| other != index)
                    .filter_map(|&other| Some(instance(other)?.handle.key.to_string()));
                out.push(Resource { dependencies: dependencies.collect(), ..self.resource(own) });
                own.expansion.iter().for_each(|(inner, _)| self.resources(inner, out));
            }
            reached[index] = all;
        }
    }

    fn resource(&self, instance: &Instance) -> Resource {
        let (handle, inputs) = (&instance.handle, &instance.inputs);
        let set = inputs.fields().iter().filter(|field| !field.value.is_null());
        let input = |field: &crate::analysis::FieldValue| {
            (field.name.to_string(), self.value(&field.value.clone().with_secrecy(inputs.secrecy)))
        };
        Resource {
            key: handle.key.to_string(),
            name: handle.name.to_string(),
            token: handle.token.to_string(),
            parent: instance.parent.as_deref().map(str::to_owned),
            inputs: if let Json::Object(unknown) = Json::from(inputs.is_unknown().then(|| self.value(inputs))) {
                unknown
            } else {
                set.map(input).collect()
            },
            options: instance.options.iter().map(|(word, value)| (word.name.to_owned(), self.value(value))).collect(),
            dependencies: Vec::new(),
            read: instance.read.as_ref().map(|id| self.value(id)),
            schema: handle.binding.as_ref().and_then(|binding| binding.package().cloned()).zip(handle.member.clone()),
        }
    }

    fn value(&self, value: &Value) -> Json {
        let text = if let ValueKind::String(text) | ValueKind::Unknown(Some(text)) = &value.kind { text } else { "" };
        let hidden = match value.secrecy {
            Secrecy::Secret => Some(json!({"$secret": true})),
            Secrecy::Withheld if !matches!(value.kind, ValueKind::Unknown(None)) => Some(json!({"$unknown": WITHHELD})),
            _ => self.redactor.finds_in(text).then(|| json!({"$unknown": WITHHELD})),
        };
        if let Some(mut hidden) = hidden {
            if self.fingerprints {
                let mut hasher = DefaultHasher::new();
                self.fingerprint(value, &mut hasher);
                hidden["fingerprint"] = hasher.finish().into();
            }
            return hidden;
        }
        match &value.kind {
            ValueKind::List(list) => list.items.iter().map(|item| self.value(item)).collect(),
            ValueKind::Object(object) => object
                .fields
                .iter()
                .map(|field| (field.name.to_string(), self.value(&field.value)))
                .collect::<Map<_, _>>()
                .into(),
            ValueKind::Resource(handle) => json!({"$resource": handle.name}),
            ValueKind::Unknown(None) => json!({"$unknown": value.waits_for()}),
            ValueKind::Unknown(Some(text)) => json!({"$unknown": value.waits_for(), "text": text}),
            ValueKind::Blob(builtin, argument) => {
                let field = match builtin {
                    Builtin::StringAsset => "text",
                    Builtin::RemoteAsset | Builtin::RemoteArchive => "uri",
                    Builtin::AssetArchive => "assets",
                    _ => "path",
                };
                json!({ (if builtin.makes_asset() { "$asset" } else { "$archive" }): { field: self.value(argument) } })
            }
            ValueKind::Number(number) => go::json_number(*number).unwrap_or_else(|| go::float(*number).into()),
            _ => value.reveal().unwrap_or_default(),
        }
    }

    fn fingerprint(&self, value: &Value, hasher: &mut DefaultHasher) {
        match &value.kind {
            ValueKind::Unknown(text) => {
                // An encrypted value is known by its ciphertext.
                let stored = Some(self.project.sources.text(value.origin())).filter(|stored| stored.contains("secure"));
                (text, value.waits_for(), stored.map(|stored| stored.split_whitespace().collect::<String>()))
                    .hash(hasher);
            }
            ValueKind::Blob(_, argument) => self.fingerprint(argument, hasher),
            ValueKind::Resource(handle) => (token::short(&handle.token), &handle.name).hash(hasher),
            ValueKind::List(_) | ValueKind::Object(_) => {
                value.fields().iter().for_each(|field| field.name.hash(hasher));
                value.children().for_each(|child| self.fingerprint(child, hasher));
            }
            _ => value.reveal().hash(hasher),
        }
    }
}

//! The secret places that only evaluation shows: what is given to a secret input or setting, by whatever way.

use std::sync::Arc;

use foldhash::{HashMap, HashSet};

use super::{Places, lines, scalar_at, written};
use crate::analysis::credentials::{CredentialSearch, ProviderSettings};
use crate::analysis::{
    Analysis, Derivation, Fact, Fit, Hint, Inputs, Outcome, Secrecy, SentPart, Sink, Strictness, Value, ValueKind,
    take_apart,
};
use crate::base::{Span, Text, names};
use crate::knowledge::credentials::{find_by_shape, is_password_name};
use crate::schema::{Member, Type, secrets, token};
use crate::syntax::Step;

pub(super) fn find(places: &mut Places, inputs: Inputs, analysis: &Analysis) {
    let mut search = CredentialSearch::new(inputs.project);
    let mut members = HashMap::default();
    let mut called = HashSet::default();
    for outcome in analysis.outcomes_with_uses() {
        for sink in &outcome.evaluated.sinks {
            in_sink(places, sink);
            for credential in search.in_sink(sink, outcome.stack) {
                hide_origin(places, credential.value);
            }
            members.extend(sink.member().map(|member| (Arc::as_ptr(member), member)));
        }
        for fact in &outcome.evaluated.facts {
            if let Fact::Missed(missed) = fact {
                computed_keys(places, &missed.receiver);
            }
        }
        outside_properties(places, &outcome);
        in_mocks(places, inputs, &outcome, &mut called);
    }

    let mut names = in_provider_settings(places, analysis);
    let project = inputs.project;
    for (file, source) in project.sources.iter() {
        if source.is_sound() && source.document.duplicates.is_empty() {
            continue;
        }
        // Nothing says what a line that is lost was meant for, so any secret input's name counts.
        for (_, member) in members.drain() {
            let paths = secrets::nested(&Type::Object(member.inputs.clone()), inputs.schemas);
            names.extend(paths.iter().filter_map(|secret| secret.path.rsplit('.').next()).map(Text::from));
        }
        if !names.is_empty() {
            lines::find(places, file, source, &names);
        }
    }
}

fn in_sink(places: &mut Places, sink: &Sink) {
    // Holders come before their parts.
    let mut is_secret = vec![false; sink.parts.len()];
    for (index, part) in sink.parts.iter().enumerate() {
        let is_inherited = part.parent.is_some_and(|parent| is_secret[parent]);
        is_secret[index] = is_inherited || is_for_secret_input(part);
        if is_secret[index] {
            hide_origin(places, &part.value);
        }
        if is_secret[index] && !is_inherited && !part.is_carried {
            hide_entry(places, part.key);
        }
        computed_keys(places, &part.value);
        withhold_by_shape(places, &part.value);
    }
}

/// A credential from the command line or from a file that is read stands in none of the project's sources.
fn withhold_by_shape(places: &mut Places, value: &Value) {
    let is_from_outside = value.is_from_config() || value.derivation == Derivation::External;
    if is_from_outside
        && value.secrecy == Secrecy::Public
        && value.string().is_some_and(|text| !find_by_shape(text).is_empty())
    {
        places.values.extend([value.origin(), value.span]);
    }
}

/// A slip in its key does not make a secret any less of one.
fn is_for_secret_input(part: &SentPart) -> bool {
    match &part.fit {
        Fit::Stranger(object, Hint::Miscased(meant) | Hint::Near(meant)) => {
            is_password_name(meant) || object.property(meant).is_some_and(|property| property.is_secret)
        }
        _ => part.property.as_ref().is_some_and(|property| property.is_secret),
    }
}

/// Hides a scalar where the program or its config writes it.
fn hide_origin(places: &mut Places, value: &Value) {
    let is_text = matches!(value.kind, ValueKind::String(_) | ValueKind::Number(_)) || value.pieces().is_some();
    if !is_text || (value.derivation == Derivation::External && value.pieces().is_none()) {
        return;
    }

    let origin = value.origin();
    if scalar_at(places.project, origin).is_some() {
        places.hide(origin);
    }
    // The references on its way may lead to the arguments of a built-in.
    if matches!(value.derivation, Derivation::Composed { .. }) {
        places.leads.extend(value.trail().filter(|step| places.references.binary_search(step).is_ok()));
    }
    // A value from the command line has no text of its own, and a part of a document is not a scalar of the file.
    if value.derivation == Derivation::Literal || value.is_from_config() {
        places.values.push(origin);
    }
}

/// Hides what is written under a key, including the arguments of built-ins.
fn hide_entry(places: &mut Places, key: Option<Span>) {
    let Some(key) = key else { return };
    if let Some(Step::Entry(_, entry)) = places.project.sources.get(key.file).steps_to(key).last() {
        written::hide_given(places, &entry.value);
    }
}

/// A secret that is used as a key would show in the paths that messages give.
fn computed_keys(places: &mut Places, object: &Value) {
    if object.secrecy == Secrecy::Public {
        return;
    }
    for field in object.fields().iter().filter(|field| places.project.sources.text(field.key).contains("${")) {
        places.names.push(field.name.clone());
    }
}

fn outside_properties(places: &mut Places, outcome: &Outcome) {
    let (Some(resource), Some(instance)) = (outcome.declaration.resource(), &outcome.evaluated.instance) else {
        return;
    };
    let Some(member) = &instance.handle.member else { return };
    for stray in &resource.strays {
        let mut secret_inputs = member.inputs.properties.iter().filter(|input| input.is_secret);
        if secret_inputs.any(|input| names::same_but_for_casing(&input.name, &stray.text)) {
            hide_entry(places, Some(stray.span));
        }
    }
}

/// Gives the names of the secret settings.
fn in_provider_settings(places: &mut Places, analysis: &Analysis) -> HashSet<Text> {
    let project = places.project;
    let settings = ProviderSettings::new(project, analysis);

    let in_stacks = project.stacks.iter().flat_map(|stack| &stack.entries).map(|entry| (&entry.name, &entry.value));
    let declared = project.program.iter().flat_map(|program| program.config_keys());
    let in_project = declared.filter_map(|(declaration, key)| Some((&declaration.name, key.supplied.as_ref()?)));
    for (key, value) in in_stacks.chain(in_project) {
        let Some((package, name)) = key.split_once(':') else { continue };
        if settings.secret_names(package).any(|secret| names::same_but_for_casing(secret, name)) {
            written::hide_all(places, value);
        }
    }

    let packages = analysis.packages();
    packages.iter().flat_map(|(binding, _)| settings.secret_names(&binding.request.name)).cloned().collect()
}

/// `called` are the members whose mocks have been dealt with.
fn in_mocks(places: &mut Places, inputs: Inputs, outcome: &Outcome, called: &mut HashSet<*const Member>) {
    let mut hide_secret_outputs = |mock: &Value, member: &Member| {
        for part in take_apart(mock, &member.outputs, mock.span, Strictness::Partial, inputs.schemas) {
            if is_for_secret_input(&part) {
                hide_entry(places, part.key);
            }
        }
    };

    if let Some(instance) = &outcome.evaluated.instance
        && let Some(mock) = inputs.scenario.mocks.of_resource(&instance.handle)
        && let Some(member) = &instance.handle.member
    {
        hide_secret_outputs(&mock.value, member);
    }
    let mocks = &inputs.scenario.mocks.functions;
    let members = outcome.evaluated.sinks.iter().filter_map(Sink::member);
    for member in members.filter(|member| !mocks.is_empty() && called.insert(std::ptr::from_ref::<Member>(member))) {
        for mock in mocks.iter().filter(|mock| token::is_same(&mock.token, &member.token)) {
            hide_secret_outputs(&mock.result, member);
        }
    }
}

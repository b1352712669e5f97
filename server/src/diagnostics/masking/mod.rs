//! Which places no output may show. This is decided before any rule runs, and whichever rules are on.

mod redactor;

pub use redactor::Redactor;

use crate::analysis::credentials::{self, ProviderSettings};
use crate::analysis::{Analysis, Inputs, Secrecy, Strictness, Value, take_apart};
use crate::base::Span;
use crate::knowledge::credentials::is_password_name;
use crate::program::language::Builtin;
use crate::program::{Project, Template};
use crate::schema::{Member, token};
use crate::syntax::Node;
use crate::syntax::source::Source;

pub fn redactor(inputs: Inputs, analysis: &Analysis) -> Redactor {
    let project = inputs.project;
    let mut places = inputs.scenario.withheld.clone();

    for template in project.templates() {
        marked_literals(template, &mut places);
    }
    for (_, source) in project.sources.iter() {
        passwords_outside_the_tree(source, &mut places);
    }
    stored_secrets(project, analysis, &mut places);
    for sink in analysis.outcomes_with_uses().into_iter().flat_map(|outcome| &outcome.evaluated.sinks) {
        let known = credentials::sent_in_clear(sink, project).into_iter().filter(|found| !found.value.is_unknown());
        places.extend(known.map(|found| found.value.origin()));
    }
    mocked_secrets(inputs, analysis, &mut places);

    Redactor::new(places, &project.sources)
}

fn marked_literals(template: &Template, places: &mut Vec<Span>) {
    let calls = template.declarations.iter().flat_map(|declaration| &declaration.calls);
    let marked = calls.filter(|call| call.builtin == Builtin::Secret).flat_map(|call| &call.arguments);
    places.extend(marked.filter(|argument| argument.string().is_some()).map(|argument| argument.span));
}

/// In lines that do not parse, and in those whose key is written twice.
fn passwords_outside_the_tree(source: &Source, places: &mut Vec<Span>) {
    let repeated = source.document.duplicates.iter().map(|(later, _)| later.at(source.line_at(later.start)));
    for span in source.document.lost.iter().copied().chain(repeated) {
        let mut start = span.start as usize;
        for line in source.text[span.range()].split_inclusive('\n') {
            if let Some((key, value)) = line.split_once(": ")
                && is_password_name(key.trim_matches([' ', '\t', '-', '"']))
            {
                let value_start = start + key.len() + ": ".len();
                places.push(span.at(value_start..value_start + value.trim_end().len()));
            }
            start += line.len();
        }
    }
}

fn stored_secrets(project: &Project, analysis: &Analysis, places: &mut Vec<Span>) {
    let Some(program) = &project.program else { return };
    for (declaration, key) in program.config_keys().filter(|(_, key)| key.is_secret) {
        let in_stacks = project.stacks.iter().filter_map(|stack| Some(&stack.entry_for(declaration)?.value));
        for node in in_stacks.chain(&key.supplied) {
            scalars_in_clear(node, places);
        }
        places.extend(key.default.iter().filter(|default| default.string().is_some()).map(|default| default.span));
    }

    let settings = ProviderSettings::new(project, analysis);
    let in_stacks = project.stacks.iter().flat_map(|stack| &stack.entries).map(|entry| (&entry.name, &entry.value));
    let in_project = program.config_keys().filter_map(|(key, body)| Some((&key.name, body.supplied.as_ref()?)));
    for (key, value) in in_stacks.chain(in_project) {
        if settings.is_credential_in_clear(key, value) {
            places.push(value.span);
        }
    }
}

fn scalars_in_clear(node: &Node, places: &mut Vec<Span>) {
    if crate::program::is_secure(node) {
        return;
    }
    if node.scalar().is_some() {
        places.push(node.span);
    }
    for child in node.items().iter().chain(node.entries().iter().map(|entry| &entry.value)) {
        scalars_in_clear(child, places);
    }
}

fn mocked_secrets(inputs: Inputs, analysis: &Analysis, places: &mut Vec<Span>) {
    let mocks = &inputs.scenario.mocks;
    if mocks.is_empty() {
        return;
    }
    for mock in mocks.values() {
        marked_in(mock, places);
    }

    let mut by_schema = |mock: &Value, member: &Member| {
        let parts = take_apart(mock, &member.outputs, mock.span, Strictness::Partial, inputs.schemas);
        let secret = parts.iter().filter(|part| part.property.as_ref().is_some_and(|property| property.is_secret));
        places.extend(secret.map(|part| part.value.span));
    };
    for outcome in analysis.outcomes_with_uses() {
        if let Some(instance) = &outcome.evaluated.instance
            && let (Some(mock), Some(member)) = (&instance.mock, &instance.handle.member)
        {
            by_schema(mock, member);
        }
        for member in outcome.evaluated.sinks.iter().filter_map(|sink| sink.member()) {
            for mock in mocks.functions.iter().filter(|mock| token::is_same(&mock.token, &member.token)) {
                by_schema(&mock.result, member);
            }
        }
    }
}

fn marked_in(mock: &Value, places: &mut Vec<Span>) {
    if mock.secrecy == Secrecy::Secret {
        places.push(mock.span);
        return;
    }
    for child in mock.children() {
        marked_in(child, places);
    }
}

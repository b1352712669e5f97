//! Outputs where the runtime needs a plain value.

use foldhash::HashSet;

use crate::analysis::{Outcome, Secrecy};
use crate::base::Span;
use crate::program::language::{Builtin, Takes};
use crate::program::{Body, Declaration, Expr, Reference, Resource, Target};
use crate::rules::Report;

/// What makes a value an output.
struct Source {
    span: Span,
    noun: &'static str,
    way_round: &'static str,
}

const FROM_CONFIG: &str = "write the value out, or take it from a config key that is no secret";

pub fn check(report: &mut Report, outcome: &Outcome, resource: &Resource) {
    for (option, _, expr) in &resource.options.0 {
        match option.takes {
            Takes::Timeouts | Takes::StringMap if !expr.fields().is_empty() => {
                for field in expr.fields() {
                    check_plain(report, outcome, &field.value, &format!("`{}`", option.name));
                }
            }
            Takes::Bool
            | Takes::StringMap
            | Takes::Resource
            | Takes::Resources
            | Takes::Provider
            | Takes::Providers => {
                check_plain(report, outcome, expr, &format!("`{}`", option.name));
            }
            _ => {}
        }
    }

    if resource.is_stack_reference()
        && let Some(properties) = &resource.properties
    {
        let name = properties.fields().iter().find(|field| field.key.string().is_some_and(|key| &**key == "name"));
        if let Some(name) = name {
            check_plain(report, outcome, &name.value, "a stack reference's `name`");
        }
    }
}

fn check_plain(report: &mut Report, outcome: &Outcome, expr: &Expr, subject: &str) {
    let Some(source) = first_source(outcome, expr.span) else { return };
    report
        .add_in(outcome, expr.span, format!("pulumi-yaml 1.38 cannot take {subject} from {}", source.noun))
        .related(source.span, "this arrives as an output")
        .help(source.way_round)
        .rests_on(expr.span);
}

/// One output anywhere in a variable makes an output of all that is read from it.
fn first_source(outcome: &Outcome, written: Span) -> Option<Source> {
    let mut seen = HashSet::default();
    let mut pending = vec![(outcome.declaration, written)];
    while let Some((declaration, within)) = pending.pop() {
        if let Some(source) = call_in(declaration, within) {
            return Some(source);
        }

        for reference in declaration.references.iter().filter(|reference| within.contains(reference.span)) {
            let Target::Declaration(index) = outcome.template.resolve(&reference.root.text) else { continue };
            let read = &outcome.template.declarations[index];
            if let Some(source) = source_of(outcome, index, reference) {
                return Some(source);
            }
            if matches!(read.body, Body::Variable(_)) && !is_overridden(outcome, index) && seen.insert(index) {
                pending.push((read, read.span));
            }
        }
    }
    None
}

fn call_in(declaration: &Declaration, within: Span) -> Option<Source> {
    if let Some(invoke) = declaration.invokes.iter().find(|invoke| within.contains(invoke.key)) {
        return Some(Source { span: invoke.key, noun: "a function's result", way_round: FROM_CONFIG });
    }

    declaration.calls.iter().filter(|call| within.contains(call.key)).find_map(|call| {
        let noun = match call.builtin {
            Builtin::Secret | Builtin::Unsecret => "a secret",
            Builtin::StackReference => "another stack's output",
            _ => return None,
        };
        Some(Source { span: call.key, noun, way_round: FROM_CONFIG })
    })
}

fn source_of(outcome: &Outcome, index: usize, reference: &Reference) -> Option<Source> {
    let value = &outcome.run.results[index].as_ref()?.value;
    let (noun, way_round) = match &outcome.template.declarations[index].body {
        Body::Resource(_) if !reference.path.is_empty() => ("a resource's output", FROM_CONFIG),
        Body::Config(_) if value.handover().is_some() => (
            "an input that the component's user gives",
            "write the value out; `protect` and providers can be set on the component, whose children inherit them",
        ),
        Body::Config(_) if value.secrecy == Secrecy::Secret => ("secret config", FROM_CONFIG),
        _ => return None,
    };
    Some(Source { span: reference.span, noun, way_round })
}

/// Whether a stack's key stands in for the variable, whose own text is then never evaluated.
fn is_overridden(outcome: &Outcome, index: usize) -> bool {
    let declared = outcome.template.declarations[index].span;
    outcome.run.results[index].as_ref().is_some_and(|result| !declared.contains(result.value.span))
}

//! Outputs where the runtime needs a plain value.

use std::fmt;

use crate::analysis::{Outcome, OutputKind};
use crate::program::language::Takes;
use crate::program::{Expr, Resource};
use crate::rules::Report;

pub fn check(report: &mut Report, outcome: &Outcome, resource: &Resource) {
    for (option, _, expr) in &resource.options.0 {
        match option.takes {
            Takes::Timeouts | Takes::StringMap if !expr.fields().is_empty() => {
                for field in expr.fields() {
                    check_plain(report, outcome, &field.value, format_args!("`{}`", option.name));
                }
            }
            Takes::Bool
            | Takes::StringMap
            | Takes::Resource
            | Takes::Resources
            | Takes::Provider
            | Takes::Providers => {
                check_plain(report, outcome, expr, format_args!("`{}`", option.name));
            }
            _ => {}
        }
    }

    if resource.is_stack_reference()
        && let Some(properties) = &resource.properties
    {
        let name = properties.fields().iter().find(|field| field.key.string().is_some_and(|key| &**key == "name"));
        if let Some(name) = name {
            check_plain(report, outcome, &name.value, format_args!("a stack reference's `name`"));
        }
    }
}

fn check_plain(report: &mut Report, outcome: &Outcome, expr: &Expr, subject: fmt::Arguments) {
    let Some(source) = outcome.run.output_source(expr) else { return };
    let noun = match source.kind {
        OutputKind::Attribute => "a resource's output",
        OutputKind::FunctionResult => "a function's result",
        OutputKind::OtherStack => "another stack's output",
        OutputKind::Secret => "a secret",
        OutputKind::SecretConfig => "secret config",
        OutputKind::Input => "an input that the component's user gives",
    };
    let way_round = match source.kind {
        OutputKind::Input => {
            "write the value out; `protect` and providers can be set on the component, whose children inherit them"
        }
        _ => "write the value out, or take it from a config key that is no secret",
    };

    report
        .add_in(outcome, expr.span, format!("pulumi-yaml 1.38 cannot take {subject} from {noun}"))
        .related(source.span, "this arrives as an output")
        .help(way_round)
        .rests_on(expr.span);
}

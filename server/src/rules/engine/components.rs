//! What a plugin written in YAML cannot hold.

use std::ops::RangeInclusive;

use crate::files;
use crate::program::{ConfigKey, Declaration, DeclaredType, ExprKind, LoadProblem, RepeatedField};
use crate::rules::{Context, Report};
use crate::syntax::Node;

const INT_32: RangeInclusive<f64> = i32::MIN as f64..=i32::MAX as f64;

pub fn check(context: &Context, report: &mut Report) {
    for field in context.project.plugins.iter().flat_map(|plugin| &plugin.repeated_fields) {
        repeated_field(report, field);
    }
    for (input, key) in context.project.component_inputs() {
        check_default(context, report, input, key);
        check_items(context, report, input, key);
    }
    check_paths(context, report);
}

fn check_paths(context: &Context, report: &mut Report) {
    let Some(program) = &context.project.program else { return };
    for problem in &context.project.problems {
        let LoadProblem::PathFromPlugin { name, span, folder } = problem else { continue };
        // The CLI follows only one of the paths that are given for a name.
        if program.packages.find(&name.text).has_source {
            continue;
        }
        let from_project = files::relative(folder, files::parent(&context.project.manifest));
        report
            .add(*span, "Pulumi follows this path from the project's folder, not the plugin's, and misses the package")
            .help(format!(
                "from there the package is at `{from_project}`; or keep the project and both plugins side by side"
            ));
    }
}

fn repeated_field(report: &mut Report, RepeatedField { later, first }: &RepeatedField) {
    report
        .add(later.span, format!("pulumi-yaml 1.38 refuses a plugin in which two files have a `{}`", later.text))
        .related(*first, "this is the other")
        .help("remove this one; or, if this file is no part of the plugin, move it out of the folder");
}

fn check_default(context: &Context, report: &mut Report, input: &Declaration, key: &ConfigKey) {
    let Some(default) = &key.default else { return };
    let help = match default.kind {
        ExprKind::Number(number) if key.declared == Some(DeclaredType::Integer) && !INT_32.contains(&number) => {
            report
                .add(default.span, "Pulumi refuses an input's default that does not fit in 32 bits")
                .help("remove the default and pass the number in every use");
            return;
        }
        ExprKind::String(_) | ExprKind::Number(_) | ExprKind::Bool(_) | ExprKind::Invalid => return,
        ExprKind::Null => "remove the default, or give one such as `\"\"`",
        ExprKind::List(_) => "remove the default and pass the list in every use, or take a string and `fn::split` it",
        _ => "write the value out, or remove the default and pass the value in every use",
    };

    let entry = declaration_node(context, input).and_then(|node| node.entry("default"));
    let span = match entry {
        Some(entry) if entry.value.string().is_none() => entry.key.span,
        _ => default.span,
    };
    let finding = report
        .add(span, "pulumi-yaml 1.38 panics on an input's default that is not a plain string, number or boolean")
        .help(help);
    for reference in &input.references {
        finding.explains(reference.root.span).explains(reference.span);
    }
}

fn check_items(context: &Context, report: &mut Report, input: &Declaration, key: &ConfigKey) {
    // Any other fault of the type is one of structure.
    let Some(DeclaredType::List(Some(_))) = key.declared else { return };
    let Some(mut declaration) = declaration_node(context, input) else { return };

    while let Some(items) = declaration.get("items") {
        let Some(name) = items.get("type") else { return };
        let Some(text) = name.string() else { return };
        let help = match &**text {
            "string" | "integer" | "boolean" => return,
            "array" if items.get("items").is_some() => {
                declaration = items;
                continue;
            }
            "array" => "give the inner list `items` too",
            "object" => "take one list for each of the objects' fields",
            _ => "use `string`, `integer`, `boolean`, or `array` with `items`",
        };
        report.add(name.span, format!("pulumi-yaml 1.38 refuses an input whose items are of type `{text}`")).help(help);
        return;
    }
}

fn declaration_node<'a>(context: &Context<'a>, input: &Declaration) -> Option<&'a Node> {
    Some(context.source(input.key).steps_to(input.key).last()?.node())
}

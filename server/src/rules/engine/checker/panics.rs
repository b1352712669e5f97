//! Expressions that the engine panics on before it runs anything.

use crate::diagnostics::{Fix, Safety};
use crate::program::{Body, Declaration, ExprKind, Reference, Template};
use crate::rules::Report;

/// The options that the engine looks into when it orders declarations.
const ORDERING_OPTIONS: [&str; 5] = ["aliases", "dependsOn", "parent", "provider", "providers"];

pub fn check(template: &Template, report: &mut Report) {
    for declaration in template.declarations.iter().filter(|declaration| !declaration.is_shadowed) {
        for reference in &declaration.references {
            if reference.is_root_quoted && !reference.is_whole && is_ordered_by(declaration, reference) {
                quoted_root(reference, report);
            }
        }

        for field in declaration.invokes.iter().flat_map(|invoke| invoke.arguments.fields()) {
            if matches!(field.key.kind, ExprKind::Reference(_) | ExprKind::Interpolation(_)) {
                report
                    .add(field.key.span, "pulumi-yaml panics on `${...}` in the name of an invoke's argument")
                    .help("write the name out");
            }
        }
    }
}

fn is_ordered_by(declaration: &Declaration, reference: &Reference) -> bool {
    match &declaration.body {
        Body::Variable(_) | Body::Setting(_) => true,
        Body::Config(_) | Body::Output(_) => false,
        Body::Resource(resource) => {
            let options = ORDERING_OPTIONS.iter().filter_map(|name| resource.options.get(name));
            let mut ordering = resource.properties.iter().chain(&resource.get_id).chain(options);
            ordering.any(|expr| expr.span.contains(reference.span))
        }
    }
}

fn quoted_root(reference: &Reference, report: &mut Report) {
    let finding =
        report.add(reference.span, "pulumi-yaml panics on a quoted name at the start of `${...}` in a longer string");
    let path = reference.text();
    if path.contains('"') {
        finding.help(format!("put `${{{path}}}` alone in a variable with a plain name, and read that"));
        return;
    }
    let plain = format!("${{{path}}}");
    finding.help(format!("write `{plain}`")).fix(Fix::replace(reference.span, &plain, Safety::Safe));
}

//! Expressions that the engine panics on before it runs anything.

use crate::diagnostics::{Fix, Safety};
use crate::program::{ExprKind, Reference, Template};
use crate::rules::Report;
use crate::rules::engine::sorter;

pub fn check(template: &Template, report: &mut Report) {
    for declaration in template.declarations.iter().filter(|declaration| !declaration.is_shadowed) {
        for reference in &declaration.references {
            if reference.is_root_quoted && !reference.is_whole && sorter::sees(declaration, reference) {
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

//! The part of `config-type` that is about components' inputs.

use crate::analysis::Fact;
use crate::program::{DeclaredType, ExprKind};
use crate::rules::{Context, Report};

pub fn check(context: &Context, report: &mut Report) {
    check_defaults(context, report);

    for (outcome, fact) in context.facts() {
        let Fact::InputMisconfigured(span) = fact else { continue };
        let input = outcome.declaration;
        let Some(declared) = input.config().and_then(|key| key.declared.as_ref()) else { continue };
        report
            .add_in(
                outcome,
                *span,
                format!("this sets the input `{}` of a component, but is no `{declared}`", input.name),
            )
            .related(input.key, "an input that is not given is read from config")
            .help("give the input under `properties`, or rename one of the two");
    }
}

/// A default goes into the plugin's schema, so it must fit even if it is never used.
fn check_defaults(context: &Context, report: &mut Report) {
    for (input, key) in context.project.component_inputs() {
        let (Some(declared), Some(default)) = (&key.declared, &key.default) else { continue };
        let fits = match default.kind {
            ExprKind::String(_) => *declared == DeclaredType::String,
            ExprKind::Bool(_) => *declared == DeclaredType::Boolean,
            ExprKind::Number(number) => *declared == DeclaredType::Integer && number.fract() == 0.0,
            _ => true,
        };
        // No input may have either of these types, which is a fault of its own.
        if fits || matches!(declared, DeclaredType::Number | DeclaredType::Object) {
            continue;
        }

        let finding = report
            .add(default.span, format!("`{}` is declared as `{declared}`, which this default is not", input.name))
            .explains(default.span);
        if *declared == DeclaredType::String {
            finding.help("put it in quotes");
        }
    }
}

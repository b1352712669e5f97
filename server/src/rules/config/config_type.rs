use crate::diagnostics::{Rule, Severity};
use crate::program::{DeclaredType, Expr, ExprKind};
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule {
    name: "config-type",
    severity: Severity::Error,
    docs: DOCS,
    replaces: &["unknown-attribute", "type-mismatch", "unquoted-map-value", "lossy-scalar", "evaluation-error"],
    ..Rule::USUAL
};

const DOCS: &str = r#"A stack value that does not fit its declaration.

```yaml
config:
  replicas:
    type: integer
outputs:
  replicas: ${replicas}
```
```yaml Pulumi.dev.yaml
config:
  demo:replicas: three # error: config-type
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    super::input_types::check(context, report);
    for (declaration, key) in context.config_keys() {
        let Some(declared) = &key.declared else { continue };
        let message = |what| format!("`{}` is declared as `{declared}`, which this {what} is not", declaration.name);

        // The runtime would take structured text for a string; only the CLI refuses it.
        let is_enforced = key.in_project || *declared != DeclaredType::String;
        for (place, stack) in context.stacks() {
            if is_enforced
                && let Some(entry) = stack.entry_for(declaration)
                && let Some(misfit) = declared.misfit(&entry.value)
            {
                let is_visible = misfit.scalar().is_some() && !misfit.span.is_empty();
                report
                    .add(if is_visible { misfit.span } else { entry.key.span }, message("value"))
                    .in_stack(place)
                    .explains(misfit.span)
                    .related(declaration.key, "it is declared here");
            }
        }

        let Some(default) = key.default.as_ref().filter(|default| !fits(default, declared)) else { continue };
        for stack in context.stacks_using_default(declaration) {
            report.add(default.span, message("default")).in_stack(stack).explains(default.span);
        }
    }
}

fn fits(default: &Expr, declared: &DeclaredType) -> bool {
    match (&default.kind, declared) {
        (ExprKind::String(_) | ExprKind::Interpolation(_), _) => *declared == DeclaredType::String,
        (ExprKind::Number(number), DeclaredType::Integer) => number.fract() == 0.0,
        (ExprKind::Number(_), _) => *declared == DeclaredType::Number,
        (ExprKind::Bool(_), _) => *declared == DeclaredType::Boolean,
        (ExprKind::List(_), _) => matches!(declared, DeclaredType::List(_)),
        _ => true,
    }
}

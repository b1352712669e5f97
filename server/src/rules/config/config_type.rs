use crate::diagnostics::{Rule, Severity};
use crate::program::{DeclaredType, ExprKind};
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule { name: "config-type", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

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
    for (declaration, key) in context.project.program.iter().flat_map(|program| program.config_keys()) {
        let Some(declared) = &key.declared else { continue };
        for (place, stack) in context.stacks() {
            let Some(entry) = stack.entry_for(declaration) else { continue };
            // The runtime would take structured text for a string; only the CLI refuses it.
            let Some(misfit) =
                declared.misfit(&entry.value).filter(|_| key.in_project || *declared != DeclaredType::String)
            else {
                continue;
            };
            report.claim(misfit.span);
            report
                .add(
                    if misfit.scalar().is_some() && !misfit.span.is_empty() { misfit.span } else { entry.key.span },
                    format!("`{}` is declared as `{declared}`, which this value is not", declaration.name),
                )
                .in_stack(Some(place))
                .related(declaration.key, "it is declared here");
        }
        let Some(default) = &key.default else { continue };
        let fits = match (declared, &default.kind) {
            (_, ExprKind::String(_) | ExprKind::Interpolation(_)) => *declared == DeclaredType::String,
            (DeclaredType::Integer, ExprKind::Number(number)) => number.fract() == 0.0,
            (_, ExprKind::Number(_)) => *declared == DeclaredType::Number,
            (_, ExprKind::Bool(_)) => *declared == DeclaredType::Boolean,
            (_, ExprKind::List(_)) => matches!(declared, DeclaredType::List(_)),
            _ => true,
        };
        // The runtime looks at the default only for a stack that does not set the key.
        let is_used = context.inputs.stacks.is_empty() || context.stacks().any(|(_, stack)| stack.lacks(declaration));
        if !fits && is_used {
            report.claim(default.span);
            report.add(
                default.span,
                format!("`{}` is declared as `{declared}`, which this default is not", declaration.name),
            );
        }
    }
}

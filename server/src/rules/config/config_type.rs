use crate::diagnostics::{Finding, Fix, Rule, Severity};
use crate::program::{ConfigKey, Declaration, DeclaredType, Expr, ExprKind, StackEntry, is_secure};
use crate::rules::{Context, Report};
use crate::syntax::Node;

pub static RULE: Rule = Rule {
    name: "config-type",
    severity: Severity::Error,
    docs: DOCS,
    replaces: &["unknown-attribute", "type-mismatch", "unquoted-map-value", "lossy-scalar", "evaluation-error"],
    ..Rule::USUAL
};

const DOCS: &str = r#"A stack value that does not fit its declaration.

To the CLI, JSON text and an encrypted value are strings, and an unquoted number in a list is not.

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

        for (place, stack) in context.stacks() {
            let Some(entry) = stack.entry_for(declaration) else { continue };
            let Some(misfit) = misfit(declaration, key, declared, entry) else { continue };

            let is_visible = misfit.scalar().is_some() && !misfit.span.is_empty();
            let finding = report
                .add(if is_visible { misfit.span } else { entry.key.span }, message("value"))
                .in_stack(place)
                .explains(misfit.span)
                .related(declaration.key, "it is declared here");
            advise(context, finding, declared, entry, misfit);
        }

        let Some(default) = key.default.as_ref().filter(|default| !fits(default, declared)) else { continue };
        for stack in context.stacks_using_default(declaration) {
            report.add(default.span, message("default")).in_stack(stack).explains(default.span);
        }
    }
}

fn misfit<'a>(
    declaration: &Declaration,
    key: &ConfigKey,
    declared: &DeclaredType,
    entry: &'a StackEntry,
) -> Option<&'a Node> {
    if key.in_project {
        return declared.stored_misfit(&entry.value);
    }

    // The runtime decodes by the declared type only what it reads under another `name`.
    let is_decoded = entry.name != declaration.name && !entry.value.items().is_empty();
    match declared {
        // It would take structured text for a string.
        DeclaredType::String => None,
        _ if is_decoded => declared.misfit(&entry.value),
        _ => declared.unchecked_misfit(&entry.value),
    }
}

fn advise(context: &Context, finding: &mut Finding, declared: &DeclaredType, entry: &StackEntry, misfit: &Node) {
    if declared.unchecked_misfit(&entry.value).is_some() {
        return;
    }
    if is_secure(misfit) {
        finding.help("an encrypted value is a string; encrypt its parts, with `pulumi config set --secret --path`");
    } else if misfit.string().is_some() {
        finding.help("JSON in a string is still a string; write it as YAML, or use `pulumi config set --path`");
    } else if !misfit.is_null() {
        finding.help("put it in quotes").fix(Fix::quote(context.source(misfit.span), misfit.span));
    }
}

fn fits(default: &Expr, declared: &DeclaredType) -> bool {
    match (&default.kind, declared) {
        (ExprKind::String(_) | ExprKind::Interpolation(_), _) => *declared == DeclaredType::String,
        (ExprKind::Number(number), DeclaredType::Integer) => number.fract() == 0.0,
        (ExprKind::Number(_), _) => *declared == DeclaredType::Number,
        (ExprKind::Bool(_), _) => *declared == DeclaredType::Boolean,
        (ExprKind::List(items), DeclaredType::List(Some(item_type))) => items.iter().all(|item| fits(item, item_type)),
        (ExprKind::List(_), _) => matches!(declared, DeclaredType::List(_)),
        (ExprKind::Object { .. }, _) => *declared == DeclaredType::Object,
        _ => true,
    }
}

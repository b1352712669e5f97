use super::reads;
use crate::diagnostics::{Fix, Rule, Severity, Waits};
use crate::program::{Area, LoadProblem};
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule {
    name: "invalid-structure",
    severity: Severity::Error,
    docs: DOCS,
    waits: Waits::ForDeclaration,
    ..Rule::USUAL
};

const DOCS: &str = r#"A section or declaration of the wrong shape, or an alias or merge key, which programs cannot use.

```yaml
resources:
  wrong:
    type: random:RandomPet
  options: # error: invalid-structure "wrong"
    protect: true
  right:
    type: random:RandomPet
    options:
      protect: true
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    reads::check(context, report);

    for problem in &context.project.problems {
        match problem {
            LoadProblem::Shape { span, area: Area::Structure, subject, expected } => {
                report.add(*span, format!("{subject} must be {expected}"))
            }
            LoadProblem::Alias(span) => report
                .add(*span, "Pulumi YAML programs cannot use aliases or merge keys")
                .help("declare the shared value as a variable, and refer to it with `${name}`"),
            LoadProblem::KeyNotString(span) => report
                .add(*span, "this key must be a string")
                .help("put it in quotes")
                .fix(Fix::quote(context.source(*span), *span)),
            LoadProblem::NoType(name) => report
                .add(name.span, format!("resource `{}` has no `type`", name.text))
                .help("add one, such as `type: aws:s3:Bucket`"),
            LoadProblem::Outdented { field, owner } => report
                .add(field.span, format!("`{}` is indented as if it were a resource", field.text))
                .related(owner.span, "it belongs to this resource")
                .help(format!("indent it under `{}`", owner.text)),
            _ => continue,
        };
    }
    unknown_config_types(context, report);
}

/// The runtime reads such a declaration only when no value is supplied.
fn unknown_config_types(context: &Context, report: &mut Report) {
    for (declaration, key) in context.config_keys().filter(|(_, key)| key.has_default()) {
        let Some(name) = &key.unknown_type else { continue };
        for stack in context.stacks_using_default(declaration) {
            report
                .add(name.span, format!("the runtime has no config type `{}`", name.text))
                .in_stack(stack)
                .help("use `string`, `number`, `integer`, `boolean`, `object`, or `List<...>` of one");
        }
    }
}

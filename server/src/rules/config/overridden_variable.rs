use crate::diagnostics::{Finding, Rule, Severity};
use crate::program::{Body, Declaration, config_name};
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule { name: "overridden-variable", severity: Severity::Warning, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A variable that the engine never evaluates, since a config key has its name.

One that only repeats that key, as `size: ${size}` does, changes nothing and is not reported.

```yaml
variables:
  size: small # warning: overridden-variable
outputs:
  size: ${size}
```
```yaml Pulumi.dev.yaml
config:
  demo:size: large
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    let Some(program) = &context.project.program else { return };
    for variable in &program.declarations {
        let Body::Variable(value) = &variable.body else { continue };
        if value.bare_reference().is_some_and(|read| config_name(read, &program.project) == variable.name) {
            continue;
        }

        if variable.is_shadowed
            && let Some(key) = program.declaration(&variable.name)
        {
            add(report, variable).related(key.key, "the key is declared here");
            continue;
        }

        for (place, stack) in context.stacks() {
            if let Some(entry) = stack.get(&variable.name) {
                add(report, variable).in_stack(place).related(entry.key.span, "the key is set here");
            }
        }
    }
}

fn add<'a>(report: &'a mut Report, variable: &Declaration) -> &'a mut Finding {
    report
        .add(variable.key, format!("variable `{}` is never evaluated, since a config key has its name", variable.name))
        .help("rename or remove the variable; or, if it is meant as a default, declare it under `config`")
}

use super::{builtins, checker, components, config, resources};
use crate::diagnostics::{Rule, Severity};
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule {
    name: "engine-limitation",
    severity: Severity::Error,
    docs: DOCS,
    replaces: &["undefined-reference"],
    ..Rule::USUAL
};

const DOCS: &str = r#"What the language's docs allow, but pulumi-yaml 1.38 refuses or panics on.

The program is not at fault, but it will not deploy. Each finding gives the way round. With an engine in which these are mended, turn the rule off.

```yaml
resources:
  eu.west: # error: engine-limitation
    type: pulumi:providers:random
    defaultProvider: true
  pet:
    type: random:RandomPet
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    builtins::check(context, report);
    checker::check(context, report);
    components::check(context, report);
    config::check(context, report);
    resources::check(context, report);
}

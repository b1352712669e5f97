use crate::diagnostics::{Rule, Severity};
use crate::program::Declaration;
use crate::rules::{Context, Report};
use crate::schema::request::package_of;

pub static RULE: Rule =
    Rule { name: "missed-default-provider", severity: Severity::Warning, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"An invoke that does not get the program's default provider.

`defaultProvider: true` reaches an invoke only when that is the whole value of a variable. Any other call uses the stack's own provider, perhaps with another account or region.

```yaml
resources:
  hub:
    type: pulumi:providers:github
    defaultProvider: true
variables:
  right:
    fn::github:getUser: {username: example}
outputs:
  login: ${right.login}
  wrong:
    fn::github:getUser: {username: example} # warning: missed-default-provider "hub"
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for template in context.project.templates() {
        for invoke in template.declarations.iter().flat_map(|declaration| &declaration.invokes) {
            if invoke.is_variable || invoke.options.get("provider").is_some() {
                continue;
            }
            let Some(&provider) = template.default_providers.get(package_of(&invoke.token.text)) else { continue };

            let Declaration { name, key, .. } = &template.declarations[provider];
            report
                .add(invoke.key, format!("this call does not use the default provider `{name}`"))
                .related(*key, "this reaches only a call that is the whole value of a variable")
                .help(format!("make the call a variable of its own, or give it the option `provider: ${{{name}}}`"));
        }
    }
}

use crate::diagnostics::{Rule, Severity};
use crate::program::{Declaration, Template, TokenUse};
use crate::rules::{Context, Report};
use crate::schema::request::package_of;
use crate::schema::token::PROVIDER_PREFIX;

pub static RULE: Rule =
    Rule { name: "missed-default-provider", severity: Severity::Warning, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"An invoke that does not get the program's default provider, or a default provider in a component.

`defaultProvider: true` reaches an invoke only when that is the whole value of a variable. Any other call uses the stack's own provider, perhaps with another account or region. In a component, `defaultProvider` reaches nothing.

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
        if template.component.is_some() {
            check_component(context, report, template);
        } else {
            check_invokes(report, template);
        }
    }
}

fn check_invokes(report: &mut Report, program: &Template) {
    for invoke in program.declarations.iter().flat_map(|declaration| &declaration.invokes) {
        if invoke.is_variable || invoke.options.get("provider").is_some() {
            continue;
        }
        let Some(&provider) = program.default_providers.get(package_of(&invoke.token.text)) else { continue };

        let Declaration { name, key, .. } = &program.declarations[provider];
        report
            .add(invoke.key, format!("this call does not use the default provider `{name}`"))
            .related(*key, "this reaches only a call that is the whole value of a variable")
            .help(format!("make the call a variable of its own, or give it the option `provider: ${{{name}}}`"));
    }
}

fn check_component(context: &Context, report: &mut Report, component: &Template) {
    for (package, &provider) in &component.default_providers {
        let relies_on_it = |node: &TokenUse| {
            let is_provider = node.token.text.starts_with(PROVIDER_PREFIX);
            !is_provider && package_of(&node.token.text) == &**package && node.options.get("provider").is_none()
        };
        let Some(user) = component.token_uses().find(relies_on_it) else { continue };

        let Declaration { name, key, .. } = &component.declarations[provider];
        let steps = context.source(*key).steps_to(*key);
        let field = steps.last().and_then(|step| step.node().entry("defaultProvider"));
        report
            .add(field.map_or(*key, |field| field.key.span), "`defaultProvider` has no effect in a component")
            .related(user.token.span, format!("this does not use `{name}`"))
            .help(format!("give each resource and call of `{package}` the option `provider: ${{{name}}}`"));
    }
}

use crate::diagnostics::{Rule, Severity};
use crate::program::Expr;
use crate::rules::{Context, Report};
use crate::schema::MemberKind;

pub static RULE: Rule = Rule { name: "version-conflict", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A `version` or `pluginDownloadURL` that contradicts the default provider's. An invoke that gets the default provider may have neither.

```yaml
resources:
  dice:
    type: pulumi:providers:random
    defaultProvider: true
    options:
      version: 4.21.1
  pet:
    type: random:RandomPet
    options:
      version: 4.16.0 # error: version-conflict
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for template in context.project.templates().filter(|template| !template.default_providers.is_empty()) {
        for node in template.token_uses().filter(|node| node.options.get("provider").is_none()) {
            let Some(provider) = template.provider_of(node) else { continue };

            for option in ["version", "pluginDownloadURL"] {
                let Some(own) = node.options.get(option) else { continue };
                let theirs = provider.resource().and_then(|provider| provider.options.get(option));
                if node.kind == MemberKind::Resource && own.string() == theirs.and_then(Expr::string) {
                    continue;
                }
                report
                    .add(own.span, format!("this `{option}` conflicts with the default provider `{}`", provider.name))
                    .related(theirs.map_or(provider.key, |theirs| theirs.span), "the default provider decides it")
                    .help("remove this option, or pass a provider of its own");
            }
        }
    }
}

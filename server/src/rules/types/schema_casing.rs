use std::sync::Arc;

use crate::analysis::{Fact, Fit, SnakeCase};
use crate::base::names;
use crate::diagnostics::{Finding, Rule, Severity};
use crate::knowledge::providers;
use crate::rules::{Context, Report};
use crate::schema::Binding;

pub static RULE: Rule = Rule { name: "schema-casing", severity: Severity::Warning, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"Either spelling of a name that a bridged schema leaves in snake_case, though its provider speaks camelCase.

The schema's spelling reads null, since the provider fills the other; and the other is an error wherever the engine checks it. The cure is a provider release with a corrected schema.

```yaml
resources:
  pki:
    type: talos:machine:Secrets
    options:
      version: 0.2.0
outputs:
  token: ${pki.machineSecrets.secrets.bootstrap_token} # warning: schema-casing "0.2.1"
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for (outcome, fact) in context.facts() {
        let Fact::SnakeCase { span, name, spelling, binding } = fact else { continue };
        explain(report.add_in(outcome, *span, message(name, *spelling)), name, *spelling, binding.as_ref());
    }

    for sent in context.sent() {
        let (&Fit::SnakeCase(spelling), Some(property)) = (&sent.part.fit, &sent.part.property) else { continue };
        explain(
            report.about_key(sent, message(&property.name, spelling)),
            &property.name,
            spelling,
            sent.sink.binding(),
        );
    }
}

fn message(snake: &str, spelling: SnakeCase) -> String {
    let camel = names::camel_case(snake);
    let clash = format!("the provider uses `{camel}`, but the schema says `{snake}`");
    match spelling {
        SnakeCase::AsInSchema => {
            format!("the schema says `{snake}`, but the provider uses `{camel}`, so no value gets through")
        }
        SnakeCase::CamelRefused => format!("{clash}, so the engine refuses it"),
        SnakeCase::CamelUnchecked => format!("{clash}; this works only while the engine does not check it"),
    }
}

fn explain(finding: &mut Finding, snake: &str, spelling: SnakeCase, binding: Option<&Arc<Binding>>) {
    if spelling == SnakeCase::CamelRefused {
        finding.level(Severity::Error);
    }
    let package = binding.map(|binding| binding.request.name.as_str());
    let help = match providers::SNAKE_CASE_FIXED_IN.iter().find(|(name, _)| package == Some(name)) {
        Some((name, version)) => format!("use {name} {version} or later, where it is `{}`", names::camel_case(snake)),
        None => {
            "try a newer version of the provider, or report this to its authors: `pulint schema lint` shows it".into()
        }
    };
    finding.by_schema(binding).help(help);
}

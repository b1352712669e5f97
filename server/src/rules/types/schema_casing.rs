use crate::analysis::{Fact, Fit};
use crate::base::names::camel_case;
use crate::diagnostics::{Finding, Rule, Severity};
use crate::knowledge::providers::SNAKE_CASE_FIXED_IN;
use crate::rules::{Context, Report};
use crate::schema::Binding;
use std::sync::Arc;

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
        if let Fact::SnakeCase { span, name, is_camel, is_refused, binding } = fact {
            explain(
                report.add(*span, message(name, *is_camel, *is_refused)).in_stack(outcome.stack),
                name,
                *is_refused,
                binding.as_ref(),
            );
        }
    }
    for sent in context.sent() {
        if let (&Fit::SnakeCase { is_camel, is_refused }, Some(property)) = (&sent.part.fit, &sent.part.property) {
            let finding = report.add_sent(sent, sent.part.key_site(), message(&property.name, is_camel, is_refused));
            explain(finding, &property.name, is_refused, sent.sink.binding());
        }
    }
}

fn message(snake: &str, is_camel: bool, is_refused: bool) -> String {
    let camel = camel_case(snake);
    match (is_camel, is_refused) {
        (false, _) => format!("the schema says `{snake}`, but the provider uses `{camel}`, so no value gets through"),
        (true, true) => format!("the provider uses `{camel}`, but the schema says `{snake}`, so the engine refuses it"),
        (true, false) => format!(
            "the provider uses `{camel}`, but the schema says `{snake}`; this works only while the engine does not check it"
        ),
    }
}

fn explain(finding: &mut Finding, snake: &str, is_refused: bool, binding: Option<&Arc<Binding>>) {
    let fixed =
        SNAKE_CASE_FIXED_IN.iter().find(|(name, _)| binding.is_some_and(|binding| binding.request.name == *name));
    finding.by_schema(binding).level(if is_refused { Severity::Error } else { Severity::Warning }).help(match fixed {
        Some((name, version)) => format!("use {name} {version} or later, where it is `{}`", camel_case(snake)),
        None => {
            "try a newer version of the provider, or report this to its authors: `pulint schema lint` shows it".into()
        }
    });
}

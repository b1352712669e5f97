use std::sync::Arc;

use crate::analysis::{Attribute, Handle, SinkKind, Value};
use crate::diagnostics::{Rule, Severity};
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule { name: "late-provider-config", severity: Severity::Note, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A provider configured from a resource's output, which is unknown in a new stack's first preview.

The provider's resources are then previewed without being checked, and its functions fail.

```yaml
resources:
  broker:
    type: random:RandomPet
  events:
    type: pulumi:providers:kafka
    properties:
      bootstrapServers:
        - ${broker.id}:9092 # note: late-provider-config
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for (outcome, sink) in context.sinks() {
        let is_provider = outcome.declaration.resource().is_some_and(|resource| resource.provides().is_some());
        if !is_provider || !matches!(sink.kind, SinkKind::Resource) {
            continue;
        }
        let Some((part, awaited)) = sink.parts.iter().find_map(|part| Some((part, awaited_output(&part.value)?)))
        else {
            continue;
        };

        let provider = &outcome.declaration.name;
        report
            .add_in(
                outcome,
                part.site,
                format!("provider `{provider}` waits for `{awaited}`, which is unknown in a new stack's first preview"),
            )
            .caused_by(&part.value)
            .help("if that preview fails, deploy the resource first with `--target`, or move it to a stack of its own");
    }
}

/// An output that the value waits for, of a resource that the stack itself creates.
fn awaited_output(value: &Value) -> Option<&Attribute> {
    let is_created = |resource: &Arc<Handle>| !resource.is_read && !resource.token.starts_with("pulumi:");
    value.as_unknown()?.awaited().find(|attribute| attribute.resource().is_some_and(is_created))
}

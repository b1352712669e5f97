use foldhash::{HashMap, HashSet};

use crate::analysis::SinkKind;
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
    let mut by_run = HashMap::default();
    for (outcome, sink) in context.sinks().filter(|(_, sink)| matches!(sink.kind, SinkKind::Resource)) {
        if outcome.declaration.resource().is_none_or(|resource| resource.provides().is_none()) {
            continue;
        }
        let created = by_run.entry(std::ptr::from_ref(outcome.run)).or_insert_with(|| {
            let instances = outcome.run.results.iter().flatten().filter_map(|result| result.instance.as_ref());
            let created =
                instances.filter(|instance| instance.read.is_none() && !instance.handle.token.starts_with("pulumi:"));
            created.map(|instance| &*instance.handle.name).collect::<HashSet<_>>()
        });
        let is_created = |path: &str| path.match_indices(['.', '[']).any(|(end, _)| created.contains(&path[..end]));
        let unknown = sink.parts.iter().filter(|part| part.value.is_unknown());
        if let Some((part, path)) =
            unknown.filter_map(|part| Some((part, part.value.waits_for()?))).find(|(_, path)| is_created(path))
        {
            report
                .add(part.site, format!("provider `{}` waits for `{path}`, which is unknown in a new stack's first preview", outcome.declaration.name))
                .in_stack(outcome.stack)
                .help("if that preview fails, deploy the resource first with `--target`, or move it to a stack of its own");
        }
    }
}

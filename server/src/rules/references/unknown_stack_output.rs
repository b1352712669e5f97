use std::sync::Arc;

use foldhash::HashMap;

use crate::analysis::{Fact, OutputRead};
use crate::base::{NameIndex, wording};
use crate::diagnostics::{Fix, Rule, Severity};
use crate::files;
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule { name: "unknown-stack-output", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"An output that the referenced project does not export.

The engine gives null for it and says nothing, so an input is left unset, or a string holds `<nil>`. Only a YAML project of the same repository is looked into.

```yaml
resources:
  network:
    type: pulumi:pulumi:StackReference
    properties:
      name: acme/network/prod
outputs:
  zone: ${network.outputs["zoneNmae"]} # error: unknown-stack-output "zoneName"
```

```yaml network/Pulumi.yaml
name: network
runtime: yaml
outputs:
  zoneName: example.com
```

```yaml network/Pulumi.prod.yaml
config: {}
```
"#;

/// More outputs than this are not listed.
const MOST_LISTED: usize = 8;

pub fn check(context: &Context, report: &mut Report) {
    let mut indexes = HashMap::default();
    for (outcome, fact) in context.facts() {
        let Fact::OutputRead(read @ OutputRead { name, span, stack, .. }) = fact else { continue };
        if !read.is_missing() {
            continue;
        }

        let message = format!("the project `{}` exports no `{name}`, so this is null", stack.project);
        let finding = report.add_in(outcome, *span, message);

        let exported = stack.outputs.fields().iter().map(|field| &field.name);
        let index = indexes.entry(Arc::as_ptr(stack)).or_insert_with(|| NameIndex::from_iter(exported.clone()));
        let file = files::relative(&stack.source.path, &context.project.root);
        if let Some(near) = index.related(name) {
            finding.suggest(Some(near)).fix(Fix::of_slip(*span, name, near).filter(|_| read.is_written_out));
        } else if (1..=MOST_LISTED).contains(&exported.len()) {
            finding.help(format!("{file} exports {}", wording::list(exported, "and")));
        } else {
            finding.help(format!("add it to `outputs` in {file}"));
        }
    }
}

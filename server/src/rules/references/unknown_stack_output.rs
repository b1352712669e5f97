use crate::analysis::{Fact, OutputRead};
use crate::base::{names, wording};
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
/// Comparing each miss with every output of a huge program would take quadratic time.
const MOST_COMPARED: usize = 500;

pub fn check(context: &Context, report: &mut Report) {
    for (outcome, fact) in context.facts() {
        let Fact::OutputRead(read @ OutputRead { name, span, stack, .. }) = fact else { continue };
        if !read.is_missing() {
            continue;
        }

        let message = format!("the project `{}` exports no `{name}`, so this is null", stack.project);
        let finding = report.add_in(outcome, *span, message);

        let exported: Vec<&str> = stack.outputs.fields().iter().take(MOST_COMPARED).map(|field| &*field.name).collect();
        let file = files::relative(&stack.source.path, &context.project.root);
        if let Some(near) = names::related(name, exported.iter().copied()) {
            finding.suggest(Some(near)).fix(Fix::of_slip(*span, name, near).filter(|_| read.is_written_out));
        } else if (1..=MOST_LISTED).contains(&exported.len()) {
            finding.help(format!("{file} exports {}", wording::list(&exported, "and")));
        } else {
            finding.help(format!("add it to `outputs` in {file}"));
        }
    }
}

use super::urns;
use crate::diagnostics::{Rule, Severity};
use crate::program::LoadProblem;
use crate::rules::{Context, Report};

pub static RULE: Rule =
    Rule { name: "duplicate-name", severity: Severity::Error, docs: DOCS, needs_whole_program: true, ..Rule::USUAL };

const DOCS: &str = r#"One name for two declarations. Config keys, variables and resources share their names.

A variable named like a key that the CLI supplies is ignored by the engine: see `overridden-variable`.

```yaml
variables:
  pet: rex
resources:
  pet: # error: duplicate-name
    type: random:RandomPet
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    urns::check(context, report);

    for problem in &context.project.problems {
        let LoadProblem::DuplicateName { later, first } = problem else { continue };
        match first {
            Some((span, noun)) => report
                .add(later.span, format!("`{}` is already the name of a {noun}", later.text))
                .related(*span, "it is taken here"),
            None => report.add(later.span, "the name `pulumi` is reserved"),
        }
        .help("rename one; a resource keeps its identity if `name:` gives its old name");
    }
}

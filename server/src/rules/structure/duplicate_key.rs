use crate::diagnostics::{Rule, Severity};
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule { name: "duplicate-key", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A key written twice in one mapping.

```yaml
outputs:
  size: 2
  size: 3 # error: duplicate-key
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for &(later, first) in context.project.sources.iter().flat_map(|(_, source)| &source.document.duplicates) {
        report
            .add(later, format!("the key `{}` is written twice", context.unquoted(later)))
            .related(first, "it is first written here")
            .help("remove one, or merge the two");
    }
}

use crate::analysis::Fit;
use crate::base::{names, wording};
use crate::diagnostics::{Remedy, Rule, Severity};
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule { name: "missing-property", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A required input or invoke argument, at any depth, that is not set.

```yaml
resources:
  wrong: # error: missing-property "length"
    type: random:RandomPassword
  right:
    type: random:RandomPassword
    properties:
      length: 24
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for sent in context.sent() {
        let Fit::Lacks(lacking) = &sent.part.fit else { continue };
        // An input that stands outside `properties` has been reported as that.
        let strays = sent
            .outcome
            .declaration
            .resource()
            .filter(|_| sent.part.parent.is_none())
            .map_or(&[][..], |resource| &resource.strays);
        let lacking: Vec<_> = lacking
            .iter()
            .filter(|property| !strays.iter().any(|stray| names::same_but_for_casing(&stray.text, &property.name)))
            .collect();
        if lacking.is_empty() {
            continue;
        }
        let with_types: Vec<_> =
            lacking.iter().take(8).map(|property| format!("`{}` ({})", property.name, property.ty)).collect();
        report
            .add_sent(
                sent,
                sent.part.site,
                format!(
                    "{} needs {}",
                    sent.title(),
                    wording::list(lacking.iter().map(|property| &property.name), "and")
                ),
            )
            .remedy(Remedy::AddRequired)
            .by_schema(sent.sink.binding())
            .help(format!("add {}", with_types.join(", ")));
    }
}

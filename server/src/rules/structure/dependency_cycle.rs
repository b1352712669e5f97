use crate::diagnostics::{Rule, Severity};
use crate::program::LoadProblem;
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule { name: "dependency-cycle", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"Declarations that depend on each other, so that none can be evaluated.

```yaml
variables:
  hen: ${egg} # error: dependency-cycle "egg"
  egg: ${hen}
```
"#;

const SHOWN: usize = 8;

pub fn check(context: &Context, report: &mut Report) {
    for problem in &context.project.problems {
        let LoadProblem::Cycle(members) = problem else { continue };
        let Some(first) = members.first() else { continue };

        let mut way: Vec<&str> = members.iter().take(SHOWN).map(|member| &*member.text).collect();
        if members.len() > SHOWN {
            way.push("...");
        }
        way.push(&first.text);

        let finding = report
            .add(first.span, format!("`{}` depends on itself: {}", first.text, way.join(" -> ")))
            .help("break the cycle: write one of the values out, or move it to a declaration of its own");
        for member in members.iter().take(SHOWN).skip(1) {
            finding.related(member.span, "it is part of the cycle");
        }
    }
}

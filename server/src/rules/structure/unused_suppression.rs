use crate::diagnostics::{Rule, Severity, Tag, suppression};
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule {
    name: "unused-suppression",
    severity: Severity::Note,
    docs: DOCS,
    tag: Some(Tag::Unnecessary),
    ..Rule::USUAL
};

const DOCS: &str = r#"A `# pulint: ignore[...]` comment that silences nothing.

```yaml
outputs:
  # pulint: ignore[lossy-scalar] it was a number once # note: unused-suppression
  release: "1.30"
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    // What could not be checked may be what the comment is for.
    let is_partial = context.analysis.unchecked() > 0
        || context.inputs.stacks.len() < context.project.stacks.iter().filter(|stack| !stack.is_model()).count();
    if context.suppressions.is_empty() || is_partial {
        return;
    }
    let used: foldhash::HashSet<usize> =
        suppression::matches(context.suppressions, &report.findings).into_iter().flatten().collect();
    for (_, unused) in context.suppressions.iter().enumerate().filter(|(index, each)| {
        !used.contains(index) && crate::rules::find(&each.rule.text).is_some_and(|rule| rule.name != RULE.name)
    }) {
        report
            .add(unused.rule.span, format!("there is no `{}` here to ignore", unused.rule.text))
            .help("remove it from the comment");
    }
}

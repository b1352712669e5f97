use crate::diagnostics::{Rule, Severity, Tag};
use crate::program::{Body, ExprKind, LoadProblem, Target};
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule {
    name: "unused-declaration",
    severity: Severity::Note,
    docs: DOCS,
    tag: Some(Tag::Unnecessary),
    ..Rule::USUAL
};

const DOCS: &str = r#"A variable, config key or input that nothing reads.

```yaml
variables:
  leftover: 1 # note: unused-declaration
  kept: 2
outputs:
  kept: ${kept}
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    // Text that could not be read may hold the only use.
    let is_unread = |problem: &LoadProblem| {
        matches!(
            problem,
            LoadProblem::Malformed { .. }
                | LoadProblem::Outdented { .. }
                | LoadProblem::UnknownField { .. }
                | LoadProblem::Shape { .. }
        )
    };
    if context.problems().iter().any(is_unread) {
        return;
    }
    for template in context.project.templates().filter(|template| context.project.sources.get(template.file).is_sound())
    {
        let mut is_used = vec![false; template.declarations.len()];
        for reference in template.references() {
            if let Target::Declaration(index) = template.resolve(&reference.root.text) {
                is_used[index] = true;
            }
        }
        for (declaration, _) in template
            .declarations
            .iter()
            .zip(is_used)
            .filter(|(declaration, is_used)| !is_used && !declaration.is_shadowed)
        {
            let noun = match &declaration.body {
                Body::Variable(value) if !matches!(value.kind, ExprKind::Invalid) => "variable",
                Body::Config(_) if template.component.is_some() => "input",
                Body::Config(_) if !declaration.name.contains(':') => "config key",
                _ => continue,
            };
            report.add(declaration.key, format!("{noun} `{}` is never used", declaration.name));
        }
    }
}

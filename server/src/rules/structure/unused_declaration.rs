use crate::diagnostics::{Rule, Severity, Tag};
use crate::program::{Body, ExprKind, LoadProblem, Target};
use crate::rules::config_keys::keys_read_outside;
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
    if context.project.problems.iter().any(leaves_text_unread) {
        return;
    }

    let read_outside = keys_read_outside(context);
    for template in context.project.templates() {
        if !context.project.sources.get(template.file).is_sound() {
            continue;
        }
        let mut is_used = vec![false; template.declarations.len()];
        for reference in template.references() {
            if let Target::Declaration(index) = template.resolve(&reference.root.text) {
                is_used[index] = true;
            }
        }

        for (declaration, is_used) in template.declarations.iter().zip(is_used) {
            let noun = match &declaration.body {
                _ if is_used || declaration.is_shadowed => continue,
                Body::Variable(value) if !matches!(value.kind, ExprKind::Invalid) => "variable",
                Body::Config(_) if template.component.is_some() => "input",
                Body::Config(key) if key.in_project && read_outside.contains(&*declaration.name) => continue,
                Body::Config(_) if !declaration.name.contains(':') => "config key",
                _ => continue,
            };
            report.add(declaration.key, format!("{noun} `{}` is never used", declaration.name));
        }
    }
}

fn leaves_text_unread(problem: &LoadProblem) -> bool {
    use LoadProblem::{Malformed, Outdented, Shape, UnknownField};
    matches!(problem, Malformed { .. } | Outdented { .. } | UnknownField { .. } | Shape { .. })
}

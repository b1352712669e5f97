use foldhash::HashSet;

use crate::diagnostics::{Fix, Rule, Safety, Severity, Tag};
use crate::program::{Body, Declaration, ExprKind, LoadProblem, Target, config_path};
use crate::rules::config_keys::{has_unseen_readers, keys_read_outside};
use crate::rules::{Context, Report};
use crate::syntax::edit;

pub static RULE: Rule = Rule {
    name: "unused-declaration",
    severity: Severity::Note,
    docs: DOCS,
    tag: Some(Tag::Unnecessary),
    ..Rule::USUAL
};

const DOCS: &str = r#"A variable, config key or input that nothing reads.

The unsafe fix removes a variable or config key. It leaves an input, which callers may give, and a project's
config key where a component may read it.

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
    let may_be_read_unseen = has_unseen_readers(context);
    for template in context.project.templates() {
        if !context.project.sources.get(template.file).is_sound() {
            continue;
        }
        let mut is_used = vec![false; template.declarations.len()];
        // A misspelt reference may be meant for what seems unused.
        let mut has_stray_reference = false;
        let mut outside_names = HashSet::default();
        for reference in template.references() {
            match template.resolve(&reference.root.text) {
                Target::Declaration(index) => is_used[index] = true,
                Target::Outside(name) => {
                    let is_set = context.project.stacks.iter().any(|stack| stack.sets(&name));
                    has_stray_reference |= !is_set && !name.contains(':');
                    outside_names.insert(name);
                }
                Target::Pulumi => {}
            }
        }

        // The CLI makes `db.host` a field of `db`.
        let is_read_as_field = |name: &str| config_path(name).is_some_and(|(root, _)| outside_names.contains(root));
        for (declaration, is_used) in template.declarations.iter().zip(is_used) {
            let noun = match &declaration.body {
                _ if is_used || declaration.is_shadowed => continue,
                Body::Variable(value) if !matches!(value.kind, ExprKind::Invalid) => "variable",
                Body::Config(_) if template.component.is_some() => "input",
                Body::Config(key) if key.in_project && read_outside.contains(&*declaration.name) => continue,
                Body::Config(key) if key.in_project && is_read_as_field(&declaration.name) => continue,
                Body::Config(_) if !declaration.name.contains(':') => "config key",
                _ => continue,
            };
            let finding = report.add(declaration.key, format!("{noun} `{}` is never used", declaration.name));

            let may_be_needed = declaration
                .config()
                .is_some_and(|key| template.component.is_some() || (key.in_project && may_be_read_unseen));
            if !may_be_needed && !has_stray_reference {
                finding.fix(removal(context, declaration));
            }
        }
    }
}

fn removal(context: &Context, declaration: &Declaration) -> Option<Fix> {
    let (edit, effect) = edit::remove_entry(context.source(declaration.key), declaration.key)?;
    Some(Fix::new(format!("Remove `{}`", declaration.name), Safety::Unsafe, vec![edit]).with_effect(effect))
}

fn leaves_text_unread(problem: &LoadProblem) -> bool {
    use LoadProblem::{Malformed, Outdented, Shape, UnknownField};
    matches!(problem, Malformed { .. } | Outdented { .. } | UnknownField { .. } | Shape { .. })
}

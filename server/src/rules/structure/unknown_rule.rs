use crate::diagnostics::{Finding, Fix, Rule, Severity};
use crate::program::Literal;
use crate::rules::{self, Context, Report};

pub static RULE: Rule = Rule { name: "unknown-rule", severity: Severity::Warning, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A rule name in a comment, the settings or a baseline that this release does not have.

```yaml
outputs:
  # pulint: ignore[lossy-scaler] the API wants it so # warning: unknown-rule "lossy-scalar"
  release: "1.30"
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for finding in context.suppressions.all.iter().filter_map(|suppression| about_name(&suppression.rule)) {
        report.push(finding);
    }
}

/// The finding for a rule's name, if it needs one.
pub fn about_name(name: &Literal) -> Option<Finding> {
    if rules::find(&name.text).is_some() {
        return None;
    }

    let mut finding = Finding::new(&RULE, name.span, format!("there is no rule `{}`", name.text));
    match rules::nearest(&name.text) {
        Some(near) => finding.suggest(Some(near)).fix(Fix::of_slip(name.span, &name.text, near)),
        None => finding.help("`pulint explain` lists the rules; this one may be from a later release"),
    };
    Some(finding)
}

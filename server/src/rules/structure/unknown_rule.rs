use crate::base::names;
use crate::diagnostics::house::{HOUSE, HouseRules, is_house_name};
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
    let names = context.suppressions.all.iter().map(|suppression| &suppression.rule);
    for finding in names.filter_map(|name| about_name(name, context.house_rules)) {
        report.push(finding);
    }
}

/// The finding for a rule's name, if it needs one.
pub fn about_name(name: &Literal, house_rules: &HouseRules) -> Option<Finding> {
    if rules::find(&name.text).is_some() || house_rules.declares(&name.text) {
        return None;
    }

    let mut finding = Finding::new(&RULE, name.span, format!("there is no rule `{}`", name.text));
    match near_house_rule(&name.text, house_rules).or_else(|| rules::nearest(&name.text)) {
        Some(near) => finding.suggest(Some(near)).fix(Fix::of_slip(name.span, &name.text, near)),
        None if is_house_name(&name.text) => finding.help("the settings' `house-rules` have none of this name"),
        None => finding.help("`pulint explain` lists the rules; this one may be from a later release"),
    };
    Some(finding)
}

/// The name may lack its `house/`.
fn near_house_rule<'a>(written: &str, house_rules: &'a HouseRules) -> Option<&'a str> {
    let bare = |name: &'a str| &name[HOUSE.len() + 1..];
    let written = written.split_once('/').map_or(written, |(_, own)| own);
    let near = names::nearest(written, house_rules.names().map(bare));
    house_rules
        .names()
        .find(|&name| bare(name) == written)
        .or_else(|| house_rules.names().find(|&name| Some(bare(name)) == near))
}

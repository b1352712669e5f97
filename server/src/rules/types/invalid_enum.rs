use serde_json::Value as Json;

use crate::analysis::Fit;
use crate::base::{names, wording};
use crate::diagnostics::{Rule, Safety, Severity};
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule { name: "invalid-enum", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A value outside a closed enum.

```yaml
resources:
  network:
    type: awsx:ec2:Vpc
    properties:
      natGateways:
        strategy: single # error: invalid-enum "Single"
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for sent in context.sent() {
        let Fit::NotInEnum(members) = &sent.part.fit else { continue };
        let allowed: Vec<String> = members.values.iter().map(|(member, _)| plain_text(member)).collect();
        let value = &sent.part.value;
        let written = context.quote(value);

        let shown = written.as_ref().map_or("this value".into(), |text| format!("`{text}`"));
        let finding = report
            .about_value(sent, format!("{} cannot be {shown}", sent.title()))
            .by_schema(sent.sink.binding())
            .help(format!("use {}", wording::list(&allowed, "or")));

        if let (Some(written), Some(_)) = (&written, value.string())
            && let Some(near) = names::nearest(written, allowed.iter().map(String::as_str))
        {
            finding.suggest(Some(near));
            if names::is_slip(written, near) {
                finding.fix(sent.rewrite(context, near, Safety::of_respelling(written, near)));
            }
        }
    }
}

fn plain_text(member: &Json) -> String {
    member.as_str().map_or_else(|| member.to_string(), str::to_owned)
}

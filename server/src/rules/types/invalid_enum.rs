use serde_json::Value as Json;

use crate::analysis::Fit;
use crate::base::{names, wording};
use crate::diagnostics::{Fix, Rule, Safety, Severity};
use crate::rules::{Context, Report, Sent};
use crate::syntax::{Layout, scalar};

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
            finding.suggest(Some(near)).fix(respell(context, sent, written, near));
        }
    }
}

fn plain_text(member: &Json) -> String {
    member.as_str().map_or_else(|| member.to_string(), str::to_owned)
}

fn respell(context: &Context, sent: Sent, written: &str, right: &str) -> Option<Fix> {
    let origin = sent.part.value.origin();
    let source = context.text(origin);
    if !sent.is_written_in_place() || source.trim_matches(['"', '\'']) != written || !names::is_slip(written, right) {
        return None;
    }
    let text = if source.starts_with('"') { Json::from(right).to_string() } else { scalar::write(right, Layout::Flow) };
    Some(Fix::replace(origin, &text, Safety::of_respelling(written, right)))
}

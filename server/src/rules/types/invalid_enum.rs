use crate::analysis::Fit;
use crate::base::{names, wording};
use crate::diagnostics::{Fix, Rule, Safety, Severity};
use crate::rules::{Context, Report};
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
        let (Fit::NotInEnum(values), value) = (&sent.part.fit, &sent.part.value) else { continue };
        let allowed: Vec<String> = values
            .values
            .iter()
            .map(|(each, _)| each.as_str().map_or_else(|| each.to_string(), str::to_owned))
            .collect();
        let written = report.quote(value);
        let message = format!(
            "{} cannot be {}",
            sent.title(),
            written.as_ref().map_or("this value".into(), |text| format!("`{text}`"))
        );
        let finding = report.add_sent(sent, sent.part.site, message).by_schema(sent.sink.binding());
        match written
            .as_ref()
            .and_then(|written| Some((written, names::nearest(written, allowed.iter().map(String::as_str))?)))
        {
            Some((written, near)) if value.string().is_some() => {
                let is_plain =
                    sent.part.site == value.origin() && context.text(value.span).trim_matches(['"', '\'']) == written;
                let text = if context.text(value.span).starts_with('"') {
                    format!("{near:?}")
                } else {
                    scalar::write(near, Layout::Flow)
                };
                finding
                    .did_you_mean(near)
                    .fix(is_plain.then(|| Fix::replace(value.span, &text, Safety::of_respelling(written, near))))
            }
            _ => finding.help(format!("use {}", wording::list(allowed, "or"))),
        };
    }
}

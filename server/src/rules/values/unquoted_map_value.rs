use crate::analysis::Derivation;
use crate::diagnostics::{Fix, Rule, Severity};
use crate::rules::text_uses::{in_text_fields, is_in_string_map};
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule {
    name: "unquoted-map-value",
    severity: Severity::Warning,
    docs: DOCS,
    replaces: &["lossy-scalar", "evaluation-error"],
    ..Rule::USUAL
};

const DOCS: &str = r#"A number or boolean in a map of strings. It is sent unconverted: some providers refuse it, and others read it back as a string and show a change at every refresh.

Kubernetes refuses one as a container's environment value, argument or command too.

```yaml
resources:
  settings:
    type: kubernetes:core/v1:ConfigMap
    properties:
      data:
        wrong: 8080 # warning: unquoted-map-value
        right: "8080"
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    let in_maps = context.sent().filter(|sent| is_in_string_map(*sent)).map(|sent| (sent, "is in a map of strings"));
    let in_fields = in_text_fields(context).into_iter().map(|sent| (sent, "must reach the API as a string"));
    for (sent, demand) in in_maps.chain(in_fields) {
        let value = &sent.part.value;
        let origin = value.origin();
        let finding = report
            .about_value(sent, format!("{} {demand}, but this is {}", sent.title(), context.describe(value)))
            .explains(origin)
            .rests_on(origin);

        let is_asked_for = value.handover().is_some_and(|handover| handover.refuses_text);
        if is_asked_for {
            finding.blame_no_caller();
        }
        if is_asked_for || value.derivation != Derivation::Literal {
            finding.help("convert it with `fn::std:tostring`: quotes around a lone `${...}` change nothing");
        } else if sent.part.site == origin {
            finding.help("put it in quotes").fix(Fix::quote(context.source(origin), origin));
        } else {
            finding.help("put it in quotes where it is written");
        }
    }
}

use crate::analysis::{Derivation, ValueKind};
use crate::diagnostics::{Fix, Rule, Severity};
use crate::knowledge::providers::KUBERNETES_QUANTITY_MAPS;
use crate::rules::context::Sent;
use crate::rules::{Context, Report};
use crate::schema::Type;

pub static RULE: Rule = Rule { name: "unquoted-map-value", severity: Severity::Warning, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A number or boolean in a map of strings. It is sent unconverted: some providers refuse it, and others read it back as a string and show a change at every refresh.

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
    let mut explained = Vec::new();
    for sent in context.sent().filter(|sent| is_in_string_map(*sent)) {
        let (value, site) = (&sent.part.value, sent.part.site);
        if report.is_claimed(value.origin()) {
            continue;
        }
        explained.push(value.origin());
        let message = format!("{} is in a map of strings, but this is {}", sent.title(), report.describe(value));
        let finding = report.add_sent(sent, site, message);
        match site == value.origin() && value.derivation == Derivation::Literal {
            true => finding.help("put it in quotes").fix(Fix::quote(site, context.text(site))),
            false if value.derivation == Derivation::Literal => finding.help("put it in quotes where it is written"),
            false => finding.help("convert it with `fn::std:tostring`: quotes around a lone `${...}` change nothing"),
        };
    }
    explained.into_iter().for_each(|origin| report.claim(origin));
}

pub fn is_in_string_map(sent: Sent) -> bool {
    matches!((&sent.part.value.kind, &sent.part.expected), (ValueKind::Number(_) | ValueKind::Bool(_), Type::String))
        && sent.part.value.typed.is_none()
        && sent.parent().is_some_and(|parent| matches!(parent.part.expected, Type::Map(_)) && !holds_quantities(parent))
}

fn holds_quantities(map: Sent) -> bool {
    map.sink.binding().is_some_and(|binding| binding.request.name.starts_with("kubernetes"))
        && map.part.name().is_some_and(|name| KUBERNETES_QUANTITY_MAPS.contains(&&**name))
}

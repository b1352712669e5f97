use crate::diagnostics::{Rule, Severity};
use crate::knowledge::providers;
use crate::program::Literal;
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule { name: "removed-kubernetes-api", severity: Severity::Warning, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A Kubernetes API version that current clusters no longer serve, with the release that removed it and its successor.

```yaml
resources:
  wrong:
    type: kubernetes:policy/v1beta1:PodDisruptionBudget # warning: removed-kubernetes-api "1.25"
  right:
    type: kubernetes:policy/v1:PodDisruptionBudget
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for (_, _, subject) in context.subjects() {
        let Literal { text, span } = &subject.token;
        let Some((version, name)) = text.strip_prefix("kubernetes:").and_then(|rest| rest.split_once(':')) else {
            continue;
        };
        let kind = name.trim_end_matches("Patch").trim_end_matches("List");

        let mut of_version = providers::REMOVED_KUBERNETES_APIS.iter().filter(|api| api.version == version);
        let Some(api) = of_version.find(|api| api.kinds.is_empty() || api.kinds.contains(&kind)) else { continue };
        report
            .add(*span, format!("Kubernetes {} and later do not serve `{version}` {kind}", api.release))
            .rests_on(*span)
            .help(format!("use {}", api.successor));
    }
}

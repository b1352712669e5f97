use crate::diagnostics::{Rule, Severity};
use crate::knowledge::providers::REMOVED_KUBERNETES_APIS;
use crate::rules::{Context, Report};
use crate::schema::Lookup;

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
    for (_, _, subject) in context.subjects().filter(|(_, _, subject)| !matches!(subject.lookup, Some(Lookup::Missing)))
    {
        let Some((version, name)) =
            subject.token.text.strip_prefix("kubernetes:").and_then(|rest| rest.split_once(':'))
        else {
            continue;
        };
        let kind = name.trim_end_matches("Patch").trim_end_matches("List");
        if let Some(api) = REMOVED_KUBERNETES_APIS
            .iter()
            .find(|api| api.version == version && (api.kinds.is_empty() || api.kinds.contains(&kind)))
        {
            report
                .add(
                    subject.token.span,
                    format!("Kubernetes {} and later do not serve `{version}` {kind}", api.release),
                )
                .help(format!("use {}", api.successor));
        }
    }
}

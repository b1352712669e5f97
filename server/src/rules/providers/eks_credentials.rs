use std::cell::LazyCell;

use foldhash::HashMap;

use crate::analysis::{Instance, Lineage, Run};
use crate::base::Span;
use crate::diagnostics::{Rule, Severity};
use crate::knowledge::providers::{AWS_IDENTITY_SETTINGS, EKS_CLUSTER, EKS_CREDENTIALS_INPUT};
use crate::rules::{Context, Report};
use crate::schema::token;

pub static RULE: Rule = Rule { name: "eks-credentials", severity: Severity::Warning, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"An `eks:Cluster` under an AWS profile or role, without `providerCredentialOpts`. Its kubeconfig would use the default credentials, and be refused.

```yaml
resources:
  staging:
    type: pulumi:providers:aws
    properties:
      profile: staging
  cluster: # warning: eks-credentials "providerCredentialOpts"
    type: eks:Cluster
    options:
      providers:
        - ${staging}
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    let lineages: LazyCell<HashMap<*const Instance, Lineage>, _> = LazyCell::new(|| {
        let all = context.analysis.runs.iter().flat_map(Run::lineages);
        all.map(|lineage| (std::ptr::from_ref(lineage.instance), lineage)).collect()
    });

    for (outcome, cluster) in context.instances() {
        let is_cluster = cluster.handle.token.starts_with("eks:") && token::is_same(&cluster.handle.token, EKS_CLUSTER);
        if !is_cluster || cluster.inputs.get(EKS_CREDENTIALS_INPUT).is_some() {
            continue;
        }
        let mut add = |chosen_at: Span, stack: Option<usize>| {
            report
                .add(
                    outcome.declaration.key,
                    "this cluster is created under a profile or role that its kubeconfig will not use",
                )
                .in_stack(stack)
                .related(chosen_at, "the credentials are chosen here")
                .help(format!("set `{EKS_CREDENTIALS_INPUT}` with the same `profileName` or `roleArn`"));
        };

        let Some(lineage) = lineages.get(&std::ptr::from_ref(cluster)) else { continue };
        if let Some(provider) = lineage.provider_for("aws") {
            let provider = outcome.run.instance(provider.declaration).filter(|own| own.handle.key == provider.key);
            if let Some(setting) = AWS_IDENTITY_SETTINGS.iter().find_map(|name| provider?.inputs.field(name)) {
                add(setting.key, outcome.stack);
            }
        } else if outcome.template.component.is_none() && lineage.lacks_provider_for("aws") {
            for (place, stack) in context.stacks().filter(|(place, _)| outcome.stack.is_none_or(|own| own == *place)) {
                if let Some(entry) = AWS_IDENTITY_SETTINGS.iter().find_map(|name| stack.get(&format!("aws:{name}"))) {
                    add(entry.key.span, Some(place));
                }
            }
        }
    }
}

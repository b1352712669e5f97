use crate::analysis::{Value, ValueKind};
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
    for run in &context.analysis.runs {
        for (declaration, result) in run.template.declarations.iter().zip(&run.results) {
            let instance = result.as_ref().and_then(|result| result.instance.as_ref());
            let Some(cluster) = instance.filter(|instance| {
                instance.handle.token.starts_with("eks:") && token::is_same(&instance.handle.token, EKS_CLUSTER)
            }) else {
                continue;
            };
            let passed =
                cluster.option("providers").map_or(&[][..], Value::items).iter().chain(cluster.option("provider"));
            let aws = passed
                .filter_map(|value| if let ValueKind::Resource(handle) = &value.kind { Some(handle) } else { None })
                .find(|handle| &*handle.token == "pulumi:providers:aws");
            let identity = AWS_IDENTITY_SETTINGS.iter().find_map(|setting| match aws {
                Some(aws) => Some(run.results[aws.declaration].as_ref()?.instance.as_ref()?.inputs.field(setting)?.key),
                None => Some(context.project.stacks[run.stack?].get(&format!("aws:{setting}"))?.key.span),
            });
            if let Some(span) = identity.filter(|_| cluster.inputs.get(EKS_CREDENTIALS_INPUT).is_none()) {
                report
                    .add(
                        declaration.key,
                        "this cluster is created under a profile or role that its kubeconfig will not use",
                    )
                    .in_stack(run.stack)
                    .related(span, "the credentials are chosen here")
                    .help(format!("set `{EKS_CREDENTIALS_INPUT}` with the same `profileName` or `roleArn`"));
            }
        }
    }
}

use super::{ceilings, links, references, scopes, selectors, siblings};
use crate::diagnostics::{Rule, Severity};
use crate::rules::{Context, Report};

pub static RULE: Rule =
    Rule { name: "unmatched-name", severity: Severity::Error, docs: DOCS, needs_whole_program: true, ..Rule::USUAL };

const DOCS: &str = r#"A name or selector that must match something beside it, and does not; or one that must differ from its siblings, and does not.

It knows Kubernetes selectors, mounts, named ports, requests against limits, and the keys of ConfigMaps and Secrets; DynamoDB keys; an ECS service's container; and the named parts of CloudFront distributions, pipelines, application gateways, container apps, URL maps and Cloud Run. It is a warning where the deployment may succeed, or the match may be made outside the program.

```yaml
resources:
  orders:
    type: aws:dynamodb:Table
    properties:
      hashKey: orderID # error: unmatched-name "orderId"
      attributes:
        - {name: orderId, type: S}
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    let known = scopes::known_resources(context);
    for resource in &known {
        references::check(context, report, resource);
        siblings::check(context, report, resource);
        ceilings::check(context, report, resource);
        selectors::check_template(context, report, resource);
    }

    for scope in scopes::of(&known) {
        links::check(context, report, &scope);
        selectors::check(context, report, &scope);
    }
}

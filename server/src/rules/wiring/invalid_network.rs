use super::{ranges, subnets};
use crate::diagnostics::{Rule, Severity, Waits};
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule {
    name: "invalid-network",
    severity: Severity::Error,
    docs: DOCS,
    waits: Waits::ForDeclaration,
    needs_whole_program: true,
    ..Rule::USUAL
};

const DOCS: &str = r#"A subnet outside its network, subnets that overlap, or a range that ends before it begins.

A range is one of ports or addresses, or a minimum and its maximum. ICMP's type and code are not one. A network with blocks that the program does not spell out may hold any subnet.

```yaml
resources:
  network:
    type: aws:ec2:Vpc
    properties:
      cidrBlock: 10.0.0.0/16
  public:
    type: aws:ec2:Subnet
    properties:
      vpcId: ${network.id}
      cidrBlock: 10.1.0.0/24 # error: invalid-network "10.0.0.0/16"
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    subnets::check(context, report);
    ranges::check(context, report);
}

use crate::analysis::{Fact, Value, ValueKind};
use crate::base::Span;
use crate::diagnostics::{Finding, Fix, Rule, Safety, Severity};
use crate::rules::{Context, Report};
use crate::schema::Type;
use crate::syntax::edit::Edit;

pub static RULE: Rule = Rule { name: "resource-as-string", severity: Severity::Warning, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A whole resource where a string, usually its id, is wanted.

The engine lets it through. Some providers then take the resource's id, while others receive an object and fail; inside a longer string it prints as the runtime's own data.

```yaml
resources:
  network:
    type: aws:ec2:Vpc
  wrong:
    type: aws:ec2:Subnet
    properties:
      vpcId: ${network} # warning: resource-as-string "${network.id}"
  right:
    type: aws:ec2:Subnet
    properties:
      vpcId: ${network.id}
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for sent in context
        .sent()
        .filter(|sent| matches!(sent.part.expected, Type::String) && is_resource(context, &sent.part.value))
    {
        let finding = report.add_sent(
            sent,
            sent.part.site,
            format!("{} takes a string, but this is a whole resource", sent.title()),
        );
        let site = Some(sent.part.site).filter(|_| !sent.part.is_carried);
        advise(context, finding, &sent.part.value, site, sent.part.name().map_or("", |name| name));
    }
    for (outcome, fact) in context.facts() {
        if let Fact::Interpolated(value) = fact
            && is_resource(context, value)
        {
            let finding = report
                .add(value.span, "a whole resource inside a string prints as the runtime's own data")
                .in_stack(outcome.stack);
            advise(context, finding, value, Some(value.span), "");
        }
    }
}

fn is_resource(context: &Context, value: &Value) -> bool {
    matches!(value.kind, ValueKind::Resource(_))
        || value
            .ty()
            .is_some_and(|ty| matches!(ty, Type::Named(_)) && matches!(ty.resolve(context.schemas), Type::Resource(_)))
}

fn advise(context: &Context, finding: &mut Finding, value: &Value, site: Option<Span>, input: &str) {
    finding.related.retain(|_| site.is_none());
    let member =
        if let Type::Resource(member) = value.static_type().resolve(context.schemas) { Some(member) } else { None };
    let has = |output: &&str| member.as_ref().is_some_and(|member| member.output(output).is_some());
    let named = [("Arn", "arn"), ("Name", "name")]
        .into_iter()
        .find(|(ending, _)| input.ends_with(ending))
        .map(|(_, output)| output)
        .filter(has);
    let Some(output) = named.or(Some("id").filter(|_| member.as_ref().is_none_or(|member| !member.is_component)))
    else {
        finding.help("read one of the component's outputs");
        return;
    };
    match site.and_then(|site| Some((site, context.text(site).strip_suffix('}')?))) {
        Some((site, open)) => {
            let edits = vec![Edit::insert(site, site.end as usize - 1, format!(".{output}"))];
            finding.help(format!("write `{open}.{output}}}`")).fix(Fix {
                title: format!("Read its `.{output}`"),
                safety: Safety::Unsafe,
                edits,
            })
        }
        None => finding.help(format!("read its `.{output}`")),
    };
}

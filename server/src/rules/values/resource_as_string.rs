use crate::analysis::{Fact, SentPart, Value};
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
    for sent in context.sent() {
        let SentPart { value, expected, site, is_carried, .. } = sent.part;
        if !matches!(expected, Type::String) || !is_resource(context, value) {
            continue;
        }
        let finding =
            report.about_value(sent, format!("{} takes a string, but this is a whole resource", sent.title()));
        let output = likely_output(context, value, sent.part.name().map_or("", |name| name));
        if *is_carried {
            advise(context, finding, output, None);
        } else {
            finding.related.clear();
            advise(context, finding, output, Some(*site));
        }
    }

    for (outcome, fact) in context.facts() {
        if let Fact::Interpolated(value) = fact
            && is_resource(context, value)
        {
            let finding = report
                .add_in(outcome, value.span, "a whole resource inside a string prints as the runtime's own data")
                .caused_by(value);
            advise(context, finding, likely_output(context, value, ""), Some(value.span));
        }
    }
}

fn is_resource(context: &Context, value: &Value) -> bool {
    let refers_to_one =
        |ty: &Type| matches!(ty, Type::Named(_)) && matches!(ty.resolve(context.schemas), Type::Resource(_));
    value.resource().is_some() || value.ty().is_some_and(refers_to_one)
}

/// The output that is probably meant for `input`. A component has no id to fall back on.
fn likely_output(context: &Context, resource: &Value, input: &str) -> Option<&'static str> {
    let Type::Resource(member) = resource.static_type().resolve(context.schemas) else { return Some("id") };
    for (ending, output) in [("Arn", "arn"), ("Name", "name")] {
        if input.ends_with(ending) && member.output(output).is_some() {
            return Some(output);
        }
    }
    if member.is_component { None } else { Some("id") }
}

/// `reference` is the `${...}` that gives the resource, if it stands here.
fn advise(context: &Context, finding: &mut Finding, output: Option<&str>, reference: Option<Span>) {
    let Some(output) = output else {
        finding.help("read one of the component's outputs");
        return;
    };
    let Some((span, unclosed)) = reference.and_then(|span| Some((span, context.text(span).strip_suffix('}')?))) else {
        finding.help(format!("read its `.{output}`"));
        return;
    };

    let added = if unclosed.ends_with('.') { output.to_owned() } else { format!(".{output}") };
    let edit = Edit::insert(span, span.end as usize - 1, &added);
    finding.help(format!("write `{unclosed}{added}}}`")).fix(Fix::new(
        format!("Read its `.{output}`"),
        Safety::Unsafe,
        vec![edit],
    ));
}

use super::ResourceOutput;
use crate::diagnostics::{Finding, Fix, Rule, Safety, Severity};
use crate::knowledge::identifiers::{self, Cloud, Form, Identifier, Input, Wanted};
use crate::rules::{Context, Report, Sent};
use crate::schema::{Type, token};

pub static RULE: Rule = Rule { name: "wrong-identifier", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A name or URL where an ARN belongs and the reverse, an Azure id for a name and the reverse, the id of the wrong type of resource, or ids joined in one item.

It goes by the attribute that a value is read from, and by a text's shape where that settles it. It is a warning where only the input's name says what it takes, and for Azure's names and ids.

```yaml
resources:
  network:
    type: aws:ec2:Vpc
    properties:
      cidrBlock: 10.0.0.0/16
  public:
    type: aws:ec2:Subnet
    properties:
      vpcId: ${network.arn} # error: wrong-identifier "${network.id}"
      cidrBlock: 10.0.1.0/24
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for resource in context.resources() {
        let kind = resource.kind();
        let Some(cloud) = Cloud::of(kind) else { continue };
        for part in resource.inputs.sink.parts.iter().filter(|part| !part.is_faulty()) {
            let sent = Sent { part, ..resource.inputs };
            match &part.expected {
                Type::String => match ResourceOutput::of(sent.value()) {
                    Some(output) => check_output(context, report, sent, kind, output),
                    None => check_text(report, sent, kind, cloud),
                },
                Type::List(item) if matches!(**item, Type::String) => check_exported_list(context, report, sent, kind),
                _ => {}
            }
        }
    }
}

/// A list that another stack exports is not taken apart while any of it is unknown. Its first fault is told.
fn check_exported_list(context: &Context, report: &mut Report, sent: Sent, kind: &str) {
    let Some(export) = sent.value().export().filter(|_| sent.value().is_unknown()) else { return };
    let before = report.findings.len();
    for output in export.origin().content.items().iter().filter_map(ResourceOutput::of) {
        check_output(context, report, sent, kind, output);
        if report.findings.len() > before {
            return;
        }
    }
}

/// How an identifier differs from the one that is wanted.
#[derive(Clone, Copy, PartialEq)]
enum Misfit {
    Entity,
    Form,
}

fn check_output(context: &Context, report: &mut Report, sent: Sent, kind: &str, output: ResourceOutput) {
    let supplier = token::short(&output.resource.token);
    if Cloud::of(&supplier) != Cloud::of(kind) {
        return;
    }
    let Some(given) = Identifier::of_attribute(&supplier, output.name) else { return };
    let Some(wanted) = wanted_by(sent, kind, Some(&supplier)) else { return };
    let Some(misfit) = misfit(given, wanted) else { return };

    let finding = tell(report, sent, given, wanted, misfit);
    let candidates = match wanted.form {
        Some(form) if wanted.entity.is_none() || wanted.entity == given.entity => form.attributes(&supplier),
        // A subnet has the `vpcId` that was wanted of it.
        _ => sent.part.name().iter().map(ToString::to_string).collect(),
    };
    let is_right = |name: &&String| {
        has_attribute(context, output, name)
            && Identifier::of_attribute(&supplier, name).is_some_and(|other| self::misfit(other, wanted).is_none())
    };
    if let Some(right) = candidates.iter().find(is_right) {
        offer(context, finding, sent, output, right);
    }
}

fn check_text(report: &mut Report, sent: Sent, kind: &str, cloud: Cloud) {
    // What is not known stands as `${...}`.
    let with_gaps = || sent.value().pieces().map(|pieces| pieces.to_string().into());
    let Some(text) = sent.text().or_else(with_gaps) else { return };

    if sent.part.name().is_none() && is_joined(&text, cloud) {
        if wanted_by(sent, kind, None).is_some() {
            let message = format!("{} holds several identifiers, but an item takes one", sent.title());
            report.about_value(sent, message).help("write each as an item of its own");
        }
        return;
    }

    let Some(given) = Identifier::of_text(cloud, &text) else { return };
    let Some(wanted) = wanted_by(sent, kind, None) else { return };
    // What is no ARN at all is `invalid-value`'s, and a name may look like an id.
    let is_settled_by_shape = match wanted.form {
        Some(Form::Arn) => given.form == Form::Arn,
        Some(Form::Name) => given.form == Form::Arn || cloud == Cloud::Azure,
        Some(Form::InvokeArn) => !text.contains(":apigateway:"),
        _ => true,
    };
    if is_settled_by_shape && let Some(misfit) = misfit(given, wanted) {
        tell(report, sent, given, wanted, misfit);
    }
}

fn wanted_by(sent: Sent, kind: &str, supplier: Option<&str>) -> Option<Wanted> {
    // The keys of a map, such as tags, are the author's own.
    let named = sent.sink.ancestry(sent.part).filter(|part| part.name().is_some());
    let names = named.map(|part| part.property.as_ref().map(|property| &*property.name));
    let mut names: Vec<&str> = names.collect::<Option<_>>()?;
    names.reverse();
    identifiers::wanted(&Input { kind, path: &names.join(".") }, supplier)
}

fn misfit(given: Identifier, wanted: Wanted) -> Option<Misfit> {
    // In AWS, what one type calls an id is a name to another.
    let ids_are_no_names = wanted.entity.is_none_or(|entity| entity.cloud == Cloud::Azure);
    let is_misfit = match (given.entity, wanted.entity) {
        // Resources of different types often share a name.
        (Some(own), Some(other)) if own != other && given.form != Form::Name => return Some(Misfit::Entity),
        (Some(own), Some(other)) if own == other => given.form != wanted.form?,
        _ => match wanted.form? {
            Form::Arn => matches!(given.form, Form::Name | Form::Url),
            Form::Name => given.form == Form::Id && ids_are_no_names,
            Form::Id => given.form == Form::Name && ids_are_no_names,
            Form::InvokeArn | Form::Url => false,
        },
    };
    if is_misfit { Some(Misfit::Form) } else { None }
}

fn is_joined(text: &str, cloud: Cloud) -> bool {
    let is_identifier =
        |word: &str| (word.starts_with("${") && word.ends_with('}')) || Identifier::of_text(cloud, word).is_some();
    text.contains(',') && text.split(',').map(str::trim).all(is_identifier)
}

fn tell<'r>(report: &'r mut Report, sent: Sent, given: Identifier, wanted: Wanted, misfit: Misfit) -> &'r mut Finding {
    let takes = in_words(Identifier { form: wanted.form.unwrap_or(given.form), entity: wanted.entity });
    let finding = report.about_value(sent, format!("{} takes {takes}, but is given {}", sent.title(), in_words(given)));
    if misfit == Misfit::Form && !wanted.is_settled {
        finding.level(Severity::Warning);
    }
    finding.help(format!("give it {takes}"))
}

fn in_words(Identifier { form, entity }: Identifier) -> String {
    format!("the {} of {}", form.noun(), entity.map_or("a resource", |entity| entity.noun))
}

fn has_attribute(context: &Context, output: ResourceOutput, name: &str) -> bool {
    let Some(member) = &output.resource.member else { return false };
    name == "id" || member.outputs.fields(context.schemas).iter().any(|outputs| outputs.property(name).is_some())
}

/// A reference that stands elsewhere may serve other inputs too, so only one in place is rewritten.
fn offer(context: &Context, finding: &mut Finding, sent: Sent, output: ResourceOutput, right: &str) {
    let key = output.resource.key.rsplit('/').next().unwrap_or_default();
    let reference = |name: &str| format!("${{{key}.{name}}}");
    if let Some(export) = sent.value().export() {
        let (project, given, right) = (&export.origin().stack.project, reference(output.name), reference(right));
        finding.help(format!("`{project}` exports `{given}` here; read an output that holds `{right}`"));
        return;
    }
    finding.help(format!("write `{}`", reference(right)));

    if !sent.part.is_carried && context.unquoted(sent.part.site) == reference(output.name) {
        let text = context.text(sent.part.site).replace(&reference(output.name), &reference(right));
        finding.fix(Fix::replace(sent.part.site, &text, Safety::Unsafe));
    }
}

use crate::analysis::{DroppedSecrets, Fact, Value};
use crate::base::wording;
use crate::diagnostics::{Finding, Fix, Rule, Safety, Severity};
use crate::rules::{Context, Report};
use crate::schema::{Type, secrets};
use crate::syntax::edit;
use crate::syntax::interpolation::Accessor;
use serde_json::Value as Json;

pub static RULE: Rule = Rule { name: "secret-object", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A resource's output object that is read whole, with secrets inside.

The runtime sends each such secret as `{}`, to invokes, inputs and outputs alike, and the provider then fails far from the cause. Under `fn::toJSON`, or inside a string, it writes them in clear. Variables carry the damage, and `fn::secret` does not mend it. Reading each leaf from the resource is safe, and the fix writes that out.

It is an error when every field on the way to some secret is required. Otherwise, or if the object is merely exported, it is a warning.

```yaml
resources:
  pki:
    type: talos:machine:Secrets
  wrong:
    type: talos:machine:Bootstrap
    properties:
      node: 192.0.2.10
      clientConfiguration: ${pki.clientConfiguration} # error: secret-object "clientKey"
  right:
    type: talos:machine:Bootstrap
    properties:
      node: 192.0.2.10
      clientConfiguration:
        caCertificate: ${pki.clientConfiguration.caCertificate}
        clientCertificate: ${pki.clientConfiguration.clientCertificate}
        clientKey: ${pki.clientConfiguration.clientKey}
```
"#;

/// Only a type that requires itself could go deeper.
const FIX_LEVELS: usize = 12;

pub fn check(context: &Context, report: &mut Report) {
    for sent in context.sent() {
        let (value, part) = (&sent.part.value, sent.part);
        let Some(loss) = value.loss() else { continue };
        let is_exported = sent.sink.is_output() && !loss.secrets.is_empty();
        let is_direct = part.site == loss.reference.span;
        let finding = report.add_sent(sent, part.site, message(loss, "as `{}`"));
        explain(
            context,
            finding,
            value,
            loss,
            loss.is_certain && !is_exported,
            if is_direct { &part.expected } else { &Type::Any },
        );
    }
    for (outcome, fact) in context.facts() {
        let (Fact::Serialized(value) | Fact::Interpolated(value)) = fact else { continue };
        let Some(loss) = value.loss() else { continue };
        let finding =
            report.add(value.span, message(loss, "in clear, and unmarked")).in_stack(outcome.stack).trace(value);
        explain(context, finding, value, loss, loss.is_certain, &Type::Any);
    }
}

fn message(loss: &DroppedSecrets, how: &str) -> String {
    let whole = loss.reference.text();
    let lost = wording::list(loss.secrets.iter().map(|secret| &secret.path), "and");
    match loss.secrets.len() {
        0 => format!("this secret is taken from a copy of `{whole}`, which was read whole, so it arrives {how}"),
        1 => format!("`{whole}` is read whole, so its secret {lost} arrives {how}"),
        _ => format!("`{whole}` is read whole, so its secrets {lost} arrive {how}"),
    }
}

fn explain(
    context: &Context,
    finding: &mut Finding,
    value: &Value,
    loss: &DroppedSecrets,
    is_error: bool,
    expected: &Type,
) {
    let (reference, span) = (&loss.reference, loss.reference.span);
    finding.level(if is_error { Severity::Error } else { Severity::Warning }).by_schema(value.binding());
    finding.related.retain(|(other, _)| !span.contains(*other));
    finding.related(span, "the object is read whole here");
    let fields = leaf_by_leaf(context, &loss.read_type, expected, &reference.text(), 0).filter(|_| reference.is_whole);
    let edits = fields.and_then(|fields| edit::replace_scalar(context.source(span), span, &fields));
    finding.fix(edits.map(|edits| Fix { title: "Read it leaf by leaf".into(), safety: Safety::Unsafe, edits }));
    let first = secrets::nested(&loss.read_type, context.schemas)
        .first()
        .map(|secret| secret.path.replace("[*]", "[0]"))
        .unwrap_or_default();
    let dot = if first.starts_with('[') { "" } else { "." };
    finding.help(format!("read each field from the resource itself, as in `${{{}{dot}{first}}}`", reference.text()));
}

/// An object that reads each field on its own. A list or map of unknown size has none.
fn leaf_by_leaf(context: &Context, ty: &Type, expected: &Type, path: &str, depth: usize) -> Option<Json> {
    let Type::Object(object) = ty.resolve(context.schemas) else { return None };
    let wanted = expected.fields(context.schemas);
    let mut fields = serde_json::Map::new();
    for property in &object.properties {
        let target = wanted.iter().find_map(|wanted| wanted.property(&property.name));
        if target.is_none() && !wanted.is_empty() {
            continue;
        }
        let path = Accessor::of(&property.name).after(path);
        let value = match secrets::nested(&property.ty, context.schemas).is_empty() {
            true => format!("${{{path}}}").into(),
            false if depth < FIX_LEVELS => {
                leaf_by_leaf(context, &property.ty, target.map_or(&Type::Any, |target| &target.ty), &path, depth + 1)?
            }
            false => return None,
        };
        fields.insert(property.name.to_string(), value);
    }
    Some(fields.into())
}

use serde_json::Value as Json;

use crate::analysis::{DroppedSecrets, Fact};
use crate::diagnostics::{Finding, Fix, Rule, Safety, Severity};
use crate::rules::{Context, Report};
use crate::schema::{Type, secrets};
use crate::syntax::edit;
use crate::syntax::interpolation::Accessor;

pub static RULE: Rule = Rule {
    name: "secret-object",
    severity: Severity::Error,
    docs: DOCS,
    replaces: &["interpolated-collection"],
    ..Rule::USUAL
};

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
        let Some(dropped) = sent.part.value.dropped_secrets() else { continue };
        let is_direct = sent.part.site == dropped.reference.span;
        let finding = report.about_value(sent, message(dropped, "as `{}`")).by_schema(sent.part.value.binding());
        explain(context, finding, dropped, if is_direct { &sent.part.expected } else { &Type::Any });
        if sent.sink.is_output() && !dropped.secrets.is_empty() {
            finding.level(Severity::Warning);
        }
    }

    for (outcome, fact) in context.facts() {
        let (Fact::Serialized(value) | Fact::Interpolated(value)) = fact else { continue };
        let Some(dropped) = value.dropped_secrets() else { continue };
        let finding = report
            .add_in(outcome, value.span, message(dropped, "in clear, and unmarked"))
            .trace(value)
            .explains(value.span)
            .by_schema(value.binding());
        explain(context, finding, dropped, &Type::Any);
    }
}

fn message(dropped: &DroppedSecrets, how: &str) -> String {
    let whole = dropped.reference.text();
    let lost = secrets::in_words(&dropped.secrets);
    match dropped.secrets.len() {
        0 => format!("this secret is taken from a copy of `{whole}`, which was read whole, so it arrives {how}"),
        1 => format!("`{whole}` is read whole, so its secret {lost} arrives {how}"),
        _ => format!("`{whole}` is read whole, so its secrets {lost} arrive {how}"),
    }
}

fn explain(context: &Context, finding: &mut Finding, dropped: &DroppedSecrets, expected: &Type) {
    let reference = &dropped.reference;
    if !dropped.is_certain {
        finding.level(Severity::Warning);
    }
    finding.related.retain(|(other, _)| !reference.span.contains(*other));
    finding.related(reference.span, "the object is read whole here").fix(fix(context, dropped, expected));

    let all = secrets::nested(&dropped.read_type, context.schemas);
    let first = all.first().map(|secret| secret.path.replace("[*]", "[0]")).unwrap_or_default();
    let dot = if first.starts_with('[') { "" } else { "." };
    finding.help(format!("read each field from the resource itself, as in `${{{}{dot}{first}}}`", reference.text()));
}

fn fix(context: &Context, dropped: &DroppedSecrets, expected: &Type) -> Option<Fix> {
    let reference = &dropped.reference;
    if !reference.is_whole {
        return None;
    }
    let fields = leaf_by_leaf(context, &dropped.read_type, expected, &reference.text(), 0)?;
    let edits = edit::replace_scalar(context.source(reference.span), reference.span, &fields)?;
    let effect = edit::Effect::Expand { place: reference.span, fields };
    Some(Fix::new("Read it leaf by leaf", Safety::Unsafe, edits).with_effect(effect))
}

/// An object that reads each field on its own. A list or map of unknown size has none.
fn leaf_by_leaf(context: &Context, ty: &Type, expected: &Type, path: &str, depth: usize) -> Option<Json> {
    let Type::Object(object) = ty.resolve(context.schemas) else { return None };
    if depth > FIX_LEVELS {
        return None;
    }
    let wanted = expected.fields(context.schemas);

    let mut fields = serde_json::Map::new();
    for property in &object.properties {
        let target = wanted.iter().find_map(|wanted| wanted.property(&property.name));
        if target.is_none() && !wanted.is_empty() {
            continue;
        }
        let path = Accessor::of(&property.name).after(path);
        let value = if secrets::nested(&property.ty, context.schemas).is_empty() {
            format!("${{{path}}}").into()
        } else {
            leaf_by_leaf(context, &property.ty, target.map_or(&Type::Any, |target| &target.ty), &path, depth + 1)?
        };
        fields.insert(property.name.to_string(), value);
    }
    Some(fields.into())
}

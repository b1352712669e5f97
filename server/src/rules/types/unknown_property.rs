use crate::analysis::{Fit, Hint, SentPart, SinkKind, Strictness, take_apart};
use crate::base::wording;
use crate::diagnostics::{Rule, Severity};
use crate::program::language;
use crate::rules::context::Sent;
use crate::rules::{Context, Report};
use crate::schema::ObjectType;

pub static RULE: Rule = Rule { name: "unknown-property", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"An input or invoke argument, at any depth, that the schema does not have.

```yaml
resources:
  pet:
    type: random:RandomPet
    properties:
      lenght: 2 # error: unknown-property "length"
      prefix: my
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for sent in context.sent() {
        let (Fit::Stranger(object, hint), Some(name), Some(parent)) = (&sent.part.fit, sent.part.name(), sent.parent())
        else {
            continue;
        };
        if matches!(hint, Hint::Miscased(_)) {
            continue;
        }
        let is_top = parent.part.parent.is_none();
        let noun = match sent.sink.kind {
            SinkKind::Invoke(_) if is_top => "argument",
            _ => "property",
        };
        let finding = report.add_sent(sent, sent.part.key_site(), format!("{} has no {noun} `{name}`", parent.title()));
        finding.by_schema(sent.sink.binding()).related.retain(|_| sent.part.is_carried);
        match (is_top.then(|| misplaced(sent, name)).flatten(), hint) {
            (Some(help), _) => finding.help(help),
            (None, Hint::Near(near)) => {
                finding.did_you_mean(near);
                finding.fix =
                    finding.fix.take().filter(|_| !sent.part.is_carried && fits(context, sent.part, object, near));
                finding
            }
            (None, Hint::Below(owner)) => finding.help(format!("it belongs one level down, under `{owner}`")),
            (None, Hint::Above) => finding.help("it belongs one level up"),
            _ if object.properties.is_empty() => finding.help("it takes none"),
            _ => finding.help(format!("it has {}", wording::list(object.names(), "and"))),
        };
    }
}

/// Advice for a key that means something elsewhere.
fn misplaced(sent: Sent, name: &str) -> Option<String> {
    match &sent.sink.kind {
        SinkKind::Invoke(invoke) if invoke.is_short && language::INVOKE.find(name).is_some() => {
            Some(format!("the short form takes only the arguments themselves; for `{name}`, use `fn::invoke`"))
        }
        SinkKind::Resource if sent.sink.member()?.output(name).is_some() => {
            Some(format!("`{name}` is an output: the provider sets it, and the program can only read it"))
        }
        SinkKind::Resource if name == "options" => Some("`options` belongs beside `properties`, not under it".into()),
        SinkKind::Resource
            if (name != "version" || sent.sink.member()?.is_provider())
                && language::RESOURCE_OPTIONS.find(name).is_some() =>
        {
            Some("it is a resource option: move it under `options`".into())
        }
        _ => None,
    }
}

fn fits(context: &Context, part: &SentPart, object: &ObjectType, name: &str) -> bool {
    object.property(name).is_some_and(|property| {
        !take_apart(&part.value, &property.ty, part.site, Strictness::Engine, context.schemas)
            .iter()
            .any(SentPart::is_faulty)
    })
}

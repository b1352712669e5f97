use super::removed::Removed;
use crate::analysis::{Fit, Hint, SentPart, SinkKind, Strictness, take_apart};
use crate::base::wording;
use crate::diagnostics::{Fix, Rule, Severity};
use crate::program::language;
use crate::rules::{Context, Report, Sent};
use crate::schema::ObjectType;

pub static RULE: Rule = Rule {
    name: "unknown-property",
    severity: Severity::Error,
    docs: DOCS,
    replaces: &["missing-property"],
    ..Rule::USUAL
};

const DOCS: &str = r#"An input or invoke argument, at any depth, that the schema does not have.

If an older major version at hand has it, the help repeats the advice that it gives.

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
        let Fit::Stranger(object, hint) = &sent.part.fit else { continue };
        let (Some(name), Some(holder)) = (sent.part.name(), sent.parent()) else { continue };
        let is_top = holder.part.parent.is_none();
        let noun = if is_top && matches!(sent.sink.kind, SinkKind::Invoke(_)) { "argument" } else { "property" };

        let finding = report
            .about_key(sent, format!("{} has no {noun} `{name}`", holder.title()))
            .explains(sent.key_mistake())
            .rests_on(sent.key_mistake())
            .by_schema(sent.sink.binding());
        let removed = Removed::input(context, sent);
        if let Some(removed) = removed.as_ref().filter(|removed| removed.has_advice()) {
            finding.help(removed.explanation());
            continue;
        }
        if is_top && let Some(help) = misplaced(sent, name) {
            finding.help(help);
            continue;
        }
        match hint {
            Hint::Near(near) | Hint::Miscased(near) if can_rename(context, sent.part, object, near) => {
                finding.suggest(Some(near)).fix(Fix::of_slip(sent.part.key_site(), name, near))
            }
            Hint::Near(near) | Hint::Miscased(near) => finding.suggest(Some(near)),
            Hint::Below(owner) => finding.help(format!("it belongs one level down, under `{owner}`")),
            Hint::Above => finding.help("it belongs one level up"),
            Hint::None if object.properties.is_empty() => finding.help("it takes none"),
            Hint::None => finding.help(format!("it has {}", wording::list(object.names(), "and"))),
        };
        if let (Some(removed), Some(help)) = (removed, &mut finding.help) {
            *help = format!("{help} (`{name}` was removed after {})", removed.last_in);
        }
    }
}

/// Advice for a key that means something elsewhere.
fn misplaced(sent: Sent, name: &str) -> Option<String> {
    if let SinkKind::Invoke(invoke) = &sent.sink.kind {
        if !invoke.is_short || language::INVOKE.find(name).is_none() {
            return None;
        }
        return Some(format!("the short form takes only the arguments themselves; for `{name}`, use `fn::invoke`"));
    }

    let member = sent.sink.member()?;
    if member.output(name).is_some() {
        Some(format!("`{name}` is an output: the provider sets it, and the program can only read it"))
    } else if name == "options" {
        Some("`options` belongs beside `properties`, not under it".into())
    } else if language::RESOURCE_OPTIONS.find(name).is_some() && (name != "version" || member.is_provider()) {
        Some("it is a resource option: move it under `options`".into())
    } else {
        None
    }
}

/// Whether the key is written here, and its value would fit under the other name.
fn can_rename(context: &Context, part: &SentPart, object: &ObjectType, name: &str) -> bool {
    let Some(property) = object.property(name) else { return false };
    let parts = || take_apart(&part.value, &property.ty, part.site, Strictness::Engine, context.schemas);
    !part.is_carried && (part.value.is_null() || !parts().iter().any(SentPart::is_faulty))
}

use crate::analysis::{Derivation, Miss, Missed};
use crate::base::{names, wording};
use crate::diagnostics::{Finding, Fix, Rule, Severity};
use crate::rules::path_fixes::with_dot;
use crate::rules::{Context, Report};
use crate::schema::Type;
use crate::syntax::interpolation::Accessor;

pub static RULE: Rule = Rule { name: "unknown-attribute", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A path in `${...}` or `return` that the value does not have.

Inside a longer string the engine does not check it, and prints `<nil>`.

```yaml
resources:
  logs:
    type: aws:s3:Bucket
outputs:
  wrong: https://${logs.bucketDomainNmae}/ # error: unknown-attribute "bucketDomainName"
  right: https://${logs.bucketDomainName}/
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for (outcome, missed) in context.misses() {
        // Only an object that is written out has a type that its fields make.
        let Missed { receiver, segment, miss, .. } = missed;
        let is_of_data = matches!(miss, Miss::NotInValue) && receiver.derivation != Derivation::Literal;
        if is_of_data || matches!(miss, Miss::Unset) {
            continue;
        }

        let finding = report
            .add_in(outcome, segment.span, message(context, missed))
            .caused_by(receiver)
            .rests_on(segment.span)
            .by_schema(receiver.binding());
        if receiver.is_from_config() {
            finding.rests_on(receiver.origin());
        }
        let name = missed.name();
        match miss {
            Miss::NeedsDot => finding.help(format!("write `.{name}`")).fix(with_dot(context, segment.span, name)),
            Miss::WrongKind(Type::List(_)) => {
                finding.help(format!("pick an item first: `{}[0].{name}`", missed.before))
            }
            Miss::WrongKind(Type::Object(_) | Type::Map(_)) => finding.help("leave the index out"),
            Miss::WrongKind(_) => finding,
            Miss::NotInType(_) | Miss::NotInValue | Miss::Unset => suggest(finding, missed),
        };
    }
}

fn message(context: &Context, missed: &Missed) -> String {
    let before = &missed.before;
    let name = missed.name();
    let kind = context.describe(&missed.receiver);
    match (&missed.miss, &missed.segment.accessor) {
        (Miss::NeedsDot, _) => format!("the engine takes `[\"{name}\"]` only on a map, and `{before}` is not one"),
        (Miss::WrongKind(_), Accessor::Index(_)) => format!("`{before}` is {kind}, which cannot be indexed by number"),
        (Miss::WrongKind(_), _) => format!("`{before}` is {kind}, which has no attribute `{name}`"),
        _ => format!("`{before}` has no attribute `{name}`"),
    }
}

fn suggest<'a>(finding: &'a mut Finding, missed: &Missed) -> &'a mut Finding {
    let name = missed.name();
    let known = missed.candidates();
    if name == "id" && missed.receiver.resource().is_some() {
        let ids: Vec<&str> = known.iter().copied().filter(|name| name.ends_with("Id")).collect();
        let outputs = wording::list(if ids.is_empty() { known } else { ids }, "and");
        return finding.help(format!("a component has no `id`; it has {outputs}"));
    }

    let fields = missed.receiver.fields().len();
    let is_input =
        matches!(missed.receiver.static_type(), Type::Resource(member) if member.inputs.property(name).is_some());
    match names::related(name, known.iter().copied()) {
        Some(near) => finding.suggest(Some(near)).fix(Fix::of_slip(missed.segment.span, name, near)),
        None if is_input => {
            finding.help(format!("`{name}` is only an input; keep its value in a variable, and read that"))
        }
        None if known.len() < fields && matches!(missed.miss, Miss::NotInValue) => {
            finding.help(format!("none of its {fields} keys is like that"))
        }
        None if known.is_empty() => finding.help("it has none"),
        None => finding.help(format!("it has {}", wording::list(known, "and"))),
    }
}

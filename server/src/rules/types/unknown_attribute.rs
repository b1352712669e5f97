use crate::analysis::{Derivation, Fact, Miss, Value, ValueKind};
use crate::base::{Span, names, wording};
use crate::diagnostics::{Fix, Rule, Safety, Severity};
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

/// A suggestion is sought among this many names at most.
const CANDIDATES: usize = 500;

pub fn check(context: &Context, report: &mut Report) {
    for (outcome, fact) in context.facts() {
        let Fact::Missed { receiver, before, segment, miss, .. } = fact else { continue };
        let (name, span) = (segment.accessor.name().map_or("", |name| name), segment.span);
        if report.is_claimed(span)
            || report.is_claimed(receiver.origin())
            || (matches!(miss, Miss::NotInValue) && receiver.derivation != Derivation::Literal)
        {
            continue;
        }
        let kind = report.describe(receiver);
        let message = match (miss, &segment.accessor) {
            (Miss::NeedsDot, _) => format!("the engine takes `[\"{name}\"]` only on a map, and `{before}` is not one"),
            (Miss::WrongKind(_), Accessor::Index(_)) => {
                format!("`{before}` is {kind}, which cannot be indexed by number")
            }
            (Miss::WrongKind(_), _) => format!("`{before}` is {kind}, which has no attribute `{name}`"),
            _ => format!("`{before}` has no attribute `{name}`"),
        };
        let finding = report.add(span, message).in_stack(outcome.stack).by_schema(receiver.binding());
        let known = candidates(receiver, miss);
        match miss {
            Miss::NeedsDot => {
                let brackets = Span { start: span.start - 2, end: span.end + 2, ..span };
                let is_plain = context.text(brackets) == format!("[\"{name}\"]")
                    && matches!(Accessor::of(name), Accessor::Name(_));
                finding
                    .help(format!("write `.{name}`"))
                    .fix(is_plain.then(|| Fix::replace(brackets, &format!(".{name}"), Safety::Safe)))
            }
            Miss::WrongKind(Type::List(_)) => finding.help(format!("pick an item first: `{before}[0].{name}`")),
            Miss::WrongKind(Type::Object(_) | Type::Map(_)) => finding.help("leave the index out"),
            Miss::WrongKind(_) => finding,
            _ if name == "id" && matches!(&receiver.kind, ValueKind::Resource(_)) => {
                let ids: Vec<_> = known.iter().filter(|name| name.ends_with("Id")).collect();
                finding.help(format!(
                    "a component has no `id`; it has {}",
                    if ids.is_empty() { wording::list(&known, "and") } else { wording::list(ids, "and") }
                ))
            }
            _ => match names::related(name, known.iter().copied()) {
                Some(near) => finding.did_you_mean(near),
                None if is_input(receiver, name) => {
                    finding.help(format!("`{name}` is only an input; keep its value in a variable, and read that"))
                }
                None if known.is_empty() => finding.help("it has none"),
                None => finding.help(format!("it has {}", wording::list(known, "and"))),
            },
        };
    }
}

/// The names that could have been read.
pub fn candidates<'a>(receiver: &'a Value, miss: &'a Miss) -> Vec<&'a str> {
    let own: &[&str] = match receiver.static_type() {
        Type::Resource(member) if member.is_component => &["urn"],
        Type::Resource(_) => &["id", "urn"],
        _ => &[],
    };
    match miss {
        Miss::NotInType(object) => object.names().chain(own.iter().copied()).collect(),
        Miss::NotInValue => receiver.fields().iter().take(CANDIDATES).map(|field| &*field.name).collect(),
        _ => Vec::new(),
    }
}

fn is_input(receiver: &Value, name: &str) -> bool {
    matches!(receiver.static_type(), Type::Resource(member) if member.inputs.property(name).is_some())
}

use crate::analysis::{Clash, Derivation, Fact, Fit, Value, ValueKind};
use crate::diagnostics::{Fix, Rule, Safety, Severity};
use crate::rules::{Context, Report};
use crate::schema::Type;

pub static RULE: Rule = Rule { name: "type-mismatch", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A value that an input, argument or built-in does not take, by the engine's coercions.

A number, boolean or resource will do for a string, but not the other way round. Supplied config has the type of its retyped value, whatever is declared.

```yaml
resources:
  wrong:
    type: random:RandomPet
    properties:
      length: "3" # error: type-mismatch
  right:
    type: random:RandomPet
    properties:
      length: 3
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for sent in context.sent() {
        let (Fit::Mismatch(clash), value) = (&sent.part.fit, &sent.part.value) else { continue };
        if report.is_claimed(value.origin()) || report.is_claimed(sent.part.site) {
            continue;
        }
        let why = match clash {
            Clash::Kind(path) if path.is_empty() || path == "[*]" => String::new(),
            Clash::Kind(path) => format!(", whose `{path}` has another type"),
            Clash::Lacks(path) => format!(", which lacks `{path}`"),
            Clash::Adds(path) => format!(", which also has `{path}`"),
        };
        let found = value.ty().map_or_else(|| report.describe(value), |ty| ty.resolve(context.schemas).in_words());
        let literal = as_literal(value, &sent.part.expected)
            .filter(|_| value.derivation == Derivation::Literal && report.quote(value).is_some());
        let finding = report.add_sent(
            sent,
            sent.part.site,
            format!("{} takes {}, but this is {found}{why}", sent.title(), sent.part.expected.in_words()),
        );
        finding.by_schema(sent.sink.binding()).by_schema(value.binding());
        match literal {
            Some(literal) => finding
                .help(format!("write `{literal}`, without quotes"))
                .fix((sent.part.site == value.origin()).then(|| Fix::replace(value.span, &literal, Safety::Unsafe))),
            None => finding.maybe_help(advice(context, value, &sent.part.expected).map(str::to_owned)),
        };
    }
    for (outcome, fact) in context.facts() {
        let Fact::BadArgument { builtin, value, expected } = fact else { continue };
        if !report.is_claimed(value.origin()) {
            let message = format!("`{}` takes {expected}, but this is {}", builtin.name(), report.describe(value));
            let help = expected.contains("string").then(|| advice(context, value, &Type::String)).flatten();
            report
                .add(value.span, message)
                .in_stack(outcome.stack)
                .trace(value)
                .by_schema(value.binding())
                .maybe_help(help.map(str::to_owned));
        }
    }
}

/// The number or boolean that a string spells.
fn as_literal(value: &Value, expected: &Type) -> Option<String> {
    let text = value.string()?.to_ascii_lowercase();
    match (expected, text.as_str()) {
        (Type::Bool, "true" | "yes" | "on" | "y") => Some("true".into()),
        (Type::Bool, "false" | "no" | "off" | "n") => Some("false".into()),
        (Type::Integer | Type::Number, _) => {
            text.parse::<f64>().ok().filter(|number| number.is_finite()).map(|number| number.to_string())
        }
        _ => None,
    }
}

fn advice(context: &Context, value: &Value, expected: &Type) -> Option<&'static str> {
    let is_retyped = matches!(value.derivation, Derivation::Config(_))
        && context.text(value.origin()).starts_with(['"', '\''])
        && value.string().is_none();
    Some(match (value.static_type().resolve(context.schemas), expected) {
        (_, Type::String) if is_retyped => {
            "the runtime retypes config text that looks like a number or JSON, whatever its quotes and declared type; store it inside an object, where it stays a string"
        }
        (Type::String, Type::Integer | Type::Number) if value.typed.is_some() => "convert it with `fn::std:parseint`",
        (Type::String, Type::Asset) => "make an asset with `fn::fileAsset` or `fn::stringAsset`",
        (_, Type::Archive) => "make an archive with `fn::fileArchive` or `fn::assetArchive`",
        (Type::Map(_) | Type::Object(_), Type::String) => "to send it as JSON text, wrap it in `fn::toJSON`",
        (Type::Resource(_), Type::String) => "read its `.id`",
        (Type::Number | Type::Integer | Type::Bool, Type::String) => {
            "put a literal in quotes; convert anything else with `fn::std:tostring`"
        }
        (Type::List(_), Type::List(_)) => return None,
        (Type::List(_), Type::Object(_)) if matches!(value.kind, ValueKind::List(_)) && !value.has_travelled() => {
            "it takes one object: remove the `- ` before it"
        }
        (Type::List(_), Type::Map(_)) => "write it as a mapping, with a key for each item",
        (Type::List(_), _) => "pick one item with `[0]` or `fn::select`",
        (_, Type::List(_)) => "write it as an item of a list, after `- `",
        (Type::Object(_), Type::Object(_)) => "write the object out, field by field",
        _ => return None,
    })
}

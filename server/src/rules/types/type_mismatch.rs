use crate::analysis::{Clash, Derivation, Fact, Fit, SentPart, Value, ValueKind, Wants};
use crate::diagnostics::{Fix, Rule, Safety, Severity};
use crate::rules::{Context, Report, Sent};
use crate::schema::Type;

pub static RULE: Rule = Rule {
    name: "type-mismatch",
    severity: Severity::Error,
    docs: DOCS,
    replaces: &["evaluation-error"],
    ..Rule::USUAL
};

const DOCS: &str = r#"A value that an input, argument or built-in does not take, by the engine's coercions.

A number, boolean or resource will do for a string, but not the other way round. Supplied config has the type of its retyped value, whatever is declared.

The engine does not check an invoke's arguments. Providers other than `std` and `str` parse text, so there `"3"` or an `id` will do for a number.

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
        if let Fit::Mismatch(clash) = &sent.part.fit {
            mismatch(context, report, sent, clash);
        }
    }

    for (outcome, fact) in context.facts() {
        let Fact::BadArgument { builtin, value, wants } = fact else { continue };
        let message =
            format!("`{}` takes {}, but this is {}", builtin.name(), in_words(*wants), context.describe(value));
        let finding = report
            .add_in(outcome, value.span, message)
            .trace(value)
            .rests_on(value.origin())
            .by_schema(value.binding());
        if value.is_null() {
            finding.explains(value.origin());
        }
        if matches!(wants, Wants::String | Wants::JoinedString | Wants::Countable | Wants::Data) {
            finding.maybe_help(advice(context, value, &Type::String));
        }
    }
}

fn mismatch(context: &Context, report: &mut Report, sent: Sent, clash: &Clash) {
    let SentPart { value, expected, site, .. } = sent.part;
    let found = match value.ty() {
        Some(ty) => ty.resolve(context.schemas).in_words(),
        None => context.describe(value),
    };
    let why = match clash {
        Clash::Kind(path) if path.is_empty() || path == "[*]" => String::new(),
        Clash::Kind(path) => format!(", whose `{path}` has another type"),
        Clash::Lacks(path) => format!(", which lacks `{path}`"),
        Clash::Adds(path) => format!(", which also has `{path}`"),
    };
    let finding = report
        .about_value(sent, format!("{} takes {}, but this is {found}{why}", sent.title(), expected.in_words()))
        .rests_on(value.origin())
        .rests_on(*site)
        .by_schema(sent.sink.binding())
        .by_schema(value.binding());

    if value.is_null() {
        finding.explains(value.origin());
    }

    let Some(unquoted) = unquoted(context, value, expected) else {
        finding.maybe_help(advice(context, value, expected));
        return;
    };
    finding.help(format!("write `{unquoted}`, without quotes"));
    if *site == value.origin() {
        finding.fix(Fix::replace(value.span, &unquoted, Safety::Unsafe));
    }
}

fn in_words(wants: Wants) -> &'static str {
    match wants {
        Wants::String => "a string",
        Wants::JoinedString => "strings to join",
        Wants::Number => "a number",
        Wants::List => "a list",
        Wants::Countable => "a list, a mapping or a string",
        Wants::Resource => "a resource",
        Wants::Data => "plain data",
    }
}

/// The number or boolean that a literal string spells.
fn unquoted(context: &Context, value: &Value, expected: &Type) -> Option<String> {
    if value.derivation != Derivation::Literal || value.string().is_none() {
        return None;
    }
    let text = context.quote(value)?.to_ascii_lowercase();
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
    let is_quoted = context.text(value.origin()).starts_with(['"', '\'']);
    let is_retyped = value.is_from_config() && is_quoted && value.string().is_none();
    Some(match (value.static_type().resolve(context.schemas), expected) {
        (_, Type::String) if is_retyped => {
            "the runtime retypes config text that looks like a number or JSON, whatever its quotes and declared type; \
             store it inside an object, where it stays a string"
        }
        (Type::String, Type::Integer | Type::Number) if value.ty().is_some() => "convert it with `fn::std:parseint`",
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

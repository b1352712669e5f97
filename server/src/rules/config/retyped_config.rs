use foldhash::HashSet;

use crate::analysis::{Derivation, Value, ValueKind};
use crate::diagnostics::{Finding, Rule, Severity};
use crate::program::{Declaration, DeclaredType};
use crate::rules::text_uses::{TextUse, is_in_string_map, text_uses};
use crate::rules::{Context, Report};
use crate::syntax::{ScalarValue, Style};

pub static RULE: Rule = Rule {
    name: "retyped-config",
    severity: Severity::Warning,
    docs: DOCS,
    replaces: &["unquoted-map-value", "lossy-scalar", "evaluation-error"],
    ..Rule::USUAL
};

const DOCS: &str = r#"A config string that the runtime turns into something else, where that changes the result.

The runtime guesses a type from each value's text, and neither quotes nor `type: string` stop it: `"1.20"` becomes `1.2`, and an account number gains an exponent. Strings inside an object or a list are left alone.

```yaml
config:
  account:
    type: string
    default: "123456789012" # warning: retyped-config "1.23456789012e+11"
  ids:
    type: object
    default: {account: "123456789012"}
outputs:
  wrong: arn:aws:iam::${account}:role/deploy
  right: arn:aws:iam::${ids.account}:role/deploy
```
"#;

/// A whole config value as it is stored.
struct Stored<'a> {
    key: &'a str,
    text: &'a str,
    /// Whether its quotes or its declaration make it a string.
    is_meant_as_string: bool,
}

pub fn check(context: &Context, report: &mut Report) {
    // However often a value is used, it is one mistake.
    let mut told = HashSet::default();

    for TextUse { outcome, value, site, text, .. } in text_uses(context) {
        let Some(stored) = stored(context, value).filter(|stored| stored.text != text) else { continue };
        if !told.insert((value.origin(), outcome.stack)) {
            continue;
        }
        let becomes = if context.quote(value).is_some() { format!("`{text}`") } else { "something else".into() };
        add(report, &stored, value, &becomes).in_stack(outcome.stack).related(site, "it is used as a string here");
    }

    for sent in context.sent() {
        let value = &sent.part.value;
        let Some(stored) = stored(context, value).filter(|stored| stored.is_meant_as_string) else { continue };
        // Nothing turns it back into a string here.
        let is_changed_output = sent.sink.is_output()
            && matches!(value.kind, ValueKind::Number(number) if number.to_string() != stored.text);
        if (is_changed_output || is_in_string_map(sent)) && told.insert((value.origin(), sent.outcome.stack)) {
            add(report, &stored, value, &context.describe(value))
                .in_stack(sent.outcome.stack)
                .related(sent.part.site, "it is used as a string here");
        }
    }
}

fn stored<'a>(context: &Context<'a>, value: &'a Value) -> Option<Stored<'a>> {
    let Derivation::Config(name) = &value.derivation else { return None };
    let key = context.project.program.as_ref()?.declaration(name).and_then(Declaration::config);
    let in_stacks = context.project.stacks.iter().filter_map(|stack| Some(&stack.get(name)?.value));
    let mut nodes = in_stacks.chain(key.and_then(|key| key.supplied.as_ref()));
    let scalar = nodes.find(|node| node.span == value.origin())?.scalar()?;

    // A string that is still one has not been retyped, even if a built-in has changed it.
    if value.string().is_some() && scalar.value == ScalarValue::String {
        return None;
    }
    let is_meant_as_string = match key.and_then(|key| key.declared.as_ref()) {
        Some(declared) => *declared == DeclaredType::String,
        None => scalar.style != Style::Plain,
    };
    Some(Stored { key: name, text: &scalar.text, is_meant_as_string })
}

fn add<'a>(report: &'a mut Report, stored: &Stored, value: &Value, becomes: &str) -> &'a mut Finding {
    let why =
        if stored.is_meant_as_string { "neither quotes nor `type: string` stop the runtime's guess; " } else { "" };
    report
        .add(value.origin(), format!("the runtime turns `{}` into {becomes}", stored.key))
        .explains(value.origin())
        .help(format!("{why}store it in quotes inside an object, where it stays a string"))
}

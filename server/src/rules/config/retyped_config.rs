use crate::analysis::{Derivation, Value, ValueKind};
use crate::base::Span;
use crate::diagnostics::{Rule, Severity};
use crate::program::DeclaredType;
use crate::rules::values::lossy_scalar::{Reading, readings};
use crate::rules::values::unquoted_map_value::is_in_string_map;
use crate::rules::{Context, Report};
use crate::syntax::Style;

pub static RULE: Rule = Rule { name: "retyped-config", severity: Severity::Warning, docs: DOCS, ..Rule::USUAL };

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

pub fn check(context: &Context, report: &mut Report) {
    for Reading { value, site, stack, text } in
        readings(context, |value| matches!(value.derivation, Derivation::Config(_)))
    {
        if let Some(written) = stored_text(context, value).filter(|(written, _)| *written != text) {
            let becomes = report.quote(value).map_or("something else".into(), |_| format!("`{text}`"));
            add(report, value, site, stack, &becomes, written.1);
        }
    }
    for sent in context.sent().filter(|sent| matches!(sent.part.value.derivation, Derivation::Config(_))) {
        let value = &sent.part.value;
        let Some((written, true)) = stored_text(context, value) else { continue };
        // Nothing turns it back into a string here.
        let is_changed_output =
            sent.sink.is_output() && matches!(value.kind, ValueKind::Number(number) if number.to_string() != written);
        if is_in_string_map(sent) || is_changed_output {
            add(report, value, sent.part.site, sent.outcome.stack, &report.describe(value), true);
        }
    }
}

/// The text of a whole stored value, and whether its quotes or its declaration make it a string.
fn stored_text<'a>(context: &Context<'a>, value: &Value) -> Option<(&'a str, bool)> {
    let (Derivation::Config(name), origin, program) =
        (&value.derivation, value.origin(), context.project.program.as_ref()?)
    else {
        return None;
    };
    let key = program.declaration(name).and_then(|declaration| declaration.config());
    let stored = context
        .project
        .stacks
        .iter()
        .filter_map(|stack| Some(&stack.get(name)?.value))
        .chain(key.and_then(|key| key.supplied.as_ref()));
    let scalar = stored.into_iter().find(|node| node.span == origin)?.scalar()?;
    let declared = key.and_then(|key| key.declared.as_ref());
    let is_string = declared.map_or(scalar.style != Style::Plain, |declared| *declared == DeclaredType::String);
    // A built-in that made a new value from it has left its span on the trail.
    (value.string().is_none() || !scalar.is_string() || scalar.value == crate::syntax::ScalarValue::Timestamp)
        .then_some((&scalar.text, is_string))
}

fn add(report: &mut Report, value: &Value, site: Span, stack: Option<usize>, becomes: &str, is_string: bool) {
    let Derivation::Config(name) = &value.derivation else { return };
    report.claim(value.origin());
    let why = if is_string { "neither quotes nor `type: string` stop the runtime's guess; " } else { "" };
    report
        .add(value.origin(), format!("the runtime turns `{name}` into {becomes}"))
        .in_stack(stack)
        .related(site, "it is used as a string here")
        .help(format!("{why}store it in quotes inside an object, where it stays a string"));
}

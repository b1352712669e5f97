use crate::analysis::{Derivation, Fact, Value, ValueKind, go};
use crate::base::Span;
use crate::diagnostics::{Fix, Rule, Severity};
use crate::rules::{Context, Report};
use crate::schema::Type;

pub static RULE: Rule = Rule { name: "lossy-scalar", severity: Severity::Warning, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"An unquoted scalar, meant as a string, that changes on the way: `1.30` becomes `1.3`, `0123` becomes `83`, `1e3` becomes `1000`.

```yaml
resources:
  wrong:
    type: random:RandomPet
    properties:
      prefix: 1.30 # warning: lossy-scalar "1.3"
  right:
    type: random:RandomPet
    properties:
      prefix: "1.30"
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for Reading { value, site, stack, text } in readings(context, |value| {
        value.string().is_none() && matches!(value.derivation, Derivation::Literal | Derivation::Config(_))
    }) {
        let (origin, written) = (value.origin(), context.text(value.origin()));
        let is_plain_scalar = !matches!(
            crate::syntax::scalar::resolve(written),
            crate::syntax::ScalarValue::String | crate::syntax::ScalarValue::Null
        );
        if !is_plain_scalar || written == text || report.is_claimed(origin) {
            continue;
        }
        let message = match report.quote(value) {
            Some(_) => format!("`{written}` is not a string, and arrives as `{text}`"),
            None => "this value is not a string, and changes on the way".into(),
        };
        // Elsewhere a variable may be wanted as a number.
        let fix = (site == origin).then(|| Fix::quote(origin, written));
        report
            .add(site, message)
            .in_stack(stack)
            .related(origin, "it comes from here")
            .help("put it in quotes")
            .fix(fix);
    }
}

/// A scalar that is used as a string, and the text that it turns into there.
pub struct Reading<'a> {
    pub value: &'a Value,
    pub site: Span,
    pub stack: Option<usize>,
    pub text: String,
}

pub fn readings<'a>(context: &'a Context, wanted: fn(&Value) -> bool) -> Vec<Reading<'a>> {
    let reading = |value: &'a Value, site, stack, number: fn(f64) -> String| {
        let text = match &value.kind {
            ValueKind::Number(value) => number(*value),
            ValueKind::Bool(value) => value.to_string(),
            ValueKind::String(text) if text.ends_with(" UTC") => text.to_string(),
            _ => return None,
        };
        Some(Reading { value, site, stack, text })
    };
    let inputs = context.sent().filter(|sent| matches!(sent.part.expected, Type::String) && wanted(&sent.part.value));
    let inputs = inputs
        .filter_map(|sent| reading(&sent.part.value, sent.part.site, sent.outcome.stack, |number| number.to_string()));
    let in_strings = context.facts().filter_map(|(outcome, fact)| match fact {
        Fact::Interpolated(value) if wanted(value) => reading(value, value.span, outcome.stack, go::float),
        _ => None,
    });
    inputs.chain(in_strings).collect()
}

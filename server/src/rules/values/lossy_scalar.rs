use crate::analysis::Derivation;
use crate::diagnostics::{Fix, Rule, Severity};
use crate::rules::text_uses::{TextUse, text_uses};
use crate::rules::{Context, Report};
use crate::syntax::{ScalarValue, scalar};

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
    for TextUse { outcome, value, site, text, is_written_in_place } in text_uses(context) {
        let origin = value.origin();
        let written = context.text(origin);
        let is_written_out = matches!(value.derivation, Derivation::Literal | Derivation::Config(_));
        let is_unquoted = !matches!(scalar::resolve(written), ScalarValue::String | ScalarValue::Null);
        let is_asked_for = value.handover().is_some_and(|handover| handover.refuses_text);
        if is_asked_for || !is_written_out || !is_unquoted || value.string().is_some() || written == text {
            continue;
        }

        let message = match context.quote(value) {
            Some(_) => format!("`{written}` is not a string, and arrives as `{text}`"),
            None => "this value is not a string, and changes on the way".into(),
        };
        let finding = report
            .add_in(outcome, site, message)
            .caused_by(value)
            .rests_on(origin)
            .related(origin, "it comes from here")
            .help("put it in quotes");
        // Elsewhere a variable may be wanted as a number.
        if is_written_in_place {
            finding.fix(Fix::quote(context.source(origin), origin));
        }
    }
}

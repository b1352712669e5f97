use crate::analysis::Fact;
use crate::diagnostics::{Rule, Severity};
use crate::rules::{Context, Report};
use crate::schema::Type;

pub static RULE: Rule =
    Rule { name: "interpolated-collection", severity: Severity::Warning, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"An object or list inside a string. It prints in Go's notation, as `map[cpu:2]` or `[a b]`.

```yaml
variables:
  limits: {cpu: 2}
  limitsJson:
    fn::toJSON: ${limits}
outputs:
  wrong: limits are ${limits} # warning: interpolated-collection "fn::toJSON"
  right: limits are ${limitsJson}
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for (outcome, fact) in context.facts() {
        let Fact::Interpolated(value) = fact else { continue };
        let (noun, looks, other_way) = match value.static_type().resolve(context.schemas) {
            Type::List(_) => ("a list", "[a b]", "join its items with `fn::join`"),
            Type::Map(_) | Type::Object(_) => ("an object", "map[key:value]", "read one of its fields"),
            _ => continue,
        };
        report
            .add_in(outcome, value.span, format!("{noun} inside a string prints as `{looks}`"))
            .caused_by(value)
            .rests_on(value.span)
            .by_schema(value.binding())
            .help(format!("{other_way}, or put it through `fn::toJSON` in a variable"));
    }
}

use crate::diagnostics::{Finding, Rule, Topic};
use crate::syntax::validation::Violation;

pub static RULE: Rule = Rule { name: "invalid-house-rule", docs: DOCS, topic: Topic::FaultyHouseRule, ..Rule::USUAL };

const DOCS: &str = r#"A fault in one of the settings' `house-rules`. The other rules are still checked.

```yaml .pulint.yml
house-rules:
  team-tag:
    types: ["aws:s3:Bucket"]
    inputs:
      requird: [tags] # error: invalid-house-rule "did you mean `required`?"
```

```yaml
outputs:
  greeting: hello
```
"#;

pub fn about_violation(violation: Violation) -> Finding {
    let mut finding = Finding::new(&RULE, violation.span, violation.message);
    finding.suggest(violation.suggestion.as_deref());
    finding
}

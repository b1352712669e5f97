use crate::analysis::{Secrecy, Value};
use crate::diagnostics::{Rule, Severity, Topic, Waits};
use crate::rules::{Context, Report};
use crate::schema::secrets;

pub static RULE: Rule = Rule {
    name: "exposed-secret",
    severity: Severity::Warning,
    docs: DOCS,
    topic: Topic::Security,
    waits: Waits::Never,
    ..Rule::USUAL
};

const DOCS: &str = r#"A function's secret output that reaches a stack output unmarked.

The engine ignores `secret: true` on a function's outputs, and many providers do not mark their answers.

```yaml
variables:
  login:
    fn::vault:generic:getSecret:
      path: secret/database
outputs:
  wrong: ${login.dataJson} # warning: exposed-secret "fn::secret"
  right:
    fn::secret: ${login.dataJson}
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for sent in context.sent().filter(|sent| sent.sink.is_output() && sent.part.secrecy != Secrecy::Secret) {
        let Some(path) = exposed(context, &sent.part.value) else { continue };
        report
            .about_value(sent, format!("the secret `{path}` is exported in clear"))
            .help("wrap it in `fn::secret`, so that the state and the CLI's output hide it");
    }
}

/// The function's secret output that the value is, is made from, or holds.
fn exposed(context: &Context, value: &Value) -> Option<String> {
    if let Some(secret) = value.exposes() {
        return Some(secret.to_string());
    }
    let result = value.read_from().filter(|attribute| attribute.is_of_function())?;
    let inside = secrets::nested(value.ty()?, context.schemas);
    Some(format!("{result}.{}", inside.first()?.path))
}

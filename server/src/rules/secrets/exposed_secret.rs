use crate::analysis::{Provenance, Secrecy};
use crate::diagnostics::{Rule, Severity, Topic};
use crate::rules::{Context, Report};
use crate::schema::secrets;

pub static RULE: Rule =
    Rule { name: "exposed-secret", severity: Severity::Warning, docs: DOCS, topic: Topic::Security, ..Rule::USUAL };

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
        let Some(typed) = &sent.part.value.typed else { continue };
        let inside = || Some(format!("{}.{}", typed.path, secrets::nested(&typed.ty, context.schemas).first()?.path));
        let exposed = typed
            .exposes
            .as_deref()
            .map(str::to_owned)
            .or_else(|| (typed.provenance == Provenance::Invoke).then(inside).flatten());
        if let Some(path) = exposed {
            report
                .add_sent(sent, sent.part.site, format!("the secret `{path}` is exported in clear"))
                .help("wrap it in `fn::secret`, so that the state and the CLI's output hide it");
        }
    }
}

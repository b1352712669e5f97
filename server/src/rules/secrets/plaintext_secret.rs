use crate::analysis::Derivation;
use crate::analysis::credentials::{CredentialSearch, PlainCredential};
use crate::diagnostics::{Rule, Severity, Topic};
use crate::rules::{Context, Report, Sent};

pub static RULE: Rule =
    Rule { name: "plaintext-secret", severity: Severity::Warning, docs: DOCS, topic: Topic::Security, ..Rule::USUAL };

const DOCS: &str = r#"A literal, or config that is not secret, that reaches a secret input or one plainly named as a password, in a JSON document too.

`fn::secret` keeps a literal out of the state, but not out of the file. Payloads and ids are reported only if they look like a credential. No output of pulint repeats a value that this rule flags.

```yaml
config:
  appPassword:
    type: string
    secret: true
resources:
  wrong:
    type: postgresql:Role
    properties:
      password: not-a-real-password # warning: plaintext-secret
  right:
    type: postgresql:Role
    properties:
      password: ${appPassword}
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    let mut search = CredentialSearch::new(context.project);
    for (outcome, sink) in context.sinks() {
        for PlainCredential { part, value, in_document } in search.in_sink(sink, outcome.stack) {
            let sent = Sent { outcome, sink, part };
            let path = in_document.iter().fold(sink.path(part), |path, step| step.after(&path));
            let (fault, help) = match &value.derivation {
                Derivation::Config(key) => (
                    format!("config key `{key}` is not secret"),
                    format!("declare it with `secret: true`, and store it with `pulumi config set --secret {key}`"),
                ),
                _ => (
                    "is set from plain text".into(),
                    "store it with `pulumi config set --secret`, and refer to that config key".into(),
                ),
            };

            let message = format!("`{path}` holds a secret, but {fault}");
            let finding = if in_document.is_empty() {
                report.about_value(sent, message)
            } else {
                report.add_in(outcome, value.span, message).trace(value)
            };
            finding.help(help);
            // What a component writes around its input is the component's own secret.
            if matches!(value.derivation, Derivation::Composed { .. }) {
                finding.blame_no_caller();
            }
        }
    }
}

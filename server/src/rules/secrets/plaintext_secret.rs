use crate::analysis::{Derivation, Secrecy, ValueKind};
use crate::base::Span;
use crate::diagnostics::{Rule, Severity, Topic};
use crate::knowledge::credentials::{is_credential_name, is_password_name, is_pointer, looks_like_credential};
use crate::program::language::Builtin;
use crate::rules::context::Sent;
use crate::rules::{Context, Report};
use crate::schema::Type;

pub static RULE: Rule =
    Rule { name: "plaintext-secret", severity: Severity::Warning, docs: DOCS, topic: Topic::Security, ..Rule::USUAL };

const DOCS: &str = r#"A literal, or config that is not secret, that reaches a secret input or one plainly named as a password.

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
    hide_unreported(context, report);
    for sent in context.sent().filter(|sent| !sent.sink.is_output() && takes_credential(*sent)) {
        let value = &sent.part.value;
        let is_plain = match (&value.kind, &value.derivation) {
            (_, Derivation::External) => false,
            (_, Derivation::Composed { .. }) if value.secrecy == Secrecy::Secret => false,
            (ValueKind::String(text), _) => !is_pointer(text),
            (ValueKind::Number(_), _) => matches!(sent.part.expected, Type::String),
            (ValueKind::Unknown(_), Derivation::Config(_)) => {
                matches!(sent.part.expected, Type::String | Type::Any)
                    && value.ty().is_some_and(|ty| matches!(ty, Type::Any))
            }
            _ => false,
        };
        if !is_plain {
            continue;
        }
        let (message, help) = match &value.derivation {
            Derivation::Config(name)
                if sent
                    .outcome
                    .template
                    .declaration(name)
                    .and_then(|key| key.config())
                    .is_some_and(|key| key.is_secret) =>
            {
                continue;
            }
            Derivation::Config(name) => (
                format!("{} holds a secret, but config key `{name}` is not secret", sent.title()),
                format!("declare it with `secret: true`, and store it with `pulumi config set --secret {name}`"),
            ),
            _ => (
                format!("{} holds a secret, but is set from plain text", sent.title()),
                "store it with `pulumi config set --secret`, and refer to that config key".into(),
            ),
        };
        if !value.is_unknown() {
            report.hidden.insert(value.origin());
        }
        report.add_sent(sent, sent.part.site, message).help(help);
    }
}

fn takes_credential(sent: Sent) -> bool {
    let part = sent.part;
    let own_name = part.name().map_or("", |name| name);
    // A pair such as `{name: DB_PASSWORD, value: ...}` is named by its other half.
    let pair_name =
        sent.parent().filter(|_| own_name == "value").and_then(|pair| pair.part.value.get("name")?.string());
    let is_marked =
        |part: &crate::analysis::SentPart| part.property.as_ref().is_some_and(|property| property.is_secret);
    matches!(part.expected, Type::String | Type::Any)
        && (is_password_name(own_name)
            || pair_name.is_some_and(|name| is_password_name(name))
            || (is_marked(part) && is_credential_name(own_name))
            || (sent.sink.ancestry(part).any(is_marked)
                && part.value.string().is_some_and(|text| looks_like_credential(text))))
}

/// Secrets that no finding is about are kept out of other findings' snippets all the same.
fn hide_unreported(context: &Context, report: &mut Report) {
    let declarations = context.project.templates().flat_map(|template| &template.declarations);
    for call in declarations.flat_map(|declaration| &declaration.calls).filter(|call| call.builtin == Builtin::Secret) {
        report
            .hidden
            .extend(call.arguments.iter().filter(|argument| argument.string().is_some()).map(|argument| argument.span));
    }
    for (_, source) in context.project.sources.iter() {
        let rewritten = source.document.duplicates.iter().map(|(later, _)| later.at(source.line_at(later.start)));
        for span in source.document.lost.iter().copied().chain(rewritten) {
            let mut start = span.start as usize;
            for line in context.text(span).split_inclusive('\n') {
                if let Some((key, value)) =
                    line.split_once(": ").filter(|(key, _)| is_password_name(key.trim_matches([' ', '\t', '-', '"'])))
                {
                    let value_start = start + key.len() + 2;
                    report.hidden.insert(Span::new(span.file, value_start..value_start + value.trim_end().len()));
                }
                start += line.len();
            }
        }
    }
}

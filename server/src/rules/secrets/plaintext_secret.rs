use std::collections::BTreeSet;

use crate::analysis::Derivation;
use crate::analysis::credentials::{CredentialSearch, PlainCredential};
use crate::base::{FileId, Span};
use crate::diagnostics::{Rule, Severity, Topic, Waits};
use crate::knowledge::credentials::find_by_shape;
use crate::rules::{Context, Report, Sent};
use crate::syntax::Step;

pub static RULE: Rule = Rule {
    name: "plaintext-secret",
    severity: Severity::Warning,
    docs: DOCS,
    topic: Topic::Security,
    waits: Waits::Never,
    // A provider's secret setting is told from other text only where some resource brings in the schema.
    needs_whole_program: true,
    ..Rule::USUAL
};

const DOCS: &str = r#"A literal, or config that is not secret, that reaches a secret input or one plainly named as a password, in a JSON document too. Also a credential that its shape gives away, wherever it stands.

The shapes are the keys of well-known services, such as AWS, GitHub, Slack and Stripe, private keys, and a password in a URL.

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
outputs:
  address: postgres://app:not-a-real-one@db.example.com # warning: plaintext-secret "URL"
```
"#;

const STORE_IT: &str = "store it with `pulumi config set --secret`, and refer to that config key";

pub fn check(context: &Context, report: &mut Report) {
    let told = check_inputs(context, report);

    let files: BTreeSet<FileId> = context.project.templates().map(|template| template.file).collect();
    for file in files {
        check_shapes(context, report, file, None, &told);
    }
    for (place, stack) in context.stacks() {
        check_shapes(context, report, stack.file, Some(place), &told);
    }
}

/// Gives the places where the values that it has reported are written.
fn check_inputs(context: &Context, report: &mut Report) -> BTreeSet<Span> {
    let mut told = BTreeSet::new();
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
                _ => ("is set from plain text".into(), STORE_IT.into()),
            };

            let message = format!("`{path}` holds a secret, but {fault}");
            let finding = if in_document.is_empty() {
                report.about_value(sent, message)
            } else {
                report.add_in(outcome, value.span, message).trace(value)
            };
            finding.help(help);
            told.insert(value.origin());
            // What a component writes around its input is the component's own secret.
            if matches!(value.derivation, Derivation::Composed { .. }) {
                finding.blame_no_caller();
            }
        }
    }
    told
}

fn check_shapes(context: &Context, report: &mut Report, file: FileId, stack: Option<usize>, told: &BTreeSet<Span>) {
    let source = context.project.sources.get(file);
    for credential in find_by_shape(&source.text) {
        let span = Span::new(file, credential.range);
        let scalar = source.scalar_at(span).map(|node| node.span);
        let is_in_comment = scalar.is_none();
        let is_told = scalar.is_some_and(|scalar| told.contains(&scalar))
            || told.range(..=span).next_back().is_some_and(|origin| origin.overlaps(span))
            || told.range(span..).next().is_some_and(|origin| origin.overlaps(span));
        if is_told || (is_in_comment && credential.may_be_example) {
            continue;
        }

        let finding = report.add(span, format!("{} is written in clear", credential.noun)).in_stack(stack);
        finding.help(format!("{STORE_IT}; change it if this file was ever shared"));
        for step in source.steps_to(span) {
            finding.rests_on(step.node().span);
            if let Step::Entry(_, entry) = step {
                finding.rests_on(entry.key.span);
            }
        }
    }
}

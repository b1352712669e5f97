use crate::analysis::Subject;
use crate::diagnostics::{Finding, Rule, Severity};
use crate::schema::{Binding, Choice};

pub static RULE: Rule =
    Rule { name: "unpinned-provider", severity: Severity::Note, docs: DOCS, needs_whole_program: true, ..Rule::USUAL };

const DOCS: &str = r#"A program that pins no version of a provider, has errors with the one that is taken, and fits an older major version.

It is said once for each provider, and the errors stand: a fresh machine would install the newest. Only schemas that need no download are tried.

```yaml
resources:
  zone: # error: missing-property
    type: cloudflare:Zone # note: unpinned-provider "5.49.1"
    properties:
      accountId: 0123456789abcdef0123456789abcdef # error: unknown-property
      zone: example.com # error: unknown-property
```
"#;

/// `subject` is the first use of the package, and `older` the version that fits.
pub fn about(subject: &Subject, older: &Binding) -> Option<Finding> {
    let binding = subject.binding.as_ref()?;
    let name = &binding.request.name;
    let taken = binding.package()?.version.as_ref()?;
    let fitting = older.package()?.version.as_ref()?;
    let why = if binding.choice == Choice::Locked { "the lock's" } else { "the newest," };

    let message = format!("`{name}` is not pinned; the program fails on {why} {taken}, but fits {fitting}");
    let mut finding = Finding::new(&RULE, subject.token.span, message);
    finding.help(format!(
        "pin it with `{name}: {name}@{fitting}` under `packages:`, and run `pulumi install`; \
         or, for pulint alone, pass `--use {name}@{fitting}` or run `pulint schema lock {name}@{fitting}`"
    ));
    Some(finding)
}

use crate::analysis::credentials::ProviderSettings;
use crate::base::Span;
use crate::diagnostics::{Finding, Rule, Severity, Topic, Waits};
use crate::knowledge::credentials::is_placeholder;
use crate::program::{ConfigKey, Declaration, is_secure};
use crate::rules::{Context, Report};
use crate::syntax::{Node, NodeKind};

pub static RULE: Rule = Rule {
    name: "unencrypted-secret",
    severity: Severity::Warning,
    docs: DOCS,
    replaces: &["plaintext-secret"],
    topic: Topic::Security,
    waits: Waits::Never,
    needs_whole_program: true,
    ..Rule::USUAL
};

const DOCS: &str = r#"A secret setting that is stored in clear. It is an error where the CLI refuses it: for a key with both `secret: true` and a `type`.

```yaml
config:
  apiKey:
    type: string
    secret: true
outputs:
  key: ${apiKey}
```
```yaml Pulumi.dev.yaml
config:
  demo:apiKey: not-a-real-key # error: unencrypted-secret "--secret"
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for (declaration, key) in context.config_keys().filter(|(_, key)| key.is_secret) {
        check_stacks(context, report, declaration, key);
        check_default(context, report, declaration, key);
    }
    check_provider_settings(context, report);
}

fn check_stacks(context: &Context, report: &mut Report, declaration: &Declaration, key: &ConfigKey) {
    for (place, stack) in context.stacks() {
        let Some(entry) = stack.entry_for(declaration) else { continue };
        if has_secure(&entry.value) || (!is_enforced(key) && is_blank(&entry.value)) {
            continue;
        }
        let finding = add(report, stack_name(declaration, key), site(&entry.value, entry.key.span));
        finding.in_stack(place).related(declaration.key, "it is declared secret here");
        if is_enforced(key) {
            refuse(finding);
        }
    }
}

fn check_default(context: &Context, report: &mut Report, declaration: &Declaration, key: &ConfigKey) {
    let name = stack_name(declaration, key);
    let help = format!("remove the default, and run `pulumi config set --secret {name}`");
    if let Some(default) = key.default.as_ref().filter(|default| default.string().is_some_and(|text| !text.is_empty()))
    {
        add(report, name, default.span).help(&help);
    }

    let Some(default) = &key.supplied else { return };
    let span = site(default, declaration.key);
    if context.stacks().next().is_none() && !is_blank(default) {
        let finding = add(report, name, span).help(&help);
        if is_enforced(key) {
            refuse(finding);
        }
    }
    for (place, stack) in context.stacks() {
        if is_enforced(key) && stack.lacks(declaration) {
            refuse(add(report, name, span).in_stack(place).help(&help));
        } else if !is_blank(default) {
            add(report, name, span).in_stack(place).help(&help);
        }
    }
}

fn check_provider_settings(context: &Context, report: &mut Report) {
    let Some(program) = &context.project.program else { return };
    let settings = ProviderSettings::new(context.project, context.analysis);
    let is_declared_secret =
        |name: &str| program.declaration(name).and_then(Declaration::config).is_some_and(|key| key.is_secret);
    let mut check = |name: &str, value: &Node, stack: Option<usize>| {
        if settings.is_credential_in_clear(name, value) && !is_declared_secret(name) {
            add(report, name, value.span).in_stack(stack);
        }
    };

    for (place, stack) in context.stacks() {
        for entry in &stack.entries {
            check(&entry.name, &entry.value, Some(place));
        }
    }
    for (declaration, key) in program.config_keys() {
        if let Some(value) = &key.supplied {
            check(&declaration.name, value, None);
        }
    }
}

fn add<'a>(report: &'a mut Report, name: &str, span: Span) -> &'a mut Finding {
    report
        .add(span, format!("the secret `{name}` is stored in clear"))
        .explains(span)
        .help(format!("run `pulumi config set --secret {name}`, and change the secret if this file was ever shared"))
}

fn refuse(finding: &mut Finding) {
    finding.level(Severity::Error).message.push_str(", which the CLI refuses");
}

fn is_enforced(key: &ConfigKey) -> bool {
    key.in_project && key.declared.is_some()
}

fn stack_name<'a>(declaration: &'a Declaration, key: &'a ConfigKey) -> &'a str {
    key.stack_name.as_ref().unwrap_or(&declaration.name)
}

fn site(value: &Node, key: Span) -> Span {
    if value.scalar().is_some() && !value.span.is_empty() { value.span } else { key }
}

fn children(node: &Node) -> impl Iterator<Item = &Node> {
    node.items().iter().chain(node.entries().iter().map(|entry| &entry.value))
}

fn has_secure(node: &Node) -> bool {
    is_secure(node) || matches!(node.kind, NodeKind::Broken) || children(node).any(has_secure)
}

fn is_blank(node: &Node) -> bool {
    match node.scalar() {
        Some(scalar) => is_placeholder(&scalar.text),
        None => children(node).all(is_blank),
    }
}

use crate::base::Span;
use crate::diagnostics::{Rule, Severity, Topic};
use crate::knowledge::credentials::{is_credential_name, is_password_name, is_placeholder, is_pointer};
use crate::program::{ExprKind, is_secure};
use crate::rules::config::unknown_config::provider_settings;
use crate::rules::{Context, Report};
use crate::syntax::Node;

pub static RULE: Rule =
    Rule { name: "unencrypted-secret", severity: Severity::Warning, docs: DOCS, topic: Topic::Security, ..Rule::USUAL };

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
    let Some(program) = &context.project.program else { return };
    for (declaration, key) in program.config_keys().filter(|(_, key)| key.is_secret) {
        let (name, is_enforced) =
            (key.stack_name.as_ref().unwrap_or(&declaration.name), key.in_project && key.declared.is_some());
        for (place, stack) in context.stacks() {
            if let Some(entry) = stack
                .entry_for(declaration)
                .filter(|entry| !has_secure(&entry.value) && (is_enforced || !is_blank(&entry.value)))
            {
                add(report, name, &entry.value, entry.key.span, is_enforced)
                    .in_stack(Some(place))
                    .related(declaration.key, "it is declared secret here");
            }
        }
        let is_refused = is_enforced && context.stacks().any(|(_, stack)| stack.lacks(declaration));
        if let Some(default) = key.supplied.as_ref().filter(|default| is_refused || !is_blank(default)) {
            add(report, name, default, declaration.key, is_refused)
                .help(format!("remove the default, and run `pulumi config set --secret {name}`"));
        }
        if let Some(default) =
            key.default.as_ref().filter(|default| matches!(&default.kind, ExprKind::String(text) if !text.is_empty()))
        {
            report.hidden.insert(default.span);
            report
                .add(default.span, message(name))
                .help(format!("remove the default, and run `pulumi config set --secret {name}`"));
        }
    }
    let providers = provider_settings(context);
    let stored = context.stacks().flat_map(|(place, stack)| {
        stack.entries.iter().map(move |entry| (Some(place), &entry.name, &entry.value, entry.key.span))
    });
    let in_project = program
        .config_keys()
        .filter_map(|(declaration, key)| Some((None, &declaration.name, key.supplied.as_ref()?, declaration.key)));
    for (stack, name, value, key) in stored.chain(in_project) {
        let Some((namespace, setting)) = name.split_once(':') else { continue };
        let mut properties = providers
            .iter()
            .filter(|(binding, _)| binding.request.name == namespace)
            .filter_map(|(_, settings)| settings.property(setting));
        let is_secret = properties.any(|property| {
            (property.is_secret && is_credential_name(setting)) || is_password_name(setting) || setting == "token"
        });
        if is_secret && value.string().is_some_and(|text| !is_pointer(text)) && !report.hidden.contains(&value.span) {
            add(report, name, value, key, false).in_stack(stack);
        }
    }
}

fn message(name: &str) -> String {
    format!("the secret `{name}` is stored in clear")
}

fn add<'a>(
    report: &'a mut Report,
    name: &str,
    value: &Node,
    key: Span,
    is_refused: bool,
) -> &'a mut crate::diagnostics::Finding {
    hide(report, value);
    let finding =
        report.add(if value.scalar().is_some() && !value.span.is_empty() { value.span } else { key }, message(name));
    if is_refused {
        finding.level(Severity::Error).message.push_str(", which the CLI refuses");
    }
    finding.help(format!("run `pulumi config set --secret {name}`, and change the secret if this file was ever shared"))
}

fn children(node: &Node) -> impl Iterator<Item = &Node> {
    node.items().iter().chain(node.entries().iter().map(|entry| &entry.value))
}

fn hide(report: &mut Report, node: &Node) {
    if node.scalar().is_some() {
        report.hidden.insert(node.span);
    }
    children(node).for_each(|child| hide(report, child));
}

fn has_secure(node: &Node) -> bool {
    is_secure(node) || matches!(node.kind, crate::syntax::NodeKind::Broken) || children(node).any(has_secure)
}

fn is_blank(node: &Node) -> bool {
    node.scalar().map_or_else(|| children(node).all(is_blank), |scalar| is_placeholder(&scalar.text))
}

use crate::base::{Span, Text, wording};
use crate::diagnostics::{Remedy, Rule, Severity};
use crate::program::{Target, is_config_key};
use crate::rules::config::unknown_config::{is_attempt_at, read_keys};
use crate::rules::{Context, Report};
use foldhash::HashSet;

pub static RULE: Rule = Rule { name: "missing-config", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A required key that a stack lacks.

It is silent with no stack file, and for a stack with an `environment`, which may supply any key.

```yaml
config:
  domain: # error: missing-config "prod"
    type: string
outputs:
  url: https://${domain}
```
```yaml Pulumi.dev.yaml
config:
  demo:domain: dev.example.com
```
```yaml Pulumi.prod.yaml
config: {}
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    let Some(program) = &context.project.program else { return };
    let read = read_keys(program);
    for (declaration, key) in program.config_keys() {
        let is_refused = key.in_project && declaration.name.contains(':');
        if !key.has_default() && !key.is_faulty && !is_refused {
            require(
                context,
                report,
                &read,
                &declaration.stack_keys().collect::<Vec<_>>(),
                declaration.key,
                key.is_secret,
            );
        }
    }
    let mut seen = HashSet::default();
    for reference in program
        .declarations
        .iter()
        .filter(|declaration| !declaration.is_shadowed)
        .flat_map(|declaration| &declaration.references)
    {
        let Target::Outside(key) = program.resolve(&reference.root.text) else { continue };
        let is_config = (key.contains(':') && is_config_key(&key))
            || context.project.stacks.iter().any(|stack| stack.get(&key).is_some());
        if is_config && seen.insert(key.clone()) {
            require(context, report, &read, &[&key], reference.root.span, false);
        }
    }
}

/// Any of `keys` will do; the last is the one to suggest.
fn require(context: &Context, report: &mut Report, read: &HashSet<Text>, keys: &[&Text], span: Span, is_secret: bool) {
    let (name, is_given) =
        (keys[keys.len() - 1], context.inputs.scenario.config.iter().any(|(key, _)| keys.contains(&key)));
    let lacking: Vec<_> = context
        .stacks()
        .filter(|(_, stack)| !is_given && !stack.is_open() && keys.iter().all(|key| stack.get(key).is_none()))
        .collect();
    let Some((_, first)) = lacking.first() else { return };
    let unread = lacking
        .iter()
        .flat_map(|(_, stack)| stack.entries.iter().take(1000))
        .filter(|entry| !read.contains(&entry.name));
    let attempts: Vec<_> =
        unread.filter(|entry| is_attempt_at(context, &entry.name, name)).map(|entry| entry.key.span).collect();
    attempts.iter().for_each(|&attempt| report.claim(attempt));
    let (stacks, secret) =
        (wording::list(lacking.iter().map(|(_, stack)| &stack.name), "and"), if is_secret { " --secret" } else { "" });
    let finding = report.add(
        span,
        format!("config key `{name}` is not set in {} {stacks}", if lacking.len() == 1 { "stack" } else { "stacks" }),
    );
    let otherwise = if name.contains(':') {
        format!("if it is meant as plain text, write `$${{{name}}}`")
    } else {
        "or give it a default".into()
    };
    finding.help(format!("run `pulumi config set --stack {}{secret} {name} VALUE`; {otherwise}", first.name));
    finding.remedy(Remedy::SetKey(name.clone()));
    finding.names_stacks = true;
    finding.stacks = lacking.iter().map(|(index, _)| *index).collect();
    finding.related.extend(attempts.into_iter().map(|attempt| (attempt, "was this meant for it?".to_owned())));
}

use std::cell::LazyCell;

use foldhash::HashSet;

use crate::base::{Span, Text, wording};
use crate::diagnostics::{Remedy, Rule, Severity};
use crate::program::{Stack, Target, is_config_key};
use crate::rules::config_keys::ReadKeys;
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule {
    name: "missing-config",
    severity: Severity::Error,
    docs: DOCS,
    replaces: &["unknown-config"],
    ..Rule::USUAL
};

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

/// A key that every stack must set.
struct Required<'a> {
    /// Any of these will do; the last is the one to suggest.
    names: Vec<&'a Text>,
    span: Span,
    is_secret: bool,
}

pub fn check(context: &Context, report: &mut Report) {
    let Some(program) = &context.project.program else { return };
    let read = LazyCell::new(|| ReadKeys::new(context, program));
    let mut require = |key: Required| {
        let lacks_it = |stack: &Stack| !stack.is_open() && key.names.iter().all(|name| stack.get(name).is_none());
        let lacking: Vec<_> = context.stacks().filter(|(_, stack)| lacks_it(stack)).collect();
        if !lacking.is_empty() && !key.names.iter().any(|name| context.is_given(name)) {
            add(report, &read, &key, &lacking);
        }
    };

    for (declaration, key) in program.config_keys() {
        let is_refused = key.in_project && declaration.name.contains(':');
        if !key.has_default() && !key.is_faulty && !is_refused {
            require(Required {
                names: declaration.stack_keys().collect(),
                span: declaration.key,
                is_secret: key.is_secret,
            });
        }
    }

    let mut seen = HashSet::default();
    let evaluated = program.declarations.iter().filter(|declaration| !declaration.is_shadowed);
    for reference in evaluated.flat_map(|declaration| &declaration.references) {
        let Target::Outside(name) = program.resolve(&reference.root.text) else { continue };
        let is_namespaced = name.contains(':') && is_config_key(&name);
        let is_set_somewhere = context.project.stacks.iter().any(|stack| stack.get(&name).is_some());
        if (is_namespaced || is_set_somewhere) && seen.insert(name.clone()) {
            require(Required { names: vec![&name], span: reference.root.span, is_secret: false });
        }
    }
}

fn add(report: &mut Report, read: &ReadKeys, key: &Required, lacking: &[(usize, &Stack)]) {
    /// Comparing every missing key with every key of a huge stack would take quadratic time.
    const COMPARED: usize = 1000;

    let name = key.names[key.names.len() - 1];
    let noun = if lacking.len() == 1 { "stack" } else { "stacks" };
    let stacks = wording::list(lacking.iter().map(|(_, stack)| &stack.name), "and");
    let flag = if key.is_secret { " --secret" } else { "" };
    let otherwise = if name.contains(':') {
        format!("if it is meant as plain text, write `$${{{name}}}`")
    } else {
        "or give it a default".into()
    };

    let finding = report
        .add(key.span, format!("config key `{name}` is not set in {noun} {stacks}"))
        .help(format!("run `pulumi config set --stack {}{flag} {name} VALUE`; {otherwise}", lacking[0].1.name))
        .remedy(Remedy::SetKey(name.clone()));
    finding.names_stacks = true;

    for &(place, stack) in lacking {
        finding.in_stack(place);
        let unread = stack.entries.iter().take(COMPARED).filter(|entry| !read.names.contains(&entry.name));
        for attempt in unread.filter(|entry| read.is_attempt(&entry.name, name)) {
            finding.related(attempt.key.span, "was this meant for it?").explains(attempt.key.span);
        }
    }
}

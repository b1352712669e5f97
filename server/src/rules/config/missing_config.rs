use foldhash::{HashMap, HashSet};

use crate::base::{NameIndex, Span, Text, wording};
use crate::diagnostics::{Remedy, Rule, Severity};
use crate::knowledge::providers::{UNSHARED_SETTINGS, UnsharedSetting};
use crate::program::{Declaration, Resource, Stack, Target, Template, is_config_key};
use crate::rules::config_keys::{ReadKeys, keys_in_naming_patterns, path_roots};
use crate::rules::{Context, Report};

pub static RULE: Rule = Rule {
    name: "missing-config",
    severity: Severity::Error,
    docs: DOCS,
    replaces: &["unknown-config"],
    ..Rule::USUAL
};

const DOCS: &str = r#"A required key that a stack lacks.

It is silent with no stack file, and for a stack whose `environment` imports another, which may supply any key. A region that is set for `aws` but not for `aws-native`, or the reverse, is a warning.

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

/// A required key, and the places of the stacks that lack it.
struct Missing {
    name: Text,
    span: Span,
    is_secret: bool,
    stacks: Vec<usize>,
}

/// The stack keys that nothing reads, by their stack's place and the missing key that they may be meant as.
type Attempts<'a> = HashMap<(usize, &'a str), Vec<Span>>;

pub fn check(context: &Context, report: &mut Report) {
    let Some(program) = &context.project.program else { return };
    let missing = missing_keys(context, program);
    if !missing.is_empty() {
        let attempts = attempts(context, program, &missing);
        for key in &missing {
            add(context, report, key, &attempts);
        }
    }

    check_naming_patterns(context, report, program);
    for setting in &UNSHARED_SETTINGS {
        check_unshared(context, report, program, setting);
    }
}

fn missing_keys(context: &Context, program: &Template) -> Vec<Missing> {
    let mut missing = Vec::new();
    // Any of the names will do; the last is the one to suggest.
    let mut require = |names: &[&Text], span: Span, is_secret: bool| {
        let lacks_it = |stack: &Stack| !stack.is_open() && names.iter().all(|name| !stack.sets(name));
        let stacks: Vec<usize> =
            context.stacks().filter(|(_, stack)| lacks_it(stack)).map(|(place, _)| place).collect();
        if !stacks.is_empty() && !names.iter().any(|name| context.is_given(name)) {
            missing.push(Missing { name: names[names.len() - 1].clone(), span, is_secret, stacks });
        }
    };

    for (declaration, key) in program.config_keys() {
        let is_refused = key.in_project && declaration.name.contains(':');
        if !key.has_default() && !key.is_faulty && !is_refused {
            require(&Vec::from_iter(declaration.stack_keys()), declaration.key, key.is_secret);
        }
    }

    let path_roots = path_roots(program);
    let mut seen = HashSet::default();
    let evaluated = program.declarations.iter().filter(|declaration| !declaration.is_shadowed);
    let stacks = &context.project.stacks;
    let evaluated = evaluated.filter(|declaration| !stacks.iter().all(|stack| stack.overrides(declaration)));
    for reference in evaluated.flat_map(|declaration| &declaration.references) {
        let Target::Outside(name) = program.resolve(&reference.root.text) else { continue };
        let is_namespaced = name.contains(':') && is_config_key(&name);
        let is_set_somewhere = context.project.stacks.iter().any(|stack| stack.get(&name).is_some());
        if (is_namespaced || is_set_somewhere) && !path_roots.contains(&*name) && seen.insert(name.clone()) {
            require(&[&name], reference.root.span, false);
        }
    }
    missing
}

fn attempts<'a>(context: &Context, program: &Template, missing: &'a [Missing]) -> Attempts<'a> {
    let read = ReadKeys::new(context, program);
    let index: NameIndex<&str> = missing.iter().map(|key| &*key.name).collect();

    let mut attempts = Attempts::default();
    for (place, stack) in context.stacks() {
        for entry in stack.entries.iter().filter(|entry| !read.names.contains(&entry.name)) {
            let bare = entry.name.split_once(':').map(|(_, name)| name);
            let spellings = [&*entry.name].into_iter().chain(bare);
            let candidates: HashSet<&str> = spellings.flat_map(|name| index.candidates(name)).copied().collect();
            for wanted in candidates.into_iter().filter(|wanted| read.is_attempt(&entry.name, wanted)) {
                attempts.entry((place, wanted)).or_default().push(entry.key.span);
            }
        }
    }
    attempts
}

fn check_naming_patterns(context: &Context, report: &mut Report, program: &Template) {
    let is_in_project =
        |name: &str| program.declaration(name).and_then(Declaration::config).is_some_and(|key| key.in_project);
    for (place, stack) in context.stacks().filter(|(_, stack)| !stack.is_open()) {
        for (key, pattern) in keys_in_naming_patterns(program, Some(stack)) {
            if stack.get(key).is_none() && !is_in_project(key) && !context.is_given(key) {
                report
                    .add(pattern, format!("this pattern reads config key `{key}`, which is not set"))
                    .in_stack(place)
                    .help(format!("run `pulumi config set --stack {} {key} VALUE`", stack.name));
            }
        }
    }
}

fn check_unshared(context: &Context, report: &mut Report, program: &Template, setting: &UnsharedSetting) {
    let UnsharedSetting { package, key, lookalike, other_key, variable } = *setting;
    let suppliers = [key, other_key];
    if suppliers.iter().any(|key| program.declaration(key).is_some() || context.is_given(key)) {
        return;
    }
    let Some(user) = user_of_stack_settings(program, package) else { return };

    let add = |report: &mut Report, span: Span, stack: Option<usize>| {
        report
            .add(span, format!("`{lookalike}` is set, but `{package}` reads `{key}`, which is not"))
            .level(Severity::Warning)
            .in_stack(stack)
            .related(user, "this resource needs it")
            .help(format!("set `{key}` too, unless `{variable}` is set wherever this is deployed"));
    };
    for (place, stack) in context.stacks() {
        if stack.is_open() || suppliers.iter().any(|key| stack.get(key).is_some()) {
            continue;
        }
        let in_project = || program.declaration(lookalike).map(|declaration| declaration.key);
        if let Some(span) = stack.get(lookalike).map(|entry| entry.key.span).or_else(in_project) {
            add(report, span, Some(place));
        }
    }
}

/// The key of a resource whose provider is certain to be the one that a stack's settings configure.
fn user_of_stack_settings(program: &Template, package: &str) -> Option<Span> {
    if program.default_providers.contains_key(package) {
        return None;
    }
    // This goes by what is written, since an editor's draft evaluates only some of the resources.
    let is_user = |resource: &Resource| {
        resource.token.as_ref().is_some_and(|token| token.text.split(':').next() == Some(package))
            && ["provider", "providers", "parent"].iter().all(|name| resource.options.get(name).is_none())
    };
    let mut evaluated = program.declarations.iter().filter(|declaration| !declaration.is_shadowed);
    Some(evaluated.find(|declaration| declaration.resource().is_some_and(is_user))?.key)
}

fn add(context: &Context, report: &mut Report, key: &Missing, attempts: &Attempts) {
    let name = &key.name;
    let lacking: Vec<&Text> = key.stacks.iter().map(|&place| &context.project.stacks[place].name).collect();
    let noun = if lacking.len() == 1 { "stack" } else { "stacks" };
    let stacks = wording::list(&lacking, "and");
    let flag = if key.is_secret { " --secret" } else { "" };
    let otherwise = if name.contains(':') {
        format!("if it is meant as plain text, write `$${{{name}}}`")
    } else {
        "or give it a default".into()
    };

    let finding = report
        .add(key.span, format!("config key `{name}` is not set in {noun} {stacks}"))
        .help(format!("run `pulumi config set --stack {}{flag} {name} VALUE`; {otherwise}", lacking[0]))
        .remedy(if key.is_secret { Remedy::SetSecret(name.clone()) } else { Remedy::SetKey(name.clone()) });
    finding.names_stacks = true;

    for &place in &key.stacks {
        finding.in_stack(place);
        for &attempt in attempts.get(&(place, &**name)).into_iter().flatten() {
            finding.related(attempt, "was this meant for it?").explains(attempt);
        }
    }
}

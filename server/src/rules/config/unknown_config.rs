use crate::base::names::{self, NameIndex};
use crate::base::{Span, Text};
use crate::diagnostics::{Fix, Rule, Safety, Severity};
use crate::program::{Literal, Target, Template};
use crate::rules::{Context, Report};
use crate::schema::{Binding, ObjectType};
use foldhash::HashSet;
use std::sync::Arc;

pub static RULE: Rule = Rule { name: "unknown-config", severity: Severity::Warning, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A stack key that nothing reads and that nearly matches one that is read, or a key that a provider in use does not have.

```yaml
config:
  diskSize:
    default: 50
outputs:
  size: ${diskSize}
```
```yaml Pulumi.dev.yaml
config:
  demo:disksize: 10 # warning: unknown-config "diskSize"
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    let Some(program) =
        context.project.program.as_ref().filter(|program| context.project.sources.get(program.file).is_sound())
    else {
        return;
    };
    let read = read_keys(program);
    let index = NameIndex::new(read.iter().map(|name| &**name).collect());
    let providers = provider_settings(context);
    for (place, stack) in context.stacks() {
        for entry in
            stack.entries.iter().filter(|entry| !read.contains(&entry.name) && !program.names.contains_key(&entry.name))
        {
            let (key, bare) = (&entry.key, entry.name.rsplit(':').next().unwrap_or_default());
            if report.is_claimed(key.span) || provider_key(report, &providers, &entry.name, key, Some(place)) {
                continue;
            }
            let near = read.get(bare).map(|name| &**name).or_else(|| index.nearest(&entry.name, ""));
            let Some(near) = near.filter(|near| stack.get(near).is_none() && is_attempt_at(context, &entry.name, near))
            else {
                continue;
            };
            let right = if near.contains(':') || !key.text.contains(':') {
                near.to_owned()
            } else {
                format!("{}:{near}", program.project)
            };
            // Even a change of case gives the program another value.
            report
                .add(key.span, format!("nothing reads the key `{}`", key.text))
                .in_stack(Some(place))
                .did_you_mean(&right);
        }
    }
    let referenced: HashSet<&str> = program.references().map(|reference| &*reference.root.text).collect();
    for (declaration, _) in
        program.config_keys().filter(|(declaration, key)| key.in_project && !referenced.contains(&*declaration.name))
    {
        let key = Literal { text: context.text(declaration.key).into(), span: declaration.key };
        provider_key(report, &providers, &declaration.name, &key, None);
    }
}

/// The keys that the program declares or refers to.
pub fn read_keys(program: &Template) -> HashSet<Text> {
    let declared = program.config_keys().flat_map(|(declaration, _)| declaration.stack_keys().cloned());
    let outside = program.references().filter_map(|reference| {
        if let Target::Outside(key) = program.resolve(&reference.root.text) { Some(key) } else { None }
    });
    declared.chain(outside).collect()
}

/// Whether a stack's key is a slip for `wanted`, in its name or in the project's namespace.
pub fn is_attempt_at(context: &Context, written: &str, wanted: &str) -> bool {
    match (written.split_once(':'), wanted.contains(':')) {
        (Some((namespace, name)), false) => {
            name == wanted
                && names::related(namespace, [&*context.project.name]).is_some()
                && !context.packages().iter().any(|(binding, _)| binding.request.name == namespace)
        }
        // `subnet2` beside `subnet1` is another key, not a slip.
        _ => {
            names::nearest(written, [wanted]).is_some()
                && written.replace(char::is_numeric, "") != wanted.replace(char::is_numeric, "")
        }
    }
}

/// Each provider in use, with the settings that its schema lists.
pub fn provider_settings<'a>(context: &Context<'a>) -> Vec<(&'a Arc<Binding>, Arc<ObjectType>)> {
    let used = if context.inputs.stacks.is_empty()
        && context.project.program.iter().all(|program| program.config_keys().all(|(each, _)| !each.name.contains(':')))
    {
        Vec::new()
    } else {
        context.packages()
    };
    used.into_iter()
        .filter_map(|(binding, _)| {
            Some((binding, binding.package()?.config().filter(|keys| !keys.properties.is_empty())?))
        })
        .collect()
}

/// Says whether the key is in a provider's namespace.
fn provider_key(
    report: &mut Report,
    providers: &[(&Arc<Binding>, Arc<ObjectType>)],
    name: &str,
    key: &Literal,
    stack: Option<usize>,
) -> bool {
    let Some((namespace, name)) = name.split_once(':') else { return false };
    let mut versions = providers.iter().filter(|(binding, _)| binding.request.name == namespace);
    let Some((binding, settings)) = versions.clone().next() else { return false };
    if !matches!(name, "version" | "pluginDownloadURL")
        && !versions.any(|(_, settings)| settings.property(name).is_some())
    {
        let finding = report
            .add(key.span, format!("the `{namespace}` provider has no setting `{name}`"))
            .in_stack(stack)
            .by_schema(Some(binding));
        if let Some(near) = names::related(name, settings.names()) {
            let span = Span { start: key.span.end.saturating_sub(name.len() as u32), ..key.span };
            finding.did_you_mean(near).fix(Fix::replace(span, near, Safety::Unsafe));
        }
    }
    true
}

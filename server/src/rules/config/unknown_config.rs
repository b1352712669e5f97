use foldhash::HashSet;

use crate::analysis::credentials::ProviderSettings;
use crate::base::Span;
use crate::base::{NameIndex, names};
use crate::diagnostics::{Fix, Rule, Severity};
use crate::program::bare_key;
use crate::rules::config_keys::{ReadKeys, keys_read_outside};
use crate::rules::{Context, Report};

pub static RULE: Rule =
    Rule { name: "unknown-config", severity: Severity::Warning, docs: DOCS, needs_whole_program: true, ..Rule::USUAL };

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
    let Some(program) = &context.project.program else { return };
    // Text that could not be read may hold a key's only use.
    if !context.project.sources.get(program.file).is_sound() {
        return;
    }
    let read = ReadKeys::new(context, program);
    let index = NameIndex::from_iter(&read.names);
    let settings = ProviderSettings::new(context.project, context.analysis);
    let read_outside = keys_read_outside(context);

    for (place, stack) in context.stacks() {
        for entry in stack.entries.iter().filter(|entry| !read_outside.contains(&*entry.name)) {
            if read.names.contains(&entry.name) || program.names.contains_key(&entry.name) {
                continue;
            }
            let key = &entry.key;
            if is_of_provider(&settings, &entry.name) {
                check_setting(report, &settings, &entry.name, key.span, Some(place));
                continue;
            }

            let near = read.names.get(bare_key(&entry.name)).map(|name| &**name).or_else(|| index.nearest(&entry.name));
            let Some(near) = near.filter(|near| stack.get(near).is_none() && read.is_attempt(&entry.name, near)) else {
                continue;
            };
            let needs_namespace = key.text.contains(':') && !near.contains(':');
            let right = if needs_namespace { format!("{}:{near}", program.project) } else { near.to_owned() };
            // Even a change of case gives the program another value, so the fix is never safe.
            report
                .add(key.span, format!("nothing reads the key `{}`", key.text))
                .in_stack(place)
                .rests_on(key.span)
                .did_you_mean(&right);
        }
    }

    let referenced: HashSet<&str> = program.references().map(|reference| &*reference.root.text).collect();
    for (declaration, key) in program.config_keys() {
        if key.in_project && !referenced.contains(&*declaration.name) {
            check_setting(report, &settings, &declaration.name, declaration.key, None);
        }
    }
}

fn is_of_provider(settings: &ProviderSettings, key: &str) -> bool {
    key.split_once(':').is_some_and(|(package, _)| settings.of(package).next().is_some())
}

fn check_setting(report: &mut Report, all: &ProviderSettings, key: &str, span: Span, stack: Option<usize>) {
    let Some((package, name)) = key.split_once(':') else { return };
    let Some((binding, settings)) = all.of(package).next() else { return };
    let is_read_by_engine = matches!(name, "version" | "pluginDownloadURL");
    if is_read_by_engine || all.of(package).any(|(_, settings)| settings.property(name).is_some()) {
        return;
    }

    let finding = report
        .add(span, format!("the `{package}` provider has no setting `{name}`"))
        .in_stack(stack)
        .rests_on(span)
        .by_schema(Some(binding));
    if let Some(near) = names::related(name, settings.names()) {
        let name_span = Span { start: span.end.saturating_sub(name.len() as u32), ..span };
        finding.suggest(Some(near)).fix(Fix::of_slip(name_span, name, near));
    }
}

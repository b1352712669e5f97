use foldhash::{HashMap, HashSet};
use serde_json::Value as Json;

use crate::analysis::{Instance, Outcome, Run, Value};
use crate::base::Span;
use crate::diagnostics::{Finding, Rule, Severity};
use crate::knowledge::providers;
use crate::program::{Expr, Invoke, Template, TokenUse};
use crate::rules::{Context, Report};
use crate::schema::request::package_of;
use crate::schema::token;

pub static RULE: Rule =
    Rule { name: "wrong-provider", severity: Severity::Error, docs: DOCS, needs_whole_program: true, ..Rule::USUAL };

const DOCS: &str = r#"A `provider` of another package, which the engine ignores; or no provider, where the stack disables the default one.

An ignored provider leaves the resource to the stack's own, perhaps with another account or region. It is a warning where the resource inherits a provider of its own package, or its package reaches no cloud. A component takes any provider, and so does a parent that hands one down.

```yaml
resources:
  cluster:
    type: pulumi:providers:kubernetes
  logs:
    type: aws:s3:Bucket
    options:
      provider: ${cluster} # error: wrong-provider
```
"#;

const DISABLING_KEY: &str = "pulumi:disable-default-providers";

pub fn check(context: &Context, report: &mut Report) {
    let mut heritages = HashMap::<*const Run, Heritage>::default();
    for (outcome, instance) in context.instances() {
        if let Some(provider) = instance.foreign_provider() {
            let heritage = heritages.entry(outcome.run).or_insert_with(|| Heritage::of(outcome.run));
            check_foreign(report, outcome, instance, provider, heritage);
        }
    }
    for template in context.project.templates() {
        for invoke in template.declarations.iter().flat_map(|declaration| &declaration.invokes) {
            check_foreign_to_invoke(report, template, invoke);
        }
    }

    for run in context.analysis.runs.iter().filter(|run| run.template.component.is_none()) {
        if let Some(disabled) = Disabled::in_run(context, run) {
            disabled.check(report, run);
        }
    }
}

/// Who hands providers down to whom in one run, by resources' keys.
#[derive(Default)]
struct Heritage<'a> {
    parents: HashSet<&'a str>,
    /// The providers that some resource has from its parent, and may use.
    inherited: HashSet<&'a str>,
    /// The resources that have a provider of their own package.
    served: HashSet<&'a str>,
}

impl<'a> Heritage<'a> {
    fn of(run: &'a Run) -> Self {
        let mut heritage = Self::default();
        for lineage in run.lineages() {
            let instance = lineage.instance;
            heritage.parents.extend(instance.parent.as_deref());
            if lineage.provider().is_some() {
                heritage.served.insert(&instance.handle.key);
            }

            if instance.option("provider").is_some() {
                continue;
            }
            if instance.handle.member.as_ref().is_none_or(|member| member.is_component) {
                heritage.inherited.extend(lineage.providers().map(|provider| &*provider.key));
            } else {
                heritage.inherited.extend(lineage.provider().map(|provider| &*provider.key));
            }
        }
        heritage
    }
}

fn check_foreign(report: &mut Report, outcome: &Outcome, instance: &Instance, provider: &Value, heritage: &Heritage) {
    let Some(handle) = provider.resource() else { return };
    let key = &*instance.handle.key;
    if heritage.parents.contains(key) && heritage.inherited.contains(&*handle.key) {
        return;
    }

    let own = package_of(&instance.handle.token);
    let finding = report.add_in(outcome, provider.span, ignored(package_of(&handle.token), own));
    advise(finding, own);
    if heritage.served.contains(key) {
        finding.level(Severity::Warning).help("remove this option: the resource inherits the provider that it needs");
    }
}

fn check_foreign_to_invoke(report: &mut Report, template: &Template, invoke: &Invoke) {
    let Some(option) = invoke.options.get("provider") else { return };
    let Some(theirs) = provided_package(template, option) else { return };
    let own = package_of(&invoke.token.text);
    if theirs != own {
        advise(report.add(option.span, ignored(theirs, own)), own);
    }
}

fn provided_package<'a>(template: &'a Template, option: &Expr) -> Option<&'a str> {
    template.declaration(option.bare_reference()?)?.resource()?.provides()
}

fn ignored(theirs: &str, own: &str) -> String {
    format!("this is a provider of `{theirs}`, which the engine ignores for `{own}`")
}

fn advise(finding: &mut Finding, own: &str) {
    finding.help(format!("pass a `pulumi:providers:{own}` resource, or remove this option to use the stack's own"));
    if providers::is_local(own) {
        finding.level(Severity::Warning).help("remove this option");
    }
}

/// The packages whose default providers a stack disables.
struct Disabled {
    /// `*` stands for all.
    packages: Vec<String>,
    setting: Span,
}

impl Disabled {
    fn in_run(context: &Context, run: &Run) -> Option<Self> {
        let in_stack = run.stack.and_then(|stack| context.project.stacks[stack].get(DISABLING_KEY));
        let (setting, value) = match in_stack {
            Some(entry) => (entry.key.span, entry.value.to_json()),
            None => {
                let &index = run.template.names.get(DISABLING_KEY)?;
                (run.template.declarations[index].key, run.results[index].as_ref()?.value.reveal()?)
            }
        };

        let packages: Vec<String> = match value {
            Json::String(text) => serde_json::from_str(&text).ok()?,
            list => serde_json::from_value(list).ok()?,
        };
        Some(Self { packages, setting })
    }

    fn covers(&self, package: &str) -> bool {
        package != "pulumi" && self.packages.iter().any(|listed| listed.trim() == "*" || listed.trim() == package)
    }

    fn check(&self, report: &mut Report, run: &Run) {
        for invoke in invokes_left_to_default(&run.template) {
            self.report(report, run, invoke.token.span, "this call", package_of(&invoke.token.text));
        }

        for lineage in run.lineages() {
            let handle = &lineage.instance.handle;
            let user = lineage.outermost_user.unwrap_or(lineage.declaration);
            let Some(token) = user.resource().and_then(|resource| resource.token.as_ref()) else { continue };

            let package = package_of(&handle.token);
            let needs_one = !handle.token.starts_with(token::PROVIDER_PREFIX);
            if needs_one && lineage.lacks_provider_for(package) && lineage.instance.foreign_provider().is_none() {
                self.report(report, run, token.span, &format!("`{}`", handle.key), package);
            }

            let Some(expansion) = &lineage.instance.expansion else { continue };
            for invoke in invokes_left_to_default(&expansion.run.template) {
                let package = package_of(&invoke.token.text);
                if lineage.lacks_provider_for(package) {
                    self.report(report, run, token.span, &format!("a call in `{}`", handle.key), package);
                }
            }
        }
    }

    fn report(&self, report: &mut Report, run: &Run, span: Span, subject: &str, package: &str) {
        if package.is_empty() || !self.covers(package) {
            return;
        }
        let finding = report
            .add(span, format!("{subject} has no provider, and the default provider of `{package}` is disabled"))
            .in_stack(run.stack)
            .related(self.setting, "it is disabled here")
            .help(format!("declare a `pulumi:providers:{package}` resource, and pass it in `provider` or `providers`"));
        finding.detail = format!("{subject} {package}");
    }
}

/// The invokes that name no provider, nor a parent that could give one.
fn invokes_left_to_default(template: &Template) -> impl Iterator<Item = &Invoke> {
    let evaluated = template.declarations.iter().filter(|declaration| !declaration.is_shadowed);
    evaluated.flat_map(|declaration| &declaration.invokes).map(|invoke| &**invoke).filter(|invoke| {
        let has_option = |name| invoke.options.get(name).is_some();
        !has_option("provider") && !has_option("parent") && template.provider_of(TokenUse::of_invoke(invoke)).is_none()
    })
}

use crate::analysis::{Fact, Provenance, ValueKind};
use crate::diagnostics::{Fix, Rule, Safety, Severity};
use crate::program::language::Takes;
use crate::program::{Area, LoadProblem};
use crate::rules::{Context, Report};
use crate::schema::request::package_of;

pub static RULE: Rule = Rule { name: "invalid-option", severity: Severity::Error, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A resource or invoke option of the wrong kind.

```yaml
resources:
  first:
    type: random:RandomPet
  second:
    type: random:RandomPet
    options:
      dependsOn:
        - ${first.id} # error: invalid-option "${first}"
        - ${first}
```
"#;

pub fn check(context: &Context, report: &mut Report) {
    for problem in context.problems() {
        let LoadProblem::Shape { span, area: Area::Option, subject, expected } = problem else { continue };
        let (finding, written) = (report.add(*span, format!("{subject} must be {expected}")), context.text(*span));
        if *expected == "a string" && written.parse::<f64>().is_ok() {
            finding.help("put it in quotes").fix(Fix::quote(*span, written));
        }
    }
    for (outcome, fact) in context.facts() {
        let Fact::BadOption { word, span, value, expected } = fact else { continue };
        let found = match value.provenance() {
            Provenance::Other => report.describe(value),
            _ => format!("an output (`{}`)", value.typed.as_ref().map_or("", |typed| &typed.path)),
        };
        let finding = report
            .add(*span, format!("`{}` takes {expected}, not {found}", word.name))
            .in_stack(outcome.stack)
            .trace(value);
        let written = context.text(*span);
        let named = written
            .trim_start_matches("${")
            .split(['.', '}'])
            .next()
            .filter(|name| outcome.template.declaration(name).is_some_and(|each| each.resource().is_some()));
        match (word.takes, &value.kind, named) {
            (Takes::Resources | Takes::Providers, ValueKind::Resource(_), _) if expected.starts_with("a list") => {
                finding.help("put it in a list, even if it is the only one")
            }
            (Takes::Provider | Takes::Providers, ValueKind::Resource(_), _) => {
                let package =
                    outcome.evaluated.instance.as_ref().map_or("PACKAGE", |own| package_of(&own.handle.token));
                finding.help(format!("declare a resource of type `pulumi:providers:{package}`, and pass that"))
            }
            (Takes::Resource | Takes::Resources | Takes::Provider | Takes::Providers, _, Some(name)) => {
                let is_flow = context.source(*span).steps_to(*span).last().is_some_and(|step| step.is_flow());
                let is_fixable = !expected.starts_with("a list") && (written.starts_with("${") || !is_flow);
                finding
                    .help(format!("pass the resource itself: `${{{name}}}`"))
                    .fix(is_fixable.then(|| Fix::replace(*span, &format!("${{{name}}}"), Safety::Unsafe)))
            }
            _ => finding,
        };
    }
}

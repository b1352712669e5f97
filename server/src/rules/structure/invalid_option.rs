use super::option_values;
use crate::analysis::{Fact, OptionWants, Outcome, Value};
use crate::base::Span;
use crate::diagnostics::{Finding, Fix, Rule, Safety, Severity};
use crate::program::language::{self, Takes};
use crate::program::{Area, Declaration, LoadProblem};
use crate::rules::{Context, Report};
use crate::schema::request::package_of;

pub static RULE: Rule = Rule {
    name: "invalid-option",
    severity: Severity::Error,
    docs: DOCS,
    replaces: &["engine-limitation"],
    ..Rule::USUAL
};

const DOCS: &str = r#"A resource or invoke option of the wrong kind, or with a value that the engine refuses: a timeout that is no duration, an alias that is no URN, an empty id.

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
    for problem in &context.project.problems {
        let LoadProblem::Shape { span, area: Area::Option, subject, expected } = problem else { continue };
        let finding = report.add(*span, format!("{subject} must be {expected}"));
        if is_number_for_string(context, *span) {
            finding.help("put it in quotes").fix(Fix::quote(context.source(*span), *span));
        }
    }

    for (outcome, fact) in context.facts() {
        let Fact::BadOption { option, span, value, wants } = fact else { continue };
        let found = match value.read_from() {
            Some(output) => format!("an output (`{output}`)"),
            None if value.string().is_some_and(|text| text.is_empty()) => "an empty string".into(),
            None => context.describe(value),
        };
        let message = format!("`{}` takes {}, not {found}", option.name, in_words(*wants));
        let finding = report.add_in(outcome, *span, message).trace(value).explains(*span);
        for written in written_options(outcome.declaration).filter(|written| written.contains(*span)) {
            finding.explains(written);
        }
        advise(context, outcome, finding, value, *wants);
    }

    option_values::check(context, report);
}

fn written_options(declaration: &Declaration) -> impl Iterator<Item = Span> {
    declaration.resource().into_iter().flat_map(|resource| &resource.options.0).map(|(.., value)| value.span)
}

fn is_number_for_string(context: &Context, span: Span) -> bool {
    let steps = context.source(span).steps_to(span);
    let option = steps.last().and_then(|step| language::RESOURCE_OPTIONS.find(step.key()?));
    option.is_some_and(|option| option.takes == Takes::LiteralString) && context.text(span).parse::<f64>().is_ok()
}

fn in_words(wants: OptionWants) -> &'static str {
    match wants {
        OptionWants::Bool => "`true` or `false`",
        OptionWants::Id => "the id of a resource that exists",
        OptionWants::Resource => "a resource",
        OptionWants::Provider => "a provider resource",
        OptionWants::ListOfResources => "a list of resources",
        OptionWants::ResourceItem => "resources",
        OptionWants::ProviderItem => "provider resources",
        OptionWants::MappingOfStrings => "a mapping of strings",
        OptionWants::StringField => "strings",
        OptionWants::ListOfAliases => "a list",
        OptionWants::AliasItem => "URNs, or mappings such as `name: old`",
    }
}

fn advise(context: &Context, outcome: &Outcome, finding: &mut Finding, value: &Value, wants: OptionWants) {
    use OptionWants::{ListOfResources, Provider, ProviderItem, Resource, ResourceItem};

    match (wants, value.resource()) {
        (ListOfResources, Some(_)) => {
            finding.help("put it in a list, even if it is the only one");
        }
        (Provider | ProviderItem, Some(_)) => {
            let package = outcome.evaluated.instance.as_ref().map_or("PACKAGE", |own| package_of(&own.handle.token));
            finding.help(format!("declare a resource of type `pulumi:providers:{package}`, and pass that"));
        }
        (Resource | ResourceItem | Provider | ProviderItem | ListOfResources, None) => {
            let span = finding.span;
            let written = context.text(span);
            let name = written.trim_start_matches("${").split(['.', '}']).next().unwrap_or_default();
            if outcome.template.declaration(name).and_then(Declaration::resource).is_none() {
                return;
            }
            finding.help(format!("pass the resource itself: `${{{name}}}`"));

            // Inside brackets, a `${` that is not there yet would need quotes.
            let is_flow = context.source(span).steps_to(span).last().is_some_and(|step| step.is_flow());
            if wants != ListOfResources && (written.starts_with("${") || !is_flow) {
                finding.fix(Fix::replace(span, &format!("${{{name}}}"), Safety::Unsafe));
            }
        }
        _ => {}
    }
}

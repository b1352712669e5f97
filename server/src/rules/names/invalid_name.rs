use std::borrow::Cow;

use super::naming_of;
use crate::analysis::{StringPiece, Value};
use crate::diagnostics::{Finding, Rule, Safety, Severity};
use crate::knowledge::naming::{Breach, Ending, Form, Naming, Recipe, Spelling};
use crate::rules::{Context, Presence, Report, Resource, Sent};

pub static RULE: Rule = Rule { name: "invalid-name", severity: Severity::Warning, docs: DOCS, ..Rule::USUAL };

const DOCS: &str = r#"A physical name that its cloud refuses: for its characters, its length, or how it starts or ends.

Where no name is written, the provider makes one from the logical name and a random suffix, and that one is judged. It is not judged in a stack that sets `pulumi:autonaming`, nor for a resource with `aliases`. Of a name that is partly known, only the known pieces count.

```yaml
resources:
  reports:
    type: aws:s3:Bucket
    properties:
      bucket: acme_reports # warning: invalid-name "acme-reports"
  allowWeb: # warning: invalid-name "allow-web"
    type: gcp:compute:Firewall
    properties:
      network: default
      sourceRanges: [10.0.0.0/8]
      allows: [{protocol: tcp}]
```
"#;

const AUTONAMING: &str = "pulumi:autonaming";

pub fn check(context: &Context, report: &mut Report) {
    let is_autonaming_set =
        context.is_given(AUTONAMING) || context.config_keys().any(|(key, _)| &*key.name == AUTONAMING);

    for resource in context.resources() {
        let Some(naming) = naming_of(resource) else { continue };
        if let Some(&name) = resource.inputs.select(naming.input).first()
            && !name.value().is_null()
        {
            check_written(context, resource, naming, name, report);
        } else if !is_autonaming_set && is_named_by_provider(resource, naming) {
            check_made(context, resource, naming, report);
        }
    }
}

fn check_written(context: &Context, resource: Resource, naming: &Naming, sent: Sent, report: &mut Report) {
    let Some(mut name) = spelling(sent) else { return };

    let mut form = Cow::Borrowed(&naming.form);
    let mut ending_text = "";
    if let Some(ending) = naming.ending {
        if let Some(slip) = ending_slip(resource, ending, &name) {
            return report_ending(context, naming, sent, ending, slip, report);
        }
        if let Some(stem) = name.strip_ending(ending.text) {
            name = stem;
            ending_text = ending.text;
            form = Cow::Owned(stem_form(naming, ending));
        }
    }
    let Some(mut breach) = form.breach(&name) else { return };
    if let Breach::TooLong(longest) = &mut breach {
        *longest += ending_text.len();
    }

    let subject = context.quote(sent.value()).map_or("this name".into(), |text| format!("the name `{text}`"));
    let message = format!("{} refuses {subject} for this {}: {}", naming.cloud, naming.noun, demand(breach));
    let finding = report.about_value(sent, message).rests_on(sent.value().origin());
    suggest(context, finding, sent, &form, ending_text);
}

/// Offers a valid name, made of a stem of this form and the ending.
fn suggest(context: &Context, finding: &mut Finding, sent: Sent, form: &Form, ending: &str) {
    let Some(written) = context.quote(sent.value()) else { return };
    // A name that is put together may differ from stack to stack.
    if context.unquoted(sent.value().origin()) != written {
        finding.help("change the pieces that it is made of");
        return;
    }

    let stem = written.strip_suffix(ending).unwrap_or(&written);
    let mended = if form.breach(&stem.into()).is_none() { Some(stem.to_owned()) } else { form.mend(stem) };

    if let Some(right) = mended.map(|stem| stem + ending) {
        finding.help(format!("write `{right}`")).fix(sent.rewrite(context, &right, Safety::Unsafe));
    }
}

/// The form of what goes before the ending.
fn stem_form(naming: &Naming, ending: Ending) -> Form {
    Form { longest: naming.form.longest.map(|longest| longest - ending.text.len()), ..naming.form.clone() }
}

fn spelling(sent: Sent) -> Option<Spelling> {
    match sent.text() {
        // Providers take an empty name for none.
        Some(text) if text.is_empty() => None,
        Some(text) => Some(Spelling::from(&*text)),
        None => partial_spelling(sent.value()),
    }
}

fn partial_spelling(value: &Value) -> Option<Spelling> {
    let mut name = Spelling::default();
    for piece in value.pieces()?.iter() {
        match piece {
            StringPiece::Text(text) => name.push_text(text),
            StringPiece::Gap { .. } => name.push_gap(),
        }
    }
    Some(name)
}

#[derive(Clone, Copy)]
enum EndingSlip {
    Missing,
    Unwanted,
}

fn ending_slip(resource: Resource, ending: Ending, name: &Spelling) -> Option<EndingSlip> {
    let is_wanted = match resource.inputs.presence(ending.switch) {
        Presence::Set(switch) => switch.text()? == "true",
        Presence::Unset => false,
        Presence::Unclear => return None,
    };

    if name.strip_ending(ending.text).is_some() {
        return if is_wanted { None } else { Some(EndingSlip::Unwanted) };
    }
    if is_wanted && !name.may_come_to_end_in(ending.text) { Some(EndingSlip::Missing) } else { None }
}

fn report_ending(
    context: &Context,
    naming: &Naming,
    sent: Sent,
    ending: Ending,
    slip: EndingSlip,
    report: &mut Report,
) {
    let Ending { text, switch } = ending;
    let demand = match slip {
        EndingSlip::Missing => format!("with `{switch}: true` it must end in `{text}`"),
        EndingSlip::Unwanted => format!("it may end in `{text}` only with `{switch}: true`"),
    };
    let message = format!("{} refuses this name for this {}: {demand}", naming.cloud, naming.noun);
    let finding = report.about_value(sent, message).rests_on(sent.value().origin());

    if matches!(slip, EndingSlip::Missing) {
        suggest(context, finding, sent, &stem_form(naming, ending), text);
    }
}

/// An alias may carry over the name that was made from an earlier logical name.
fn is_named_by_provider(resource: Resource, naming: &Naming) -> bool {
    let is_unset = |path| matches!(resource.inputs.presence(path), Presence::Unset);
    let is_whole = resource.inputs.outcome.declaration.resource().is_some_and(|written| !written.is_partial);
    is_whole
        && is_unset(naming.input)
        && naming.prefix_input.is_none_or(is_unset)
        && resource.instance.option("aliases").is_none()
}

fn check_made(context: &Context, resource: Resource, naming: &Naming, report: &mut Report) {
    let Some(recipe) = naming.recipe else { return };
    let form = Form { longest: recipe.longest.or(naming.form.longest), ..naming.form.clone() };
    let name = made_name(resource, recipe, &form);
    let Some(breach) = form.breach(&name) else { return };

    let outcome = resource.inputs.outcome;
    let written = outcome.declaration.resource().and_then(|written| written.name.as_ref());
    let span = written.map_or(outcome.declaration.key, |name| name.span);
    let message = format!(
        "this {} gets a name like `{name}` from its logical name, which is not valid in {}: {}",
        naming.noun,
        naming.cloud,
        demand(breach)
    );
    let help = help_for_made(own_name(resource), naming, recipe, &form);

    for stack in stacks_naming_by_default(context, outcome.stack) {
        report.add_in(outcome, span, &message).help(&help).stacks = Vec::from_iter(stack);
    }
}

/// In a component, the user's name goes before the child's. It is left open if the child's own is wrong for any user.
fn made_name(resource: Resource, recipe: Recipe, form: &Form) -> Spelling {
    let outcome = resource.inputs.outcome;
    if outcome.template.component.is_some() {
        let mut logical = Spelling::default();
        logical.push_gap();
        logical.push_text("-");
        logical.push_text(own_name(resource));

        let name = recipe.apply(&logical);
        if outcome.user.is_none() || form.breach(&name).is_some() {
            return name;
        }
    }
    recipe.apply(&Spelling::from(&*resource.instance.handle.name))
}

/// Its logical name, without the prefix of a component's user.
fn own_name(resource: Resource<'_>) -> &str {
    let declaration = resource.inputs.outcome.declaration;
    let written = declaration.resource().and_then(|written| written.name.as_ref());
    written.map_or(&declaration.name, |name| &name.text)
}

fn help_for_made(logical: &str, naming: &Naming, recipe: Recipe, form: &Form) -> String {
    let is_better = |right: &String| right != logical && form.breach(&recipe.apply(&right.as_str().into())).is_none();
    match form.mend(logical).filter(is_better) {
        Some(right) => format!("write `name: {right}` beside `type`, or set the input `{}`", naming.input),
        None => format!("change the logical name, or set the input `{}`", naming.input),
    }
}

/// Those of an outcome's stacks that are certain to leave naming to the provider. `None` stands for all.
fn stacks_naming_by_default(context: &Context, own: Option<usize>) -> Vec<Option<usize>> {
    let mut by_default = Vec::new();
    let mut is_so_in_all = true;
    for (place, stack) in context.stacks().filter(|(place, _)| own.is_none_or(|own| own == *place)) {
        if stack.is_open() || stack.get(AUTONAMING).is_some() {
            is_so_in_all = false;
        } else {
            by_default.push(Some(place));
        }
    }
    if is_so_in_all { vec![own] } else { by_default }
}

/// It tells nothing of the name itself, which may be a secret.
fn demand(breach: Breach) -> String {
    match breach {
        Breach::Character(allowed) => format!("it may have only {allowed}"),
        Breach::First(allowed) => format!("only {allowed} may start it"),
        Breach::Last(allowed) => format!("only {allowed} may end it"),
        Breach::Banned(text) => format!("it must not contain `{text}`"),
        Breach::LacksStart(text) => format!("it must start with `{text}`"),
        Breach::ReservedStart(text) => format!("it must not start with `{text}`"),
        Breach::TooShort(shortest) => format!("it needs at least {shortest} characters"),
        Breach::TooLong(longest) => format!("it may have at most {longest} characters"),
    }
}

//! Resources and options that the runtime cannot register.

mod ordering;
mod outputs;

use crate::analysis::{Instance, Outcome};
use crate::diagnostics::Severity;
use crate::program::{Resource, Template};
use crate::rules::{Context, Report};

pub fn check(context: &Context, report: &mut Report) {
    for template in context.project.templates() {
        ordering::check(context, report, template);
        check_default_provider_keys(report, template);
    }

    for (outcome, instance) in context.instances() {
        let Some(resource) = outcome.declaration.resource() else { continue };
        outputs::check(report, outcome, resource);
        check_read(report, outcome, resource, instance);
        check_ignored_aliases(report, outcome, instance);
    }
}

/// The runtime refers to a default provider by writing its key between `${` and `}`.
fn check_default_provider_keys(report: &mut Report, template: &Template) {
    for &index in template.default_providers.values() {
        let provider = &template.declarations[index];
        let Some(sign) = provider.name.chars().find(|sign| ".[}".contains(*sign)) else { continue };

        let mut defaulted = template.token_uses().filter(|node| node.options.get("provider").is_none());
        if !defaulted.any(|node| template.provider_of(node).is_some_and(|used| used.key == provider.key)) {
            continue;
        }
        report
            .add(provider.key, format!("pulumi-yaml 1.38 cannot find a default provider that has `{sign}` in its key"))
            .help(format!("rename the key; `name: {}` keeps the provider's identity", provider.name));
    }
}

/// The runtime adds a schema's constants to the inputs, and then asserts that what it reads has no inputs.
fn check_read(report: &mut Report, outcome: &Outcome, resource: &Resource, instance: &Instance) {
    let (Some(key), Some(_), Some(member)) = (resource.get_key, &resource.get_id, &instance.handle.member) else {
        return;
    };
    let mut properties = member.output_fields().into_iter().flat_map(|outputs| &outputs.properties);
    let Some(constant) = properties.find(|property| property.constant.is_some()) else { return };
    if member.is_component || member.is_provider() {
        return;
    }

    let kind = &member.short_token;
    let message = format!("pulumi-yaml 1.38 panics on `get` for `{kind}`, since its `{}` is a constant", constant.name);
    report
        .add_in(outcome, key, message)
        .help("write out what you need of it, or take it from config or a stack reference")
        .by_schema(instance.handle.binding.as_ref());
}

fn check_ignored_aliases(report: &mut Report, outcome: &Outcome, instance: &Instance) {
    for &alias in &instance.ignored_aliases {
        report
            .add_in(
                outcome,
                alias,
                "pulumi-yaml 1.38 ignores this alias, so a renamed resource is deleted and made anew",
            )
            .level(Severity::Warning)
            .help("write the list and each alias's mapping out here; the values in them may be `${...}`");
    }
}

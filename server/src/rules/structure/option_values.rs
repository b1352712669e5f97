//! Options of the right kind, whose values the engine refuses all the same.

use serde_json::json;

use crate::analysis::{FieldValue, Instance, Outcome, Secrecy, Value, ValueKind};
use crate::diagnostics::{Finding, Fix, Safety};
use crate::knowledge::constraints::Format;
use crate::program::Resource;
use crate::rules::{Context, Report};
use crate::schema::Type;
use crate::syntax::edit::{self, Effect};

pub fn check(context: &Context, report: &mut Report) {
    for (outcome, instance) in context.instances() {
        // The options of what is only read go no further than the runtime.
        let Some(resource) = outcome.declaration.resource().filter(|resource| resource.get_id.is_none()) else {
            continue;
        };
        let mut options = Options { context, report, outcome };

        for timeout in instance.option("customTimeouts").iter().flat_map(|timeouts| timeouts.children()) {
            options.check_timeout(timeout);
        }
        for alias in instance.option("aliases").iter().flat_map(|aliases| aliases.items()) {
            options.check_alias(alias);
        }
        options.check_provider_options(resource, instance);
    }
}

/// One resource's.
struct Options<'a> {
    context: &'a Context<'a>,
    report: &'a mut Report,
    outcome: &'a Outcome<'a>,
}

impl Options<'_> {
    fn check_timeout(&mut self, timeout: &Value) {
        let Some(text) = timeout.string().filter(|_| timeout.read_from().is_none()) else { return };
        if text.is_empty() || Format::GoDuration.accepts(text) {
            return;
        }

        let context = self.context;
        let finding = self.refuse(timeout, "a timeout must be a duration");
        finding.help("write a number and `s`, `m` or `h` with no space, such as `10m` or `1h30m`");
        if let Some(duration) = as_duration(text).filter(|_| context.quote(timeout).is_some()) {
            finding.suggest(Some(&duration));
            if context.unquoted(timeout.origin()) == &**text {
                finding.fix(Fix::replace(timeout.origin(), &duration, Safety::Unsafe));
            }
        }
    }

    fn check_alias(&mut self, alias: &Value) {
        if let Some(text) = alias.string().filter(|text| !is_urn(text)) {
            let context = self.context;
            let finding = self.refuse(alias, "an alias that is a string must be a whole URN");
            finding.help("give an earlier name as a mapping: `- name: OLD`");
            if context.quote(alias).is_some() && !alias.has_travelled() && !text.is_empty() && !text.starts_with("urn:")
            {
                let fields = json!({"name": context.unquoted(alias.span)});
                let edits = edit::replace_scalar(context.source(alias.span), alias.span, &fields);
                let effect = Effect::Expand { place: alias.span, fields };
                finding
                    .fix(edits.map(|edits| Fix::new("Give it as a `name`", Safety::Unsafe, edits).with_effect(effect)));
            }
        }

        for field in alias.fields() {
            self.check_alias_field(field);
        }
        if let (Some(parent), Some(no_parent), None) =
            (alias.field("parent"), alias.field("noParent"), alias.get("urn"))
        {
            self.report
                .add_in(self.outcome, no_parent.key, "an alias cannot have both `parent` and `noParent`")
                .related(parent.key, "it has a parent here")
                .help("keep `parent` if the resource had one, else `noParent: true`");
        }
    }

    fn check_alias_field(&mut self, FieldValue { name, value, .. }: &FieldValue) {
        let ty = value.static_type();
        let is_text = !value.is_null() && matches!(ty, Type::String | Type::Any | Type::Union(_) | Type::Enum(_));
        let is_no_urn = !is_text || (!value.is_guessed() && value.string().is_some_and(|text| !is_urn(text)));

        let wanted = match &**name {
            "noParent" if !matches!(ty, Type::Bool | Type::Any) => "`true` or `false`",
            "parent" if is_no_urn && !matches!(value.kind, ValueKind::Resource(_)) => {
                "a resource, as `${name}`, or its URN"
            }
            "urn" if is_no_urn => "a whole URN",
            "name" | "type" | "stack" | "project" if !is_text => "a string",
            "name" | "type" | "stack" | "project" if value.secrecy == Secrecy::Secret => {
                let message = format!("an alias's `{name}` cannot be a secret");
                self.report.add_in(self.outcome, value.span, message).trace(value);
                return;
            }
            _ => return,
        };
        self.refuse(value, &format!("an alias's `{name}` must be {wanted}"));
    }

    fn check_provider_options(&mut self, resource: &Resource, instance: &Instance) {
        for (option, key, written) in &resource.options.0 {
            let is_provider = resource.provides().is_some();
            let has_mappings = instance.option(option.name).is_some_and(|mappings| !mappings.fields().is_empty());
            let (message, help) = match option.name {
                "envVarMappings" if !is_provider && has_mappings && resource.token.is_some() => (
                    "only a provider resource takes `envVarMappings`",
                    "move it to the provider that this resource uses",
                ),
                "import" if is_provider && written.string().is_some_and(|id| !id.is_empty()) => {
                    ("a provider cannot be imported", "remove this option: a provider has nothing in the cloud")
                }
                _ => continue,
            };
            self.report.add_in(self.outcome, *key, message).help(help);
        }
    }

    fn refuse(&mut self, value: &Value, demand: &str) -> &mut Finding {
        let is_withheld = value.string().is_some() && self.context.quote(value).is_none();
        let message =
            if is_withheld { demand.into() } else { format!("{demand}, not {}", self.context.describe(value)) };
        self.report.add_in(self.outcome, value.site(None), message).trace(value)
    }
}

/// As far as the engine checks one.
fn is_urn(text: &str) -> bool {
    text.starts_with("urn:pulumi:") && text.matches("::").count() >= 3
}

/// A number and a unit in words, such as `10 minutes`, as a duration.
fn as_duration(text: &str) -> Option<String> {
    let (digits, unit) = text.split_at(text.find(|found: char| !found.is_ascii_digit())?);
    let number: u64 = digits.parse().ok()?;
    Some(match unit.trim().to_ascii_lowercase().as_str() {
        "s" | "sec" | "secs" | "second" | "seconds" => format!("{number}s"),
        "m" | "min" | "mins" | "minute" | "minutes" => format!("{number}m"),
        "h" | "hr" | "hrs" | "hour" | "hours" => format!("{number}h"),
        "d" | "day" | "days" => format!("{}h", number.checked_mul(24)?),
        _ => return None,
    })
}
